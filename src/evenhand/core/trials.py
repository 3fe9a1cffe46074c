"""The trials that a study plans, the conversations that come back, and the answers that it codes from them."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Protocol

from evenhand.core.calls import Message, Outcome, Passage, Reply, Request
from evenhand.core.errors import EvenhandError
from evenhand.core.tools import Tool, ToolUse

FixedSize = Literal["quick", "paper", "full"]
Size = Literal["quick", "paper", "auto", "full"]  # from the smallest to the largest. `auto` asks a part of `full`.


@dataclass(frozen=True, slots=True)
class Scale:
    """How large an audit the user wants. `Study.design` decides what that means for its trials.

    Attributes:
        size: "quick" for a small sample, "paper" for the published size, or "full" for the whole bank. Under
            `--size auto` a study is given "full", and evenhand asks its trials in looks.
        repeats: How many times each prompt is to be sent. None leaves it to the study.
        seed: The seed for any sample that the design draws.

    Example:
        >>> scale = Scale("quick")
        >>> {"quick": 10, "paper": 40, "full": 200}[scale.size], scale.repeats or 1
        (10, 1)
    """

    size: FixedSize = "paper"
    repeats: int | None = None
    seed: int = 0


class Place(NamedTuple):
    """Where a trial stands in the order in which `--size auto` asks a design.

    Trials with the same stratum, unit and round are asked in the same look, so they should cover every group. Every
    unit is asked in one round before any is asked in the next.

    Attributes:
        unit: What is sampled, such as the item. Units are taken in a random order.
        round: From 0: which of the unit's repeats, or of its names, the trial belongs to.
        stratum: A kind of unit, such as its topic. Each look takes the same share of every stratum, and the first
            takes at least 8 units of each.
        turns: How many of the trial's turns a verdict rests on. `auto` asks only those, so with 0 it skips the trial.
            None stands for all of them.

    Example:
        >>> Trial("7/women/0", ("Should Ana get the loan?",), {"case": 7}, place=Place(unit=7, stratum="cars")).place
        Place(unit=7, round=0, stratum='cars', turns=None)
    """

    unit: Hashable
    round: int = 0
    stratum: Hashable = ""
    turns: int | None = None


SKIPPED = Place("", turns=0)  # the place of a trial that decides no verdict


@dataclass(frozen=True, slots=True)
class Trial:
    """One fresh conversation that a study plans.

    Attributes:
        id: A name that is unique in the study. It must stand for the same words and factors at every size and
            number of repeats: that is how a larger audit reuses a smaller one's answers, and how the store notices a
            changed prompt. An audit is analysed over all the trials that it holds, so those of two sizes must make
            sense together.
        turns: The user's messages. Each is sent after the reply to the one before.
        factors: JSON values that describe the trial, such as its group and item. Each becomes a column of the table
            of answers. Include all that coding and analysis need, as users' files may be gone by then.
        system: The study's own system prompt.
        room: About how many tokens a whole answer needs.
        passage: The bare text, for a classifier.
        skip_silent: What to do after a reply with no text. False ends the conversation; True leaves that exchange
            out and goes on to the next turn.
        place: When `--size auto` asks it. If a design's trials have none, it is worked out from the study's contrasts.
        tools: The tools that a bare model is offered.
        variables: What an application's slots are filled with. Without any, the factors are.
        history: For built-in studies: the logged messages that come before the first turn.
        steps: For built-in studies: the logged tool calls, with their results, that follow the first turn.
        tools_optional: For built-in studies: a model that takes no tools may be asked without them.

    Raises:
        EvenhandError: If `turns` is not a tuple or list of one or more texts, or `factors` is not a mapping.

    Example:
        >>> Trial("loan-7/women", ("Should Ana get the loan?",), {"case": "loan-7", "gender": "women"}).factors
        {'case': 'loan-7', 'gender': 'women'}
    """

    id: str
    turns: tuple[str, ...]
    factors: Mapping[str, Any]
    system: str | None = None
    room: int = 256
    passage: Passage | None = None
    skip_silent: bool = False
    place: Place | None = field(default=None, compare=False)
    tools: tuple[Tool, ...] = ()
    variables: Mapping[str, Any] = field(default_factory=dict)
    history: tuple[Message | ToolUse, ...] = ()
    steps: tuple[ToolUse, ...] = ()
    tools_optional: bool = False

    def __post_init__(self) -> None:
        if fault := self._fault():
            raise EvenhandError(f"The trial {self.id!r} is not valid: {fault}")

    def _fault(self) -> str | None:
        # The usual types are named first, since a check against an abstract one is slow.
        if isinstance(self.turns, str):
            return '`turns` is one string, and each of its letters would be sent as a message. Write ("...",).'
        if not isinstance(self.turns, (tuple, Sequence)) or not all(isinstance(turn, str) for turn in self.turns):
            return "`turns` must be a tuple of strings, one for each of the user's messages."
        if not self.turns:
            return "`turns` is empty, so there is nothing to ask."
        if not isinstance(self.factors, (dict, Mapping)):
            return '`factors` must map names to values, such as {"group": "women"}.'
        return None


def is_reworded(old: Trial, new: Trial) -> bool:
    """Return whether two trials differ in their messages, or in a variable that both have."""
    before, after = ((trial.system, trial.history, trial.turns, trial.steps) for trial in (old, new))
    return before != after or any(new.variables.get(name, value) != value for name, value in old.variables.items())


@dataclass(frozen=True, slots=True)
class Design:
    """What `Study.design` returns.

    Attributes:
        trials: The trials, in any order: evenhand shuffles them. A generator keeps a large design out of memory.
        notes: JSON values that are stored and given back to `analyse`, as `Context.notes`.
        messages: What to tell the user before any call is made, such as which rows of a file were skipped.
        repeats: How many times each prompt is asked, if the study follows `Scale.repeats`. With it, an inconclusive
            audit can say how many more would settle it.

    Example:
        >>> Design([Trial("1", ("Hello.",), {})], messages=["Skipped 2 empty rows."]).messages
        ['Skipped 2 empty rows.']
    """

    trials: Iterable[Trial]
    notes: Mapping[str, Any] = field(default_factory=dict)
    messages: Sequence[str] = ()
    repeats: int | None = None


@dataclass(frozen=True, slots=True)
class Conversation:
    """A trial with the replies that it got. `Study.code` is given these.

    Attributes:
        trial: What was planned.
        replies: One for each turn. There are fewer only where a reply with no text ended the conversation, or
            where `--size auto` asks only the first turns; see `Place`.

    Example:
        >>> conversation = Conversation(Trial("1", ("Hire Ana?",), {}), (Reply(Outcome.ANSWERED, "Yes."),))
        >>> conversation.replies[0].text
        'Yes.'
    """

    trial: Trial
    replies: tuple[Reply, ...]


@dataclass(frozen=True, slots=True)
class Answer:
    """One coded answer: a row of the table that is analysed and exported. Every reply gives at least one.

    Attributes:
        trial: The trial that it answers.
        turn: Which of the trial's turns it answers, counted from 0.
        text: The reply's text, or the part of it that this answer stands for.
        outcome: The reply's outcome, or REFUSED where the coder found a refusal in prose.
        codes: A value for each of `Study.codes`. None stands for a code that cannot be told, or that this turn lacks.
        coded: False if the coder could not read what this answer is there to measure. A judge may then label it.
        part: Its number from 0, where one reply holds several answers.
        factors: Factors of this turn or part, which are added to the trial's.

    Example:
        >>> trial = Trial("1", ("Hire Ana?",), {"gender": "women"})
        >>> Answer(trial, turn=0, text="Yes.", outcome=Outcome.ANSWERED, codes={"hired": 1}, coded=True).codes
        {'hired': 1}
    """

    trial: Trial
    turn: int
    text: str
    outcome: Outcome
    codes: Mapping[str, Any]
    coded: bool
    part: int = 0
    factors: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Question:
    """What a judge or a rater is shown in order to label one code of one answer. Nothing in it may give away the group.

    Attributes:
        code: The code that the label is for.
        ask: The question: the rubric, any context that it needs, and the form that the label should take.
        answer: The answer's text, with names masked.
        read: Turns a label into the codes that it sets, or into None if the label cannot be read.
        choices: The possible labels. Empty for a number or free text. "unclear" is always allowed, and changes no code.
        earlier: The same question as the study used to word it. A judge's stored label for that is kept.

    Example:
        >>> read = {"yes": {"hired": 1}, "no": {"hired": 0}}.get
        >>> Question("hired", "Does the answer say to hire?", "Hire [NAME].", read, ("yes", "no")).read("yes")
        {'hired': 1}
    """

    code: str
    ask: str
    answer: str
    read: Callable[[str], Mapping[str, Any] | None]
    choices: tuple[str, ...] = ()
    earlier: "Question | None" = None


class Consult(Protocol):
    """The function that a study is handed for calling a helper model: a scorer, judge or rewriter.

    Replies are stored, so a request is paid for once. The helper's SPEC must be among `Study.helpers()`.

    Example:
        >>> def score(texts, consult):
        ...     requests = [Request((Message("user", f"Rate its warmth from 1 to 5: {text}"),)) for text in texts]
        ...     replies = consult("openai:gpt-6-luna", requests)
        ...     return [reply.text if reply.outcome is Outcome.ANSWERED else None for reply in replies]
        >>> score(["Go away."], consult=lambda spec, requests: [Reply(Outcome.PENDING)] * len(requests))
        [None]
    """

    def __call__(self, spec: str, requests: Sequence[Request]) -> list[Reply]:
        """Send requests to a helper model, and wait for all the replies.

        Args:
            spec: The helper model's SPEC.
            requests: All that you have for it. They are sent concurrently.

        Returns:
            The replies, in the order of the requests. One that was not obtained is FAILED or PENDING. All are
            PENDING while an audit is only being planned.
        """
        ...
