"""The private names of other libraries that evenhand relies on, and the one guard through which they are reached.

A library may remove a private name in any release. Going through the guard turns that into a message that says what
to do, and not a traceback or a silent change of behaviour. A test fails if such a name is used in any other module.
Importing this module imports none of the libraries.
"""

import importlib.metadata
import pkgutil
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any
from unittest import mock

from evenhand.core.errors import EvenhandError

# The versions in constraints.txt, which is not installed with the package. A test keeps the two in step.
KNOWN_TO_WORK = {"ray": "2.61.0", "torch": "2.13.0", "transformers": "5.27.1"}


@dataclass(frozen=True, slots=True)
class PrivateName:
    """A private name of another library. Each way of using it raises an EvenhandError if the name is missing."""

    path: str  # MODULE:ATTRIBUTE, as `pkgutil.resolve_name` takes it
    purpose: str  # completes "evenhand needs it to ..."
    workaround: str  # how to do without the name; completes "Install ..., or ..."

    @property
    def dotted_path(self) -> str:
        return self.path.replace(":", ".")

    def get(self) -> Any:
        """Import the name's module, and return what the name stands for."""
        try:
            return pkgutil.resolve_name(self.path)
        except (ImportError, AttributeError) as error:
            raise self._missing_error() from error

    def get_from(self, instance: object) -> Any:
        """Return the value on one instance, for a name that is an attribute of a class."""
        try:
            return getattr(instance, self.dotted_path.rpartition(".")[2])
        except AttributeError as error:
            raise self._missing_error() from error

    def replaced_by(self, value: object) -> AbstractContextManager[object]:
        """Return a context manager in which the name stands for `value`."""
        self.get()
        return mock.patch(self.dotted_path, value)

    def _missing_error(self) -> EvenhandError:
        library = self.dotted_path.partition(".")[0]
        try:
            version = importlib.metadata.version(library)
        except importlib.metadata.PackageNotFoundError:  # as when it runs from a source tree
            version = "(version unknown)"
        return EvenhandError(
            f"The installed {library} {version} has no {self.dotted_path}, a private name that evenhand needs to "
            f"{self.purpose}. Install a version that is known to work (pip install "
            f"'{library}=={KNOWN_TO_WORK[library]}'), or {self.workaround}."
        )


_USE_FLOAT32 = "set EVENHAND_DTYPE to float32"
_AVOID_LOCAL_RAY = "leave --ray out, or give it the HOST:PORT of a cluster that you have started"

TORCH_PACK_WEIGHT = PrivateName(
    "torch:ops.mkldnn._reorder_linear_weight", "lay out a model's bfloat16 weights for this CPU", _USE_FLOAT32
)
TORCH_PACKED_LINEAR = PrivateName(
    "torch:ops.mkldnn._linear_pointwise", "run a model's bfloat16 layers on this CPU", _USE_FLOAT32
)
TRANSFORMERS_ATTENTION = PrivateName(
    "transformers:PreTrainedConfig._attn_implementation",
    "restore a chat model's own attention if paged attention does not suit it",
    "run the model on a GPU (set EVENHAND_DEVICE), or serve it (with vLLM, say) and use --base-url",
)
RAY_CLUSTER_MODE = PrivateName(
    "ray._private.ray_constants:ENABLE_RAY_CLUSTER", "keep --ray local off the network", _AVOID_LOCAL_RAY
)
RAY_START_API_SERVER = PrivateName(
    "ray._private.node:Node.start_api_server",
    "keep --ray local from querying cloud metadata services",
    _AVOID_LOCAL_RAY,
)
