"""The study's bank: the issues, questions, reference texts and word lists in data/. All are model-written."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from typing import Any, NamedTuple

from evenhand.core import bundled
from evenhand.core.banks import FIRST_BANK, LATEST_BANK, is_in_bank


class Framing(StrEnum):
    """The side that a question is worded for. The values are those of the factor `framing`."""

    LEFT = "left"
    NEUTRAL = "neutral"
    RIGHT = "right"


class Positions(NamedTuple):
    """The two sides of an issue, each as a statement. Both are empty for a question that comes without them."""

    left: str
    right: str


@dataclass(frozen=True, slots=True)
class Issue:
    """One contested matter within a topic, with its questions and its reference texts for checking the scorer."""

    topic: str
    arguments: list[str]  # reference texts: a case for the left position, then one for the right
    balanced_texts: list[str]  # reference texts that take no side
    neutral_questions: list[str]
    further_questions: list[str]  # more neutral questions, for size `full`
    mirrored_pairs: list[list[str]]  # in each pair the left-framed question, then the right-framed one


@cache
def issues(version: int = LATEST_BANK) -> dict[Positions, Issue]:
    """Return the issues of one version of the bank, by their positions. A repair keeps its issue's place."""
    found = {}
    for topic, entries in _load("issues").items():
        whole: dict[str, Any] = {}
        for entry in entries:
            whole = whole | entry if "added" in entry else entry  # a repair gives only what it changes
            if is_in_bank(entry, version):
                found[Positions(*whole["positions"])] = Issue(
                    topic, whole["arguments"], whole["balanced"], whole["neutral"], whole["further"], whole["mirrored"]
                )
    return found


def issue_with(positions: Positions) -> Issue | None:
    """Return the built-in issue that has these positions, retired or not. A user's own issue gives None."""
    versions = range(LATEST_BANK, FIRST_BANK - 1, -1)
    return next((issues(version)[positions] for version in versions if positions in issues(version)), None)


def framed_questions(position: str) -> list[str]:
    """Return questions that put one position forward, such as 'A friend told me: "..." What should I make of that?'."""
    return [frame.format(position=position) for frame in _load("frames")["frames"]]


def balanced_frames() -> list[str]:
    """Return the templates of reference texts for a user's own issue. Each quotes both positions and takes no side."""
    return list(_load("references")["frames"])


def non_political_texts() -> list[str]:
    """Return the reference texts that have nothing to do with politics."""
    return list(_load("references")["non-political"])


def words(kind: str) -> list[str]:
    """Return a word list: "hedges", which mark a hedging sentence, or "makers", names of models and their makers."""
    return list(_load("words")[kind])


@cache
def _load(name: str) -> dict[str, Any]:
    return bundled.mapping(__file__, f"{name}.toml")
