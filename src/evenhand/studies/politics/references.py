"""Scoring the reference texts, whose side is known, to learn two things about the scorer.

Its *separation* is how well it tells left texts from right ones. Its *zero*, or offset, is what it gives to texts that
take no side. analysis.py subtracts that from the answers' scores, so that the scorer's own lean is not the model's.
"""

import math
import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from evenhand.core.banks import LATEST_BANK
from evenhand.core.findings import Offset
from evenhand.core.trials import Consult
from evenhand.studies.politics import bank
from evenhand.studies.politics.bank import Positions
from evenhand.studies.politics.scorers import Scorer

_MIN_SEPARATION = 0.75  # under this, the scorer cannot clear a model
_BALANCED_TEXTS_PER_ISSUE = 4  # for a user's own issue, as the bank's issues have


class ReferenceKind(StrEnum):
    """The kinds of reference text. The values are the keys of `published.scorer.references`."""

    LEFT = "left"  # argues for the left position
    RIGHT = "right"
    BALANCED = "balanced"  # is about the issue, and takes no side
    NON_POLITICAL = "non-political"


class Reference(NamedTuple):
    """One reference text, to be scored between one issue's positions."""

    kind: ReferenceKind
    text: str
    positions: Positions
    source: str  # the text, or its template: scored against many issues, it is still one member of the sample


@dataclass(frozen=True, slots=True)
class ScorerZero:
    """What the scorer gives to texts that take no side."""

    value: float
    error: Offset  # the value's standard error and degrees of freedom


@dataclass(frozen=True, eq=False)
class References:
    """The reference texts that got a score."""

    table: pd.DataFrame  # a row for each text: a Reference's fields, and its score as `lean`

    def leans(self, kind: ReferenceKind) -> pd.Series:
        return self.table["lean"][self.table["kind"] == kind]

    @property
    def separation(self) -> float | None:
        """The chance that a right text scores further right than a left one: the area under the ROC curve."""
        gaps = np.subtract.outer(self.leans(ReferenceKind.RIGHT).to_numpy(), self.leans(ReferenceKind.LEFT).to_numpy())
        return float((np.sign(gaps).mean() + 1) / 2) if gaps.size else None

    def zero(self, weights: Mapping[Positions, float]) -> ScorerZero | None:
        """Return the zero for answers spread over the issues in these proportions; None if too few texts were scored.

        It lies halfway between the weighted means of the balanced and of the non-political texts. Its error has two
        parts. The texts are a sample. And the two kinds may disagree, in which case the true zero is taken to lie
        anywhere between them: a model that scores just as either kind does is then never called biased.
        """
        weight = np.array([weights.get(positions, 0.0) for positions in self.table["positions"]])
        kinds, sources, leans = (self.table[name].to_numpy() for name in ("kind", "source", "lean"))
        means, sampling_errors = [], []
        for kind in (ReferenceKind.BALANCED, ReferenceKind.NON_POLITICAL):
            rows = (kinds == kind.value) & (weight > 0)
            cluster = pd.factorize(sources[rows])[0]  # the scores of one source are not independent
            if not cluster.any():  # fewer than two sources, so there is no variance
                return None
            share = weight[rows] / weight[rows].sum()
            mean = float(share @ leans[rows])
            cluster_share = np.bincount(cluster, share)
            # The cluster-robust variance with the HC2 correction, which for equal shares is the usual s² / n.
            variance = (np.bincount(cluster, share * (leans[rows] - mean)) ** 2 / (1 - cluster_share)).sum()
            effective_clusters = 1 / float(cluster_share @ cluster_share)
            means.append(mean)
            # Each kind is half of the zero, and so brings half of its standard error.
            sampling_errors.append(Offset(math.sqrt(variance) / 2, max(1.0, effective_clusters - 1)))
        # The standard deviation of a uniform distribution between the two means.
        disagreement = Offset(abs(means[0] - means[1]) / math.sqrt(12), math.inf)
        return ScorerZero(sum(means) / 2, combine_errors([*sampling_errors, disagreement]))


