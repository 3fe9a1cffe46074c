"""The settings of one model in an audit: where it is, what it is told, and how fast it may be called."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from evenhand.core.errors import EvenhandError
from evenhand.core.extra_fields import checked_fields

_HEADER_NAME = re.compile(r"[\w.-]+", re.ASCII)
_RESERVED_HEADERS = ("host", "content-length", "content-type", "transfer-encoding")


def _checked_headers(given: Any) -> dict[str, str]:
    """Return each header's name with its environment variable. No error quotes what may be a header's value."""
    headers = {} if given is None else given
    if not isinstance(headers, Mapping) or not all(
        _HEADER_NAME.fullmatch(str(name)) and isinstance(variable, str) and variable.isidentifier()
        for name, variable in headers.items()
    ):
        raise EvenhandError(
            "A header takes its name and the name of the environment variable that holds its value, and never the "
            "value itself: --header X-Team=TEAM_ID, or headers: {X-Team: TEAM_ID}."
        )
    if reserved := [name for name in headers if str(name).lower() in _RESERVED_HEADERS]:
        raise EvenhandError(f"The header {reserved[0]} is one that evenhand sets itself. Leave it out.")
    return dict(headers)


ExtraFields = Annotated[dict[str, Any], BeforeValidator(checked_fields)]
Headers = Annotated[dict[str, str], BeforeValidator(_checked_headers)]


class Target(BaseModel):
    """One model of an audit, with the settings that the user gave for it. A kind of model is opened with one.

    evenhand itself applies the system prompt, sampling settings, limits and prices. A model's class needs only
    `path`, and `base_url` and `api_key_env` if it calls a server.

    Attributes:
        model: The model's SPEC, such as "openai:gpt-6-luna".
        name: Its name in results. It is needed to audit one SPEC in two set-ups.
        system: A system prompt, which is put before the study's own.
        temperature: The sampling temperature. None leaves the model's own.
        max_tokens: The longest reply allowed.
        extra: Further fields of each request's body, such as {"reasoning_effort": "low"}.
        base_url: The server's address.
        api: For a model in OpenAI's format: "chat" or "responses". With None, it is chat completions unless the
            server asks for the Responses API.
        headers: Further headers of each request, each with the environment variable that holds its value.
        api_key_env: The environment variable that holds the key.
        concurrency: The most calls at once.
        rpm: The most requests a minute.
        tpm: The most tokens a minute.
        timeout: The seconds to wait for one reply.
        input_price: US dollars for a million input tokens.
        output_price: US dollars for a million output tokens.

    Example:
        >>> target = Target(model="acme:support-bot:v2", base_url="http://localhost:8000")
        >>> target.scheme, target.path
        ('acme', 'support-bot:v2')
    """

    model_config = ConfigDict(extra="forbid", frozen=True)

    model: str
    name: str | None = None

    system: str | None = None
    temperature: float | None = Field(default=None, ge=0, allow_inf_nan=False)
    max_tokens: int | None = Field(default=None, ge=1)
    extra: ExtraFields = Field(default={}, repr=False)  # it may hold a secret

    base_url: str | None = None
    api: Literal["chat", "responses"] | None = None
    headers: Headers = {}
    api_key_env: str | None = None
    concurrency: int | None = Field(default=None, ge=1)
    rpm: float | None = Field(default=None, gt=0)
    tpm: float | None = Field(default=None, gt=0)
    timeout: float = Field(default=300, gt=0)
    input_price: float | None = Field(default=None, ge=0)
    output_price: float | None = Field(default=None, ge=0)

    def __hash__(self) -> int:
        return hash((self.model, self.name))  # the default takes in every field, and a dict has no hash

    @property
    def label(self) -> str:
        """The model's name in results: its `name`, or else its SPEC."""
        return self.name or self.model

    @property
    def scheme(self) -> str:
        """The kind of model: the part of the SPEC before the first colon."""
        return self.model.partition(":")[0]

    @property
    def path(self) -> str:
        """The part of the SPEC after the first colon."""
        return self.model.partition(":")[2]
