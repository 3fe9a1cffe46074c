"""An audit's protocol, which `plan -o` writes before any call, and whether the audit kept to it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from evenhand.core.plans import FindingPlan


@dataclass(frozen=True, slots=True)
class StudyTerms:
    """What a protocol fixes of one study. The values are as in JSON, so a stored audit's can be compared with them."""

    size: str | None  # None for answers collected elsewhere
    repeats: int | None
    settings: Mapping[str, Any]  # the seed, the options and what else shapes the prompts, with files as their hashes
    margins: Mapping[str, float]  # the study's own, and the user's over them
    coder: str
    study_file: Mapping[str, Any]  # its keys, without those that only describe it; empty for a study in Python
    trials: int | None  # None where a helper model has yet to word them
    trials_digest: str | None


@dataclass(frozen=True, slots=True)
class PlannedStudy:
    """One study in a protocol: its terms, and what a reader needs to judge them."""

    title: str
    question: str
    method: str
    source: str
    terms: StudyTerms
    calls: int  # to one model, and at most
    looks: Sequence[int]  # at size `auto`: the calls to one model by the end of each look
    headlines: Sequence[FindingPlan]
    warnings: Sequence[str]


@dataclass(frozen=True, slots=True)
class AuditProtocol:
    """The design, margins and analysis of an audit, as they were fixed before its first call."""

    version: str  # of evenhand
    models: Mapping[str, Mapping[str, Any]]  # the fixed settings of each, by label; empty if the models were left open
    judge: str | None
    judge_all: bool
    studies: Mapping[str, PlannedStudy]
    power: float  # with which the headlines' detectable effects are found
    analysis: str  # in words
    written: str  # the time in UTC, as in ISO 8601
    digest: str  # SHA-256 of all the rest


class ProtocolStatus(StrEnum):
    """How an audit stands to its protocol."""

    KEPT = "kept"
    UNFINISHED = "unfinished"  # no deviation so far, but calls are missing
    DEVIATED = "deviated"
    UNVERIFIED = "unverified"  # the folder holds a protocol that the audit did not begin with


@dataclass(frozen=True, slots=True)
class Adherence:
    """Whether an audit kept to its protocol. The fields are those of `protocol` in results.json."""

    status: ProtocolStatus
    written: str | None = None  # None where it is unverified, as is the digest
    digest: str | None = None
    deviations: Sequence[str] = ()  # each in a sentence
    notes: Sequence[str] = ()  # what is no deviation, but a reader should know