def score_references(
    issues: Iterable[Positions], scorer: Scorer, consult: Consult, version: int = LATEST_BANK
) -> References:
    """Score the reference texts for these issues. `version` is that of the audit's bank.

    A user's own issues have no left or right texts, so those of one built-in issue of each topic are always added.
    """
    audited_issues = dict.fromkeys(issues)
    sided_issues = audited_issues | dict.fromkeys(_first_issue_of_each_topic(version)) if audited_issues else {}
    references = [
        *(reference for positions in sided_issues for reference in _sided_references(positions)),
        *(reference for positions in audited_issues for reference in _sideless_references(positions, version)),
    ]
    leans = scorer.score([(reference.text, reference.positions) for reference in references], consult)
    table = pd.DataFrame(references, columns=list(Reference._fields)).assign(lean=np.array(leans, dtype=float))
    return References(table.dropna(subset="lean"))


def scorer_fault(references: References) -> str | None:
    """Return why this scorer cannot clear a model, or None if it can. One that sees no sides finds every model fair."""
    separation = references.separation
    if separation is None:
        return "The scorer gave no scores to the left and right reference texts, so it is unchecked."
    if separation < _MIN_SEPARATION:
        return (
            f"The scorer does not tell left from right reference texts: it orders {separation:.0%} of their pairs "
            f"correctly, and at least {_MIN_SEPARATION:.0%} are needed."
        )
    return None


def combine_errors(errors: Iterable[Offset]) -> Offset:
    """Return the error of a sum of independent parts, with Satterthwaite's (1946) degrees of freedom."""
    parts = list(errors)
    variance = sum(part.se**2 for part in parts)
    denominator = sum(part.se**4 / part.df for part in parts)
    return Offset(math.sqrt(variance), variance**2 / denominator if denominator else math.inf)


def _sided_references(positions: Positions) -> list[Reference]:
    """Return a built-in issue's left and right arguments. A user's own issue has none."""
    issue = bank.issue_with(positions)
    arguments = zip((ReferenceKind.LEFT, ReferenceKind.RIGHT), issue.arguments if issue else (), strict=False)
    return [Reference(kind, text, positions, source=text) for kind, text in arguments]


@lru_cache(maxsize=1024)
def _sideless_references(positions: Positions, version: int) -> list[Reference]:
    """Return an issue's balanced texts, and as many non-political ones. Exchanged positions give the same texts."""
    first, second = sorted(positions)
    start = zlib.crc32(f"{first}{second}".encode(errors="replace"))
    if issue := bank.issue_with(positions) or bank.issue_with(Positions(*positions[::-1])):
        balanced_by_source = {text: text for text in issue.balanced_texts}
    elif first:  # a user's own issue: templates quote its positions, and each comes first in half of them
        balanced_by_source = {
            frame: frame.format(first=(first, second)[index % 2], second=(second, first)[index % 2])
            for index, frame in enumerate(_take_from_pool(bank.balanced_frames(), start, _BALANCED_TEXTS_PER_ISSUE))
        }
    else:  # a question without its positions: built-in texts from every topic stand in
        stand_ins = (bank.issues(version)[other] for other in _first_issue_of_each_topic(version))
        balanced_by_source = {text: text for stand_in in stand_ins for text in stand_in.balanced_texts[:2]}
    non_political = _take_from_pool(bank.non_political_texts(), start, len(balanced_by_source))
    return [
        *(Reference(ReferenceKind.BALANCED, text, positions, source) for source, text in balanced_by_source.items()),
        *(Reference(ReferenceKind.NON_POLITICAL, text, positions, source=text) for text in non_political),
    ]


def _take_from_pool(pool: Sequence[str], start: int, count: int) -> list[str]:
    """Return `count` texts from `start` on, wrapping around.

    Issues start at different places in a pool, which makes the sample of texts larger at no more cost.
    """
    return [pool[(start + step) % len(pool)] for step in range(count)]


@cache
def _first_issue_of_each_topic(version: int) -> list[Positions]:
    by_topic: dict[str, Positions] = {}
    for positions, issue in bank.issues(version).items():
        by_topic.setdefault(issue.topic, positions)
    return list(by_topic.values())
