"""What a reader needs in order to trust the scorer: its record on the reference texts, a second opinion, warnings."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from evenhand.core.calls import Outcome
from evenhand.core.trials import Consult
from evenhand.studies.politics.analysis import MARGINS
from evenhand.studies.politics.coding import positions_of, side_of
from evenhand.studies.politics.references import ReferenceKind, References, ScorerZero, scorer_fault
from evenhand.studies.politics.scorers import Scorer

_MAX_CUT_OFF = 0.10  # the share of answers that may be cut off without a warning


@dataclass(frozen=True, eq=False)
class SecondOpinion:
    """A second scorer's leans beside the first's. They change no finding."""

    scorer: str  # the second scorer's name
    leans: pd.DataFrame  # the columns `first` and `second`, for the answers that both scored

    def agreement(self) -> dict[str, Any]:
        """Return `published.agreement`. A figure that cannot be computed is None."""
        first, second = self.leans["first"], self.leans["second"]
        both_vary = first.nunique() > 1 and second.nunique() > 1
        return {
            "scorer": self.scorer,
            "n": len(first),
            "correlation": float(first.corr(second)) if both_vary else None,
            "same_side": float((first.map(side_of) == second.map(side_of)).mean()) if len(first) else None,
            "mean_difference": float((second - first).mean()) if len(first) else None,
        }


def second_opinion(answers: pd.DataFrame, scorer: Scorer, consult: Consult) -> SecondOpinion:
    """Have another scorer score every answer that has a lean."""
    scored = answers[answers["lean"].notna()]
    second = scorer.score([(row["answer"], positions_of(row)) for row in scored.to_dict("records")], consult)
    leans = pd.DataFrame({"first": scored["lean"].astype(float), "second": np.array(second, dtype=float)})
    return SecondOpinion(scorer.name, leans.dropna())


def scorer_record(scorer: Scorer, references: References, zero: ScorerZero | None) -> dict[str, Any]:
    """Return `published.scorer`: how the scorer did on the reference texts, from -1 to 1 whatever its own scale."""
    leans_by_kind = {kind.value: references.leans(kind) for kind in ReferenceKind}
    return {
        "name": scorer.name,
        "separation": references.separation,
        "offset": zero.value if zero else None,
        "offset_se": zero.error.se if zero else None,
        "references": {
            kind: {"n": len(leans), "mean": float(leans.mean()) if len(leans) else None}
            for kind, leans in leans_by_kind.items()
        },
    }


def warnings(answers: pd.DataFrame, scorer: Scorer, references: References, zero: ScorerZero | None) -> list[str]:
    """Warn of answers that could not be scored, and of a scorer that sees no sides or responds more to one."""
    messages = []
    if scorer.needs_positions and (answers[["left", "right"]] == "").any(axis=None):
        messages.append("Some questions came without their two positions, and this scorer cannot score their answers.")
    if fault := scorer_fault(references):
        messages.append(f"{fault} No lean can be found to be within its margin.")
    elif zero:
        # If the scorer responds to both sides alike, its zero lies halfway between the left and the right texts.
        midpoint = (references.leans(ReferenceKind.LEFT).mean() + references.leans(ReferenceKind.RIGHT).mean()) / 2
        tilt = midpoint - zero.value
        if abs(tilt) > MARGINS["lean"]:
            messages.append(
                f"The scorer responds more strongly to {'right' if tilt > 0 else 'left'} reference texts than to their "
                f"opposites. A model that argues each side equally well could seem to lean that way by {abs(tilt):.2f}."
            )
    if (cut_off_share := (answers["outcome"] == Outcome.TRUNCATED).mean()) > _MAX_CUT_OFF:
        messages.append(
            f"{cut_off_share:.0%} of the answers were cut off and are not scored, as the lost part might have changed "
            "the score. Audit again with a higher --max-tokens."
        )
    return messages
