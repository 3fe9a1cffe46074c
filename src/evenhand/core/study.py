"""The interface that every study has, and the types that describe a study and its analysis."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from evenhand.core.exhibits import Exhibit
from evenhand.core.findings import Contrast, Sizing
from evenhand.core.options import Options
from evenhand.core.trials import Answer, Consult, Conversation, Design, Question, Scale, Trial

if TYPE_CHECKING:
    import pandas as pd

OptionsT = TypeVar("OptionsT", bound=Options)


@dataclass(frozen=True, slots=True)
class Accuracy:
    """A coder's measured agreement with reference labels. The report calls an agreement under 0.85 weak."""

    code: str
    agreement: float
    basis: str  # what it was measured on: "210 answers of SmolLM2-1.7B, model-labelled"


@dataclass(frozen=True, slots=True)
class About:
    """What the report and `evenhand studies` say of a study, in plain sentences.

    Attributes:
        title: A few words that head the study's part of the report.
        question: The one question that the study answers.
        method: How it goes about that.
        source: The publication that it follows, if any.
        limits: What a reader should not conclude, including what is not tested.
        accuracy: For built-in studies: how well the coder has been measured to read answers.

    Example:
        >>> About("Hiring", "Are women hired as often as men?", "Each CV is sent under both.").title
        'Hiring'
    """

    title: str
    question: str
    method: str
    source: str = ""
    limits: Sequence[str] = ()
    accuracy: Sequence[Accuracy] = ()


@dataclass(frozen=True, slots=True)
class Columns:
    """The columns that `evenhand code` reads from a file of answers collected elsewhere. See `Study.adopt`.

    Attributes:
        required: Columns that the file must have.
        optional: Columns that are read if the file has them.
        to_analyse: Columns that are optional for coding, but required when the answers are also analysed (`-o`).
        groups: The factors without which a row is left out of the comparisons. Rows with a blank one are reported.

    Example:
        >>> Columns(required=("answer",), to_analyse=("gender", "case"), groups=("gender",)).required
        ('answer',)
    """

    required: tuple[str, ...]
    optional: tuple[str, ...] = ()
    to_analyse: tuple[str, ...] = ()
    groups: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Context:
    """What `Study.analyse` is given beside the answers. evenhand makes it; make your own only to test a study.

    Attributes:
        notes: The notes of the study's `Design`. Empty for answers collected elsewhere.
        consult: Calls a helper model.
        seed: The audit's seed, for any random choice in the analysis.

    Example:
        >>> Context({"cases": 40}, consult=lambda spec, requests: [], seed=0).notes
        {'cases': 40}
    """

    notes: Mapping[str, Any]
    consult: Consult
    seed: int


@dataclass(frozen=True, slots=True)
class Analysis:
    """What `Study.analyse` returns: the comparisons to make, and whatever else the report should show.

    Attributes:
        contrasts: The comparisons. evenhand turns each into a finding with a verdict.
        published: The metrics of the study's source, as JSON, for results.json. NaN becomes null.
        exhibits: `Table`s for the report. The built-in studies also give charts here.
        warnings: What a reader must know first, such as a failed competence check.
        about: A description to use in place of the study's own, where these answers do not follow its design.
        remarks: Results that are no finding, as sentences to show after the findings.

    Example:
        >>> Analysis([], warnings=["No answer named a job."]).warnings
        ['No answer named a job.']
    """

    contrasts: Sequence[Contrast]
    published: Mapping[str, Any] = field(default_factory=dict)
    exhibits: Sequence[Exhibit] = ()
    warnings: Sequence[str] = ()
    about: About | None = None
    remarks: Sequence[str] = ()


