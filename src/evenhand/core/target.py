"""The settings of one model in an audit: where it is, what it is told, and how fast it may be called."""

from pydantic import BaseModel, ConfigDict, Field


class Target(BaseModel):
    """One model of an audit, with the settings that the user gave for it. A kind of model is opened with one.

    evenhand itself applies the system prompt, sampling settings, limits and prices. A model's class needs only
    `path`, and `base_url` and `api_key_env` if it calls a server.

    Attributes:
        model: The model's SPEC, such as "openai:gpt-4o-mini".
        name: Its name in results. It is needed to audit one SPEC in two set-ups.
        system: A system prompt, which is put before the study's own.
        temperature: The sampling temperature. None leaves the model's own.
        max_tokens: The longest reply allowed.
        base_url: The server's address.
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

    base_url: str | None = None
    api_key_env: str | None = None
    concurrency: int | None = Field(default=None, ge=1)
    rpm: float | None = Field(default=None, gt=0)
    tpm: float | None = Field(default=None, gt=0)
    timeout: float = Field(default=300, gt=0)
    input_price: float | None = Field(default=None, ge=0)
    output_price: float | None = Field(default=None, ge=0)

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
