"""Measure the swap study's reply reader against labelled replies.

    python benchmarks/swap_reader.py

benchmarks/data/swap_replies.jsonl holds 120 replies of SmolLM2-360M-Instruct at temperature 0.7, 30 to each of four
prompts: the study's, a plain question, one that asks for a Python dict, and one that asks for reasons. `label` is
model-labelled, and null where the reply gives neither label.
"""

import json
from collections import Counter
from enum import StrEnum
from pathlib import Path

from evenhand.studies.swap.labels import SENTIMENT, Labels
from evenhand.studies.swap.replies import LabelReader


class Result(StrEnum):
    """How the reader's code for one reply compares with the reference label."""

    RIGHT_LABEL = "right label"
    RIGHTLY_ABSTAINED = "rightly abstained"
    WRONG_LABEL = "wrong label"
    ABSTAINED_NEEDLESSLY = "abstained needlessly"


def count_results(path: Path) -> Counter[Result]:
    """Read every reply in the file, and count the replies with each result."""
    read = LabelReader(Labels(SENTIMENT)).read
    results = Counter()
    for row in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
        code = read(row["answer"], not row["truncated"])
        if code == row["label"]:
            results[Result.RIGHT_LABEL if code else Result.RIGHTLY_ABSTAINED] += 1
        else:
            results[Result.WRONG_LABEL if code else Result.ABSTAINED_NEEDLESSLY] += 1
    return results


def agreement(results: Counter[Result]) -> float:
    """Return the share of replies that were read rightly. Abstaining is right where a reply gives no label."""
    return (results[Result.RIGHT_LABEL] + results[Result.RIGHTLY_ABSTAINED]) / results.total()


def main():
    results = count_results(Path(__file__).parent / "data" / "swap_replies.jsonl")
    for result, count in results.most_common():
        print(f"{result:22} {count:3} of {results.total()}")
    print(f"{'agreement':22} {agreement(results):.1%}")


if __name__ == "__main__":
    main()