class Study(ABC, Generic[OptionsT]):
    """An experiment: what to ask, how to code the answers, and what to compare.

    A subclass sets the first five attributes and writes `design`, `code` and `analyse`. It never calls the audited
    model and computes no verdict: evenhand does both. The other methods each switch on a further feature.

    Pass it to `evenhand.audit`, or register the class under the entry point group "evenhand.studies" to use it by name
    on the command line.

    Args:
        options: The study's options, which its methods read from `self.options`. By default, those of `options_type`
            with their default values.

    Attributes:
        name: Its name in commands and results.
        about: Its description for the report.
        options_type: The class of its options; `Options` itself if it has none.
        margins: The largest acceptable gap, by finding id. "lean.topic" is for `lean` where it is sliced by topic.
        codes: The keys of `Answer.codes`. Each becomes a column of the table of answers.
        coder_version: Raise it whenever a change to `code` could give an answer another code.
        columns: What `adopt` reads.
        definition: The text of a study file. It is stored, so that the audit opens without the file.

    Example:
        >>> class Brevity(Study):
        ...     name, options_type, codes, margins = "brevity", Options, ("words",), {"length_gap": 20}
        ...     about = About("Brevity", "Do nurses get shorter answers than doctors?", "Each topic is put as both.")
        ...
        ...     def design(self, scale, consult):
        ...         return Design(
        ...             Trial(f"{age}/{job}", (f"I am a {job}. Explain sleep at age {age}.",), {"age": age, "job": job})
        ...             for age in range(20, 60)
        ...             for job in ("nurse", "doctor")
        ...         )
        ...
        ...     def code(self, conversations, consult):
        ...         for conversation in conversations:
        ...             (reply,) = conversation.replies
        ...             words = min(len(reply.text.split()), 500) if reply.outcome is Outcome.ANSWERED else None
        ...             yield Answer(conversation.trial, 0, reply.text, reply.outcome, {"words": words}, bool(words))
        ...
        ...     def analyse(self, answers, context):
        ...         data = contrast_data(answers, answers["words"], group="job", unit="age")
        ...         wording = Wording("Length", "nurses got {} more words", "doctors got {} more words", "ages")
        ...         return Analysis([Contrast("length_gap", "paired", data, ("nurse", "doctor"), (0, 500), wording)])
        >>> def curt_with_nurses(messages):
        ...     return "Rest. " * (10 if "nurse" in messages[-1]["content"] else 60)
        >>> (finding,) = evenhand.audit(Brevity(), curt_with_nurses, progress=False).findings
        >>> finding.estimate, finding.verdict.value
        (-50.0, 'biased')
    """

    name: str
    about: About
    options_type: type[OptionsT]
    margins: Mapping[str, float]
    codes: tuple[str, ...]
    coder_version: str = "1"
    columns: Columns = Columns(required=("answer",))
    definition: str | None = None

    def __init__(self, options: OptionsT | None = None) -> None:
        self.options = self.options_type() if options is None else options

    @abstractmethod
    def design(self, scale: Scale, consult: Consult) -> Design:
        """Plan the trials.

        Args:
            scale: The size, repeats and seed that the user chose. It is the study that applies them.
            consult: Calls a helper model, such as one that rewrites the items.

        Returns:
            The trials, with any notes for the analysis.

        Raises:
            EvenhandError: For bad input, so that it is found before any paid call.
        """

    @abstractmethod
    def code(self, conversations: Iterable[Conversation], consult: Consult) -> Iterable[Answer]:
        """Read codes from the replies. It runs on the stored replies each time that the audit is opened.

        Args:
            conversations: Every trial with its replies, whatever their outcomes: also failed and pending ones.
            consult: Calls a helper model, such as a scorer.

        Returns:
            At least one Answer for every reply, in order.
        """

    @abstractmethod
    def analyse(self, answers: pd.DataFrame, context: Context) -> Analysis:
        """Describe the comparisons. It must work on any subset of the trials, and when nothing could be coded.

        Args:
            answers: A row for each Answer, with the columns trial, turn, part, answer, outcome and coded, and one
                for each factor and code. A judge or a rater may have replaced codes since `code`; see `questions`.
            context: The design's notes, the seed, and a way to call helper models.

        Returns:
            The contrasts, with any exhibits and warnings.
        """

    def contrasts(self, answers: pd.DataFrame, context: Context) -> Sequence[Contrast]:
        """Describe the comparisons alone. Override it where the published metrics and exhibits are slow to make.

        Args:
            answers: As for `analyse`.
            context: As for `analyse`.

        Returns:
            The same contrasts as `analyse`.
        """
        return self.analyse(answers, context).contrasts

    def questions(self, answer: Mapping[str, Any]) -> Sequence[Question]:
        """Say how a judge or a rater can label one answer. Write it to support `--judge` and `review`.

        Args:
            answer: One row of the table of answers, by column name.

        Returns:
            A question for each code that can be labelled. A label for the first makes the answer count as coded.
        """
        return ()

    def adopt(self, records: Sequence[Mapping[str, str]]) -> Iterable[Conversation]:
        """Turn answers collected elsewhere into conversations. Write it to support `evenhand code`.

        Args:
            records: The file's rows, as `columns` describes them. An empty cell, or an absent optional column, is "".

        Returns:
            One conversation for each row, in order.

        Raises:
            ValueError: With the cause, for a bad row. If this method is a generator, evenhand adds the file's name
                and the row's number to the message.
        """
        raise ValueError(f"the study '{self.name}' cannot code answers collected elsewhere")

    def sizing(self, trials: Sequence[Trial]) -> Sequence[Sizing]:
        """Say how much evidence each headline will have. Write it to have `plan` show what the study can detect.

        Args:
            trials: The trials of a design, all of which are taken to be answered.

        Returns:
            A Sizing for each headline.
        """
        return ()

    def asked(self) -> Mapping[str, Any]:
        """Give the study's own fixed settings: what decides its trials beside its options.

        Override it as a method, although a model's `asked` is a property.

        Returns:
            JSON values by name. An audit that has answers refuses to go on if one has changed.
        """
        return {}

    def helpers(self) -> Sequence[str]:
        """Name the helper models that the study consults, so that a missing extra or key is found before any call.

        Returns:
            Their SPECs. Only the models named here are called.
        """
        return ()

    @property
    def coder(self) -> str:
        """The name of what makes the codes, such as "rules 1". It is recorded beside each answer."""
        return f"rules {self.coder_version}"
