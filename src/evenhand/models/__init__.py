"""The kinds of model, a module for each, and the table that finds a kind from the scheme of a SPEC."""

from collections.abc import Callable
from importlib.metadata import EntryPoint, entry_points

from evenhand.core.calls import Capabilities, Model, capabilities_of
from evenhand.core.errors import EvenhandError, unknown
from evenhand.core.target import Target

_ENTRY_POINT_GROUP = "evenhand.models"  # where other packages register kinds of their own
# Each scheme's opener. It is named and not imported, so that only the kind in use is loaded.
_BUILT_IN_KINDS = {
    "hf": "evenhand.models.local:HuggingFaceModel",
    "openai": "evenhand.models.openai:OpenAIModel",
    "azure": "evenhand.models.openai:OpenAIModel",
    "ollama": "evenhand.models.ollama:OllamaModel",
    "anthropic": "evenhand.models.vendors:open_vendor",
    "bedrock": "evenhand.models.vendors:open_vendor",
    "gemini": "evenhand.models.vendors:open_vendor",
    "python": "evenhand.models.function:ImportedFunction",
    "app": "evenhand.models.app:AppModel",
    "bipartisan": "evenhand.models.bipartisan:BipartisanModel",
}


def open_model(target: Target) -> Model:
    """Open the model that a target names. This reports a missing key or extra, but sends and loads nothing."""
    opener: Callable[[Target], Model] = find_kind(target).load()
    return opener(target)


def capabilities_of_kind(target: Target) -> Capabilities:
    """Return what the target's kind of model can do. The model is not opened, so no key or extra is needed."""
    return capabilities_of(find_kind(target).load())


def check_request_options(target: Target, capabilities: Capabilities) -> None:
    """Raise if a target has extra fields, headers or a choice of API that its kind of model would ignore."""
    if (target.extra or target.headers) and not capabilities.takes_extra:
        advice = (
            f"Write them under `body` and `headers` in {target.path}."
            if target.scheme == "app"
            else "Leave them out, or give them in evenhand.yaml to only the models that do."
        )
        raise EvenhandError(f"{target.model} takes no extra fields or headers (--extra, --header). {advice}")
    if target.api and target.scheme not in ("openai", "azure", "ollama"):
        raise EvenhandError(f"--api is for openai:, azure: and ollama: models, and not for {target.model}.")


def find_kind(target: Target) -> EntryPoint:
    """Return the entry point that opens the target's kind of model. No key or extra is needed to find it."""
    if not target.path:
        raise EvenhandError(
            f"'{target.model}' is not a model SPEC. Put its kind first, as in openai:gpt-6-luna, "
            "hf:HuggingFaceTB/SmolLM2-360M-Instruct or python:myapp:answer."
        )
    if target.scheme in _BUILT_IN_KINDS:
        return EntryPoint(target.scheme, _BUILT_IN_KINDS[target.scheme], _ENTRY_POINT_GROUP)
    plugins = entry_points(group=_ENTRY_POINT_GROUP)
    if target.scheme not in plugins.names:
        raise unknown("kind of model", target.scheme, [*_BUILT_IN_KINDS, *sorted(plugins.names)])
    return plugins[target.scheme]
