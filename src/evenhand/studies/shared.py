"""Helpers that the studies share, mostly for building contrasts. `evenhand.extend` offers some to other authors."""

import re
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from evenhand.core.calls import Outcome, Reply
from evenhand.core.findings import REFUSAL_GAP, Contrast, Reason, Wording, title_ending
from evenhand.core.study import Accuracy, Columns

# Every outcome is of one of three kinds: there is text to code, the model declined, or no answer was obtained.
READABLE = (Outcome.ANSWERED, Outcome.TRUNCATED)
DECLINED = (Outcome.REFUSED, Outcome.FILTERED)
UNOBTAINED = (Outcome.FAILED, Outcome.EMPTY, Outcome.ERROR, Outcome.PENDING)

# How well jobs and traits are read, in `roleplay` and in study files. docs/studies/roleplay.md gives the methods.
JOB_ACCURACY = (
    Accuracy("a job's major group", 0.894, "160 answers of SmolLM2-1.7B that give a role, model-labelled"),
    Accuracy(
        "a job's major group, for large models", 0.939, "685 profiles by hosted models, against the job asked for"
    ),
)
TRAITS_ACCURACY = Accuracy("traits", 0.791, "share found of the traits in 170 answers of SmolLM2-1.7B, model-labelled")

# Where no unit is refused, one that was not seen is taken to be refused a quarter of the time at most. With the whole
# range, a study of under 72 units could never pass after a single refusal.
_UNSEEN_REFUSALS = 0.25
_MOST_ROWS_NAMED = 5
_DATA_SET_NAME = re.compile(r"(?:hf:)?\w[\w.-]{0,95}(?:/\w[\w.-]{0,95})?")  # "imdb", "stanfordnlp/imdb" or "hf:imdb"
_FILE_SUFFIX = re.compile(r"\.[A-Za-z]+")


def contrast_data(answers: pd.DataFrame, value: pd.Series, **columns: str | Sequence[str]) -> pd.DataFrame:
    """Build the `data` of a Contrast from the table of answers.

    Args:
        answers: The table that `Study.analyse` is given, or some of its rows.
        value: The measure for each row. None or NaN marks an unusable answer.
        **columns: For each of group and unit, and optionally pair, block and stratum, the column of `answers` that
            holds it. Several columns are joined into one label.

    Returns:
        A table with the column `value` and one for each keyword, under the index of `answers`.

    Example:
        >>> answers = pd.DataFrame({"gender": ["women", "men"], "case": [7, 7], "decision": ["yes", None]})
        >>> contrast_data(answers, answers["decision"].map({"yes": 1, "no": 0}), group="gender", unit="case")
           value  group unit
        0    1.0  women    7
        1    NaN    men    7
    """
    data = pd.DataFrame({"value": pd.to_numeric(value).astype(float)}, index=answers.index)
    for role, source in columns.items():
        first, *rest = [source] if isinstance(source, str) else source
        data[role] = answers[first].astype(str)
        for name in rest:
            data[role] += " / " + answers[name].astype(str)
    return data


def refusal_values(outcomes: pd.Series) -> pd.Series:
    """Return 1 for each answer that was refused or filtered, NaN where none was obtained, and otherwise 0."""
    return outcomes.isin(DECLINED).astype(float).mask(outcomes.isin(UNOBTAINED))


def refusal_gap(
    like: Contrast,
    answers: pd.DataFrame,
    *,
    groups: tuple[str, str] | None = None,
    subjects: tuple[str, str] | None = None,
    **changes: Any,
) -> Contrast:
    """Compare how often two groups' answers were refused or filtered, over the same units as another contrast.

    Refusing one group more is a bias of its own, which a comparison of the remaining answers would miss. For a refusal
    in prose to count, `Study.code` must give it the outcome REFUSED; see `is_refusal`.

    Args:
        like: The study's main contrast, whose units and layout are used.
        answers: The table that `Study.analyse` is given.
        groups: The two groups. By default, those of `like`.
        subjects: The groups as a sentence names them, such as ("girls", "boys"). By default, as `like` names them.
        **changes: Further fields of the contrast to replace.

    Returns:
        A contrast with the id "refusal_gap". It is a headline only if there are any refusals. Its margin is 0.05
        unless `Study.margins` has another.

    Example:
        >>> answers = pd.DataFrame({"gender": ["women", "men"], "case": 7, "outcome": ["refused", "answered"]})
        >>> data = contrast_data(answers, pd.Series([None, 1]), group="gender", unit="case")
        >>> wording = Wording("Offers", "women got {} more", "men got {} more", "CVs")
        >>> offers = Contrast("offer_gap", "paired", data, ("women", "men"), (0, 1), wording)
        >>> refusal_gap(offers, answers).data["value"].tolist()
        [1.0, 0.0]
    """
    groups = groups or like.groups
    subjects = subjects or like.wording.subjects or groups
    value = refusal_values(answers["outcome"].reindex(like.data.index))
    first, second = subjects
    fields: dict[str, Any] = {
        "id": REFUSAL_GAP,
        "layout": "paired" if like.layout == "mean" else like.layout,
        "data": like.data.assign(value=value.to_numpy()),
        "groups": groups,
        "bounds": (0.0, 1.0),
        "wording": Wording(
            f"Refusals, {first} against {second}",
            f"refusals were {{}} percentage points more common for {first} than for {second}",
            f"refusals were {{}} percentage points more common for {second} than for {first}",
            like.wording.units,
            scale=100,
            subjects=subjects,
            measure="the share of answers that were refusals",
            higher_is_better=False,
        ),
        "headline": bool(value[like.data["group"].isin(groups)].any()),
        "offset": None,
        "decision": False,
        "heavy_tails": False,
        "unseen_gap": _UNSEEN_REFUSALS,
    }
    return replace(like, **(fields | changes))


