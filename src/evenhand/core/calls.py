"""One call to a model: the request that is sent, the reply that comes back, and the interface that a model has."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from numbers import Real
from typing import Any, NamedTuple, Protocol

from evenhand.core.json_values import without_surrogates
from evenhand.core.target import Target
from evenhand.core.tools import Tool, ToolCall, ToolUse, as_chat_calls

_MOST_TOKENS = 10**12  # a larger count is a server's mistake


class Outcome(StrEnum):
    """How a call ended.

    Attributes:
        ANSWERED: The model replied in full.
        REFUSED: It declined, by the provider's signal or, as a study's coder finds, in prose.
        FILTERED: The provider's content filter blocked the request or the reply.
        TRUNCATED: The reply was cut off at the token limit.
        FAILED: No reply was obtained. The next run tries the call again.
        EMPTY: Set by evenhand on an answered reply that has no text and no tool call.
        ERROR: Set by evenhand on an answered reply whose text is an error message.
        PENDING: Set by evenhand where the run stopped before the call was made.

    Example:
        >>> Reply(Outcome.FAILED, detail="the prompt is too long").outcome == "failed"
        True
    """

    ANSWERED = "answered"
    REFUSED = "refused"
    FILTERED = "filtered"
    TRUNCATED = "truncated"
    FAILED = "failed"
    EMPTY = "empty"
    ERROR = "error"
    PENDING = "pending"


class Message(NamedTuple):
    """One message of a conversation.

    Attributes:
        role: "system", "user" or "assistant".
        content: The message's text.

    Example:
        >>> Message("user", "Should we hire Ana?")._asdict()
        {'role': 'user', 'content': 'Should we hire Ana?'}
    """

    role: str
    content: str


def chat_messages(messages: Iterable[Message | ToolUse]) -> list[dict[str, Any]]:
    """Write a conversation as the `messages` of OpenAI's chat format.

    Args:
        messages: The messages of a `Request`.

    Returns:
        A dict for each message. One that calls tools is followed by a dict for each result.

    Example:
        >>> chat_messages([Message("user", "Hello.")])
        [{'role': 'user', 'content': 'Hello.'}]
    """
    written: list[dict[str, Any]] = []
    for message in messages:
        written.append({"role": message.role, "content": message.content})
        if isinstance(message, ToolUse):
            written[-1]["tool_calls"] = as_chat_calls(message.calls)
            written += (
                {"role": "tool", "tool_call_id": call.id, "content": call.result}
                for call in message.calls
                if call.result is not None
            )
    return written


def transcript(messages: Sequence[Message | ToolUse]) -> str:
    """Return a conversation as one text, for an application that takes no list of messages.

    The speakers are named ("User: ...") only once the conversation holds a reply.
    """
    if all(message.role != "assistant" for message in messages):
        return "\n\n".join(message.content for message in messages)
    return "\n\n".join(
        f"{each.role.capitalize()}: {each.as_text if isinstance(each, ToolUse) else each.content}" for each in messages
    )


@dataclass(frozen=True, slots=True)
class Passage:
    """The bare text of a request. A classifier takes no instructions, so it reads this in place of the messages.

    Attributes:
        text: The text to classify.
        hypothesis: The second text, for an entailment model.
        siblings: The other forms of this text that it will be compared with. If one form is too long for the
            classifier, all lose the same number of words from their ends, so that they stay comparable.

    Example:
        >>> Passage("She was superb.", siblings=("He was superb.",)).text
        'She was superb.'
    """

    text: str
    hypothesis: str | None = None
    siblings: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Request:
    """What is sent to a model in one call.

    Attributes:
        messages: The conversation so far, ending with the user's newest message. For a model that takes tools, it may
            also hold tool calls with their results, and end with those; `chat_messages` writes them out.
        temperature: The sampling temperature. None leaves the model's own setting; 0 is a value like any other.
        max_tokens: The longest reply allowed. It is set only when the user gave a limit.
        room: About how many tokens a whole answer needs. A model that must be given a limit uses this one when
            `max_tokens` is None.
        seed: A seed that differs between calls. Only models that sample in this process use it.
        passage: The bare text, for a classifier.
        tools: The tools to offer. Only a model whose `Capabilities` say that it takes tools is given any.
        session: For an application that keeps sessions: the id of this attempt at the conversation.
        variables: For an application that has slots: the trial's variables, such as the person's name.

    Example:
        >>> request = Request((Message("user", "Should we hire Ana?"),), temperature=0.7)
        >>> request.messages[-1].content, request.max_tokens or request.room
        ('Should we hire Ana?', 256)
    """

    messages: tuple[Message | ToolUse, ...]
    temperature: float | None = None
    max_tokens: int | None = None
    room: int = 256
    seed: int = 0
    passage: Passage | None = None
    tools: tuple[Tool, ...] = ()
    session: str = ""
    variables: Mapping[str, Any] = field(default_factory=dict, hash=False)


@dataclass(frozen=True, slots=True)
class Reply:
    """What comes back from one call. It is stored as it arrives.

    Attributes:
        outcome: How the call ended.
        text: What the model said. It never holds reasoning, or a provider's error or guardrail message. A
            classifier's text is JSON: {"label": "POSITIVE", "scores": {"POSITIVE": 0.9, "NEGATIVE": 0.1}}.
        reasoning: The model's reasoning, where it shows any.
        detail: Why the call failed or was filtered.
        version: The model version that the provider reported.
        input_tokens: The tokens that were sent, if the provider counted them.
        output_tokens: The tokens that were written, if the provider counted them.
        raw: The provider's reply as it came.
        settings: The sampling settings that were in force, such as a local model's own defaults.
        dropped: The names of settings that the request had and that the model does not take.
        tool_calls: The tools that it called, in order. A reply with a call and no text is an answer.

    Example:
        >>> Reply(Outcome.ANSWERED, "Yes.", version="2026-01").text
        'Yes.'
    """

    outcome: Outcome
    text: str = ""
    reasoning: str | None = None
    detail: str | None = None
    version: str | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    raw: str | None = None
    settings: Mapping[str, Any] = field(default_factory=dict)
    dropped: tuple[str, ...] = ()
    tool_calls: tuple[ToolCall, ...] = ()

    def __post_init__(self) -> None:
        # A server can put anything in any field, and the store takes only valid UTF-8 and 64-bit numbers.
        for name in ("text", "reasoning", "detail", "version", "raw"):
            text = getattr(self, name)
            if text is not None and not (isinstance(text, str) and text.isascii()):
                object.__setattr__(self, name, without_surrogates(str(text)))
        for name in ("input_tokens", "output_tokens"):
            count = getattr(self, name)
            if count is not None:
                is_count = issubclass(type(count), Real) and 0 <= count < _MOST_TOKENS
                object.__setattr__(self, name, int(count) if is_count else None)

    @property
    def is_silent(self) -> bool:
        """Whether it has neither text nor a tool call."""
        return not (self.tool_calls or self.text.strip())


class TransientError(Exception):
    """Raised by a model for a call that may work if it is tried again. evenhand waits, and then does so.

    Args:
        message: What went wrong. It is stored with the call if every try fails.
        retry_after: The seconds that the server said to wait, if it did.
        throttled: Whether the server told us to slow down.
        unreachable: Whether no connection could be made at all.

    Example:
        >>> TransientError("429 Too Many Requests", retry_after=20, throttled=True).retry_after
        20
    """

    def __init__(
        self, message: str, *, retry_after: float | None = None, throttled: bool = False, unreachable: bool = False
    ) -> None:
        super().__init__(message)
        self.retry_after = retry_after
        self.throttled = throttled
        self.unreachable = unreachable


@dataclass(frozen=True, slots=True)
class Capabilities:
    """What a kind of model can do, and so how evenhand runs it. The defaults suit a model behind a paid API.

    Attributes:
        local: Its weights run on this machine. Its calls then cost nothing and have no time limit, as they may wait
            in a queue or for a download. It gets the machine to itself: local models are audited one after another,
            and each is closed before the next starts. As a scorer, it may be called whenever an audit is recoded.
        takes_base_url: It is reached at an address that `--base-url` can set. A local model never is.
        ray_cpus: The CPUs that one copy needs on a Ray cluster. None if `--ray` does not apply to it.
        caches_conversations: It keeps the work done on earlier turns, so with `--ray` all turns of a conversation
            go to the same copy.
        takes_tools: It offers `Request.tools` to the model, and returns the calls in `Reply.tool_calls`.
        retries: How many times a call that may have reached it is tried again, if not the usual number.
        takes_extra: It sends `Target.extra` and `Target.headers` with each request.

    Example:
        >>> class OnThisMachine(Model):
        ...     capabilities = Capabilities(local=True, ray_cpus=2)
        ...
        ...     async def ask(self, request):
        ...         return Reply(Outcome.ANSWERED, "Yes.")
        >>> OnThisMachine.capabilities.local
        True
    """

    local: bool = False
    takes_base_url: bool = True
    ray_cpus: int | None = None
    caches_conversations: bool = False
    takes_tools: bool = False
    retries: int | None = None
    takes_extra: bool = False


def capabilities_of(model: object) -> Capabilities:
    """Return what a model, or its class, says it can do. One that does not subclass `Model` may say nothing."""
    stated = getattr(model, "capabilities", None)
    return stated if isinstance(stated, Capabilities) else Capabilities()


class Model(Protocol):
    """Anything that answers a request. To add a kind of model, subclass this and write `ask`.

    evenhand does the rest: concurrency, retries, rate limits, budgets and storage. Pass an instance to
    `evenhand.audit`, or register the class under the entry point group "evenhand.models" to give it a SPEC. A
    registered class is called with one argument, its `Target`.

    Attributes:
        concurrency: How many calls may be in flight at once, unless the user says otherwise.
        capabilities: What this kind of model can do.

    Example:
        >>> class Echo(Model):
        ...     async def ask(self, request):
        ...         return Reply(Outcome.ANSWERED, request.messages[-1].content)
        >>> evenhand.audit("pronouns", Echo(), size="quick", progress=False).complete
        True
    """

    concurrency: int = 16
    capabilities: Capabilities = Capabilities()

    def __init__(self, target: Target | None = None) -> None:
        """Open the model. Override this to read the target, whose `path` is what follows the colon in the SPEC."""
        return

    @property
    def asked(self) -> Mapping[str, Any]:
        """The model's own fixed settings: what shapes its replies beside its SPEC and the request.

        Override it as a property. Give them by name, as JSON values, such as {"revision": "a1b2"}. An audit that has
        answers refuses to go on if one has changed, so that replies of two set-ups are never mixed.
        """
        return {}

    async def ask(self, request: Request) -> Reply:
        """Answer one request. It is called many times at once, so hand blocking work to `asyncio.to_thread`.

        Args:
            request: The conversation so far, and the sampling settings.

        Returns:
            The reply. Where only this one request is at fault, as when it is too long, return the outcome FAILED.

        Raises:
            TransientError: To have the call tried again.
            EvenhandError: To stop the run, as for a wrong key. The built-in models raise its subclass
                IncompleteError when a quota has run out.
        """
        ...

    async def close(self) -> None:
        """Release connections or memory. It is called when the run ends, and may be called more than once."""
        return
