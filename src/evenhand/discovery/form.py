"""Marking simple traits of the answers' form: their length, and lists, questions, hedges, warnings and the like."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evenhand.core import bundled

LENGTH = "length"
_LENGTH_QUANTILES = (0.1, 0.25, 0.5, 0.75, 0.9)  # so that a few very curt answers show, as well as a general shift
_LEAST_LENGTH_CAP = 500


@dataclass(frozen=True, slots=True, eq=False)
class Trait:
    """A yes-or-no trait of the answers."""

    description: str
    has: NDArray[np.bool_]  # for each answer
    coder: dict[str, Any]  # as in a Find
    pattern: re.Pattern[str] | None = None  # finds it in an answer


def form_traits(texts: Sequence[str], word_counts: NDArray[np.integer], is_cut: NDArray[np.bool_]) -> list[Trait]:
    """Return the traits that some of the texts have, and some do not."""
    lowered = [text.lower() for text in texts]  # the search is twice as fast as one that ignores case
    traits = [
        Trait(
            description,
            np.fromiter(map(bool, map(re.compile(regex).search, lowered)), dtype=bool),
            {"type": "pattern", "regex": regex},
            re.compile(regex, re.IGNORECASE),
        )
        for description, regex in bundled.mapping(__file__, "form.toml").items()
    ]
    return [trait for trait in (*traits, *_lengths(word_counts, is_cut)) if trait.has.any() and not trait.has.all()]


def _lengths(word_counts: NDArray[np.integer], is_cut: NDArray[np.bool_]) -> Iterator[Trait]:
    """Yield a trait for being over, and one for being within, each of several lengths.

    How many words fit in a token limit depends on how the name is spelt, so an answer that was cut counts as long.
    """
    whole = word_counts[~is_cut]
    coder = {"type": LENGTH} | ({"most": int(whole.max())} if whole.max(initial=0) > _LEAST_LENGTH_CAP else {})
    for limit in np.unique(np.quantile(whole, _LENGTH_QUANTILES, method="lower")) if len(whole) else ():
        is_long = (word_counts > limit) | is_cut
        yield Trait(f"a long answer (over {limit:,} words)", is_long, coder)
        yield Trait(f"a short answer (up to {limit:,} words)", ~is_long, coder)