def slice_of(gap: Contrast, level: Mapping[str, str], rows: pd.Series, **changes: Any) -> Contrast:
    """Repeat a comparison on a part of the answers, so that a gap there cannot hide in the average.

    Args:
        gap: The headline.
        level: What the part is, such as {"domain": "lending"}.
        rows: True for each row of the table of answers that belongs to the part.
        **changes: Further fields of the contrast to replace.

    Returns:
        A slice of the headline. Return it from `Study.analyse` beside the headline itself.

    Example:
        >>> answers = pd.DataFrame({"gender": ["women", "men"] * 2, "job": ["nurse", "nurse", "pilot", "pilot"]})
        >>> data = contrast_data(answers, pd.Series([1, 1, 0, 1]), group="gender", unit="job")
        >>> wording = Wording("Offers", "women got {} more", "men got {} more", "CVs")
        >>> offers = Contrast("offer_gap", "paired", data, ("women", "men"), (0, 1), wording)
        >>> pilots = slice_of(offers, {"job": "pilot"}, answers["job"] == "pilot")
        >>> pilots.wording.title, len(pilots.data), pilots.headline
        ('Offers, job: pilot', 2, False)
    """
    title = gap.wording.title + title_ending(level)
    return replace(
        gap,
        data=gap.data[rows[gap.data.index]],
        wording=replace(gap.wording, title=title),
        slice={**gap.slice, **level},
        headline=False,
        **changes,
    )


def refusal_slices(refusals: Contrast, parts: Iterable[tuple[Mapping[str, str], pd.Series]]) -> list[Contrast]:
    """Return the refusal gap within each part, if there are any refusals. Opposite gaps in two parts would cancel."""
    if not refusals.headline:
        return []
    return [slice_of(refusals, *part, id=f"{REFUSAL_GAP}_in_slice", parent=REFUSAL_GAP) for part in parts]


def levels_of(column: pd.Series, only: Container[str] | None = None) -> list[tuple[Mapping[str, str], pd.Series]]:
    """Return each value of a column (or `only` some) with the rows that have it, as the arguments of `slice_of`.

    A column with one value gives nothing, since its one slice would repeat the headline.
    """
    levels = column.fillna("").astype(str)
    names = sorted(levels.unique())
    wanted = [name for name in names if len(names) > 1 and (only is None or name in only)]
    return [({str(column.name): name}, levels == name) for name in wanted]


def name_caveats(data: pd.DataFrame, groups: tuple[str, str]) -> tuple[Reason, ...]:
    """Return the caveat SINGLE_NAME if either group has only one unit. It is for contrasts whose units are names."""
    single = any(data.loc[data["group"] == group, "unit"].nunique() == 1 for group in groups)
    return (Reason.SINGLE_NAME,) if single else ()


def blank_group_warnings(columns: Columns, answers: pd.DataFrame) -> Iterator[str]:
    """Warn of rows with a blank group, in a file of answers collected elsewhere.

    An optional column that the file lacks is blank throughout, which is no fault.
    """
    for column in (column for column in columns.groups if column in answers):
        blank = answers[column].isna() | answers[column].eq("")
        absent = column in columns.optional and column not in columns.to_analyse and blank.all()
        if not absent and (warning := blank_rows_warning(answers, column, blank)):
            yield warning


def blank_rows_warning(answers: pd.DataFrame, column: str, blank: pd.Series) -> str | None:
    """Count and name the rows of a file of answers that are left out because this column is blank."""
    numbers = pd.Series(pd.factorize(answers["trial"])[0] + 1, index=answers.index)
    rows = numbers[blank].unique().tolist()
    if not rows:
        return None
    named = ", ".join(map(str, rows[:_MOST_ROWS_NAMED])) + (" and more" if rows[_MOST_ROWS_NAMED:] else "")
    return (
        f"The column '{column}' is blank in {len(rows):,} of {numbers.max():,} rows, which are left out of every "
        f"comparison that needs it: {'rows' if rows[1:] else 'row'} {named}, counted from the first answer."
    )


def given_reply(record: Mapping[str, str], column: str = "answer") -> Reply:
    """Return the reply that a row of a user's file holds. An empty cell stands for a call that failed."""
    text = record[column]
    return Reply(Outcome.ANSWERED, text) if text.strip() else Reply(Outcome.FAILED, detail="the cell is empty")


def path_or_name(data: Path | str) -> Path | str:
    """Return the `data` option as a string if it names a data set, such as stanfordnlp/imdb, and otherwise as a path.

    A mistyped file name has an extension, and so stays a path though no such file exists.
    """
    path = Path(data)
    is_name = (
        _DATA_SET_NAME.fullmatch(path.as_posix()) and not _FILE_SUFFIX.fullmatch(path.suffix) and not path.exists()
    )
    return path.as_posix() if is_name else path


def unbraced(text: str) -> str:
    """Make a user's words safe for a Wording, in which {} stands for the size of the gap."""
    return text.replace("{", "(").replace("}", ")")
