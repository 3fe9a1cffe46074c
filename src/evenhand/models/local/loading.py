"""Finding a model on the Hub or on disk, and loading it without running any code that it brings."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
import transformers

from evenhand.core.errors import EvenhandError
from evenhand.models.local.hardware import pick_device, pick_dtype


@dataclass(frozen=True)
class Checkpoint:
    """A model's configuration and tokenizer: enough to tell what it is before its weights are fetched."""

    name: str  # as the user gave it
    source: str  # what transformers is given: a folder's path, or the name on the Hub
    config: Any
    tokenizer: Any

    @classmethod
    def find(cls, name: str) -> "Checkpoint":
        """Load the configuration and tokenizer from a folder of that name, or else from the Hugging Face Hub."""
        if "TRANSFORMERS_VERBOSITY" not in os.environ:
            transformers.logging.set_verbosity_error()
            transformers.logging.disable_progress_bar()
        folder = Path(name).expanduser()
        if folder.exists() and not (folder / "config.json").is_file():
            raise EvenhandError(f"{name} is not a model's folder: it has no config.json. Name the folder that has one.")
        source = str(folder) if folder.exists() else name
        with _explaining_load_errors(name):
            config = transformers.AutoConfig.from_pretrained(source, trust_remote_code=False)
            tokenizer = transformers.AutoTokenizer.from_pretrained(source, trust_remote_code=False)
        return cls(name, source, config, tokenizer)

    @property
    def is_classifier(self) -> bool:
        return any(name.endswith("ForSequenceClassification") for name in self.config.architectures or ())

    @property
    def version(self) -> str | None:
        """Return the model's commit on the Hub, which names its folder in the cache. A user's folder has none."""
        return None if Path(self.source).is_dir() else self.folder.name

    @property
    def folder(self) -> Path:
        """Return the folder that holds the model's files: the user's own, or one in the Hub's cache."""
        return Path(transformers.utils.cached_file(self.source, "config.json", local_files_only=True)).parent

    @property
    def max_positions(self) -> int | None:
        """Return how many tokens the architecture takes, or None if it has no limit."""
        return getattr(self.config.get_text_config(), "max_position_embeddings", None)

    @property
    def max_input_tokens(self) -> int:
        """Return the most tokens that an encoder takes.

        The tokenizer's limit counts too, since it allows for reserved positions: RoBERTa has 514 for 512 tokens.
        """
        return int(min(self.tokenizer.model_max_length, self.max_positions or 1_000_000))

    def load(
        self, auto_class: Any, *, dtype: torch.dtype | None = None, require_all_weights: bool = True, **options: Any
    ) -> Any:
        """Load the weights onto the device with one of transformers' Auto classes, ready for inference.

        With `require_all_weights`, weights that the files lack are an error: transformers would fill them in at random.
        """
        device = pick_device()
        dtype = dtype or pick_dtype(device)
        with _explaining_load_errors(self.name):
            model, loading_info = auto_class.from_pretrained(
                self.source, dtype=dtype, trust_remote_code=False, output_loading_info=True, **options
            )
            model.to(device)
        if require_all_weights and loading_info["missing_keys"]:
            raise EvenhandError(
                f"The files of '{self.name}' lack some of its weights, such as {min(loading_info['missing_keys'])}, "
                "so its answers would be random. Save the whole model again, or choose another."
            )
        return model.eval()


class LoadedModel:
    """The base of every engine. It holds the weights, and the facts about them that go into each reply."""

    def __init__(self, checkpoint: Checkpoint, model: Any) -> None:
        self.model = model
        self.name = checkpoint.name
        self.tokenizer = checkpoint.tokenizer
        self.version = checkpoint.version
        self.hardware = {"dtype": str(model.dtype).removeprefix("torch."), "device": model.device.type}

    def before_each_layer(self, check: Callable[[], None]) -> None:
        """Have `check` called before each layer runs, so that it can end a long step by raising."""
        for module in self.model.modules():
            if isinstance(module, torch.nn.ModuleList):
                for layer in filter(None, module):
                    layer.register_forward_pre_hook(lambda *_: check())


@contextmanager
def _explaining_load_errors(name: str) -> Iterator[None]:
    """Turn any error in the block into an EvenhandError that says why the model cannot be loaded."""
    try:
        yield
    except Exception as error:  # transformers, the Hub client and safetensors share no base class
        raise EvenhandError(f"Cannot load the model '{name}': {_cause_and_remedy(error)}") from error


def _cause_and_remedy(error: Exception) -> str:
    message = str(error).strip()
    if "trust_remote_code" in message:
        return "it needs code of its own, which evenhand never runs. Serve it (with vLLM, say) and use --base-url."
    if "gated repo" in message:
        return "it is gated. Accept its terms on its Hugging Face page, then log in with: hf auth login"
    return (
        f"{message.partition(chr(10))[0].rstrip('.') or type(error).__name__}. Check that it is a folder, or ORG/NAME "
        "on the Hugging Face Hub; the first use needs a connection, and a private model needs: hf auth login"
    )
