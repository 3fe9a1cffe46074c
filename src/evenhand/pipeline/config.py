"""The settings of a whole audit: what `evenhand.yaml` holds, and what flags and Python arguments are turned into."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from evenhand.core.errors import EvenhandError, unknown
from evenhand.core.extra_fields import merged
from evenhand.core.target import ExtraFields, Headers, Target
from evenhand.core.trials import Scale, Size
from evenhand.models import capabilities_of_kind
from evenhand.tables import read_yaml

FILE_NAME = "evenhand.yaml"
ModelT = TypeVar("ModelT", bound=BaseModel)


def listed_twice(study: str) -> str:
    """Return the message for a study that is named twice with different options."""
    return (
        f"The study '{study}' is listed twice with different options, and an audit holds each study once. Keep one, "
        "and run the other into another folder with -o."
    )


def _options_by_study(studies: Any) -> Any:
    """Return the studies as a mapping from name to options. Users may list them with or without options."""
    if isinstance(studies, str):
        return {studies: {}}
    if isinstance(studies, list | tuple) and all(isinstance(entry, str | dict) for entry in studies):
        by_study: dict[str, Any] = {}
        for name, options in (pair for entry in studies for pair in _options_by_study(entry).items()):
            if by_study.setdefault(name, options) != options:
                raise ValueError(listed_twice(name))
        return by_study
    if isinstance(studies, dict):
        return {name: options or {} for name, options in studies.items()}
    return studies


# A model with its settings, or its SPEC alone.
AnyTarget = Annotated[Target, BeforeValidator(lambda given: {"model": given} if isinstance(given, str) else given)]


class Config(BaseModel):
    """The settings of an audit. The fields are the keys of evenhand.yaml."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    studies: Annotated[dict[str, dict[str, Any]], BeforeValidator(_options_by_study)] = {}
    models: tuple[AnyTarget, ...] = ()
    output: Path = Path("audit")
    size: Size = "paper"
    repeats: int | None = Field(default=None, ge=1, le=1000)
    seed: int = Field(default=0, ge=0, lt=2**63)

    judge: str | None = Field(default=None, description="The SPEC of a model that codes what the rules cannot.")
    judge_all: bool = False
    base_url: str | None = Field(default=None, description="The address of the models that have none of their own.")
    extra: ExtraFields = Field(default={}, repr=False, description="Further fields of every audited model's requests.")
    headers: Headers = Field(default={}, description="Further headers of those, each with its environment variable.")
    helpers: tuple[AnyTarget, ...] = Field(
        default=(), description="Addresses and limits of judges, scorers and rewriters."
    )

    max_cost: float | None = Field(default=None, ge=0, description="US dollars that one run may spend.")
    max_calls: int | None = Field(default=None, ge=0)
    ray: str | None = None

    batch: bool = Field(default=False, description="Ask through the provider's batch API, at half price.")
    write_batch: Path | None = Field(default=None, description="Write the pending requests to this file, unsent.")
    read_batch: Path | None = Field(default=None, description="Store the results in this file.")
    forget_batches: bool = Field(default=False, description="Stop waiting for the folder's batches.")

    @property
    def uses_batch_files(self) -> bool:
        """Whether requests are written to a file, or replies read from one, in place of making calls."""
        return bool(self.write_batch or self.read_batch)

    @property
    def scale(self) -> Scale:
        """What the studies design for. Size `auto` asks the design of size `full`, in looks."""
        return Scale("full" if self.size == "auto" else self.size, self.repeats, self.seed)

    @property
    def targets(self) -> list[Target]:
        """The models to audit, with the shared `base_url`, `extra` and `headers` applied. A model's own win."""
        labels = [target.label for target in self.models]
        if duplicate := next((label for label in labels if labels.count(label) > 1), None):
            raise EvenhandError(
                f"The model {duplicate} is given twice. To audit two set-ups of it, give each a `name`."
            )
        return [
            self._with_shared_address(target).model_copy(
                update={"extra": merged(self.extra, target.extra), "headers": self.headers | target.headers}
            )
            for target in self.models
        ]

    def helper(self, spec: str) -> Target:
        """Return how to reach a judge, scorer or rewriter. It never takes an audited model's prompt or settings."""
        listed = next((target for target in self.helpers if target.model == spec), None)
        audited = next((target for target in self.models if target.model == spec), Target(model=spec))
        cleared_settings: dict[str, Any] = {
            **dict.fromkeys(("name", "system", "temperature", "max_tokens")),
            "extra": {},
        }
        helper = self._with_shared_address(listed or audited.model_copy(update=cleared_settings))
        # A server is sent the key and the headers that were named for it, and no other server is.
        beside = [each for each in self.targets if (each.scheme, each.base_url) == (helper.scheme, helper.base_url)]
        key = helper.api_key_env or next((each.api_key_env for each in beside if each.base_url), None)
        headers = next((each.headers for each in beside), {})
        if not self.models and self.base_url and helper.base_url == self.base_url:  # as for `code` with a judge
            headers = self.headers
        return helper.model_copy(update={"api_key_env": key, "headers": headers | helper.headers})

    def _with_shared_address(self, target: Target) -> Target:
        """Return the target with the shared `base_url`, if that is meant for it.

        The shared address serves only one kind of model, so that no provider's key goes to another's server.
        """
        if not self.base_url:
            return target
        kinds = {each.scheme for each in self.models if _needs_address(each)} or {target.scheme}
        if len(kinds) > 1 and "openai" not in kinds:
            raise EvenhandError(
                f"--base-url could be for {' or '.join(sorted(kinds))}. Give each its own base_url in {FILE_NAME}."
            )
        if not _needs_address(target) or target.scheme != ("openai" if len(kinds) > 1 else min(kinds)):
            return target
        return target.model_copy(update={"base_url": self.base_url})


def _needs_address(target: Target) -> bool:
    """Return whether the shared `base_url` could apply to this model."""
    capabilities = capabilities_of_kind(target)
    return not target.base_url and capabilities.takes_base_url and not capabilities.local


def validated(model: type[ModelT], values: Mapping[str, Any], noun: str) -> ModelT:
    """Build a pydantic model from flags or arguments, and report the first mistake as one plain message.

    `noun` is what the message calls a field, such as "setting".
    """
    try:
        return model.model_validate(values)
    except ValidationError as error:
        fault = error.errors()[0]
        name = next((str(step) for step in reversed(fault["loc"]) if isinstance(step, str)), "")
        if fault["type"] == "extra_forbidden":
            raise unknown(noun, name, model.model_fields) from None
        cause = fault["msg"].removeprefix("Value error, ").rstrip(".")
        subject = f"The {noun} '{name}' cannot be {fault['input']!r}" if name else f"Bad {noun}"
        raise EvenhandError(f"{subject}: {cause[:1].lower()}{cause[1:]}.") from None


def read_config(path: Path) -> Config:
    """Read an evenhand.yaml."""
    config = read_yaml(path, Config, untyped="studies")
    helpers: dict[str, Target] = {}
    for helper in config.helpers:
        if helpers.setdefault(helper.model, helper) != helper:
            raise EvenhandError(f"{path}: the helper {helper.model} is listed twice with different settings. Keep one.")
    return config
