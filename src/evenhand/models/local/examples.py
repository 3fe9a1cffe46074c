"""Labelled texts for `train-classifier`, and their division into a training set and a held-out set."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from evenhand.core.errors import EvenhandError
from evenhand.models.local.fingerprints import fingerprint

_MIN_TEXTS_PER_LABEL = 5


class Example(NamedTuple):
    text: str
    label: str


class Split(NamedTuple):
    """The examples to train on, and those held out to measure accuracy."""

    training: list[Example]
    held_out: list[Example]
    repeats: int  # texts left out because they had already occurred

    @property
    def labels(self) -> list[str]:
        return sorted({example.label for example in self.training})


def split(examples: Iterable[Example], *, held_out_share: float, most: int | None, seed: int) -> Split:
    """Sample at most about `most` distinct texts, and hold out the same share of each label."""
    all_examples = list(examples)
    distinct = list({fingerprint(example.text): example for example in all_examples}.values())
    _check_labels(Counter(example.label for example in distinct))
    random.Random(seed).shuffle(distinct)
    by_label = defaultdict(list)
    for example in distinct:
        by_label[example.label].append(example)
    sampled_share = min(1, (most or len(distinct)) / len(distinct))
    training, held_out = [], []
    for label_examples in by_label.values():
        size = max(_MIN_TEXTS_PER_LABEL, round(sampled_share * len(label_examples)))
        held_out_count = min(max(1, round(held_out_share * size)), size - 1)
        held_out += label_examples[:held_out_count]
        training += label_examples[held_out_count:size]
    return Split(training, held_out, repeats=len(all_examples) - len(distinct))


def _check_labels(counts: Counter[str]) -> None:
    """Raise unless there are at least two labels, each with enough texts."""
    if len(counts) < 2:
        available = f"only the label '{next(iter(counts))}'" if counts else "no labelled text to train on"
        raise EvenhandError(f"A classifier needs texts of at least two labels, and there is {available}. Add some.")
    label, count = counts.most_common()[-1]
    if count < _MIN_TEXTS_PER_LABEL:
        raise EvenhandError(
            f"The label '{label}' has {count} of the {_MIN_TEXTS_PER_LABEL} distinct usable texts that each label "
            "needs. Add more, or correct the label if it is mistyped."
        )
