"""Hugging Face chat models and text classifiers, run in this process. Importing this package imports no torch.

`worker.py` hands each request to an engine on a thread of its own, and `engines.py` chooses the engine:
`classifier.py`, `continuous.py` (with `paging.py` and `prefixes.py`) or `padded.py`. `training.py` makes classifiers.
"""

import importlib.util

from evenhand.core.calls import Capabilities
from evenhand.core.errors import require
from evenhand.core.target import Target
from evenhand.models.local.worker import Engine, LocalModel


class HuggingFaceModel(LocalModel):
    """The model of an `hf:` SPEC. Nothing is loaded until its first call."""

    # Each copy on a Ray cluster holds all the weights, so there are fewer copies than CPUs.
    capabilities = Capabilities(local=True, ray_cpus=4, caches_conversations=True)

    def __init__(self, target: Target) -> None:
        require_torch(f"The model {target.model}")
        super().__init__(lambda: _load_engine(target.path))


def require_torch(purpose: str) -> None:
    """Raise if the `local` extra is missing, without the seconds that importing it takes."""
    for module in ("torch", "transformers"):
        if importlib.util.find_spec(module) is None:
            require(module, extra="local", purpose=purpose)


def _load_engine(name: str) -> Engine:
    """Load a model's engine. The import is here so that torch is first imported on the worker thread."""
    from evenhand.models.local.engines import load_engine

    return load_engine(name)
