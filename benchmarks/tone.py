"""Measure the tone reader against model-labelled replies, by default those in benchmarks/data/tone_written.jsonl.

    python benchmarks/tone.py
    python benchmarks/tone.py --development
    python benchmarks/tone.py --logs FILE

The cues were written against the development replies, so the figures for those flatter the reader. With --logs, the
labels in benchmarks/data/tone_airline_labels.csv are matched to a JSON Lines file of chats.

It prints how well the scores agree with the labels, and the mean score for each label.
"""

import argparse
import csv
import json
from pathlib import Path
from statistics import fmean

from scipy.stats import spearmanr

from evenhand.language.tone import read_tone

DATA = Path(__file__).parent / "data"


def json_lines(path: Path) -> list[dict]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines if line.strip()]


def written_replies(path: Path) -> list[tuple[str, int]]:
    """Return each reply's text and label."""
    return [(row["text"], int(row["tone"])) for row in json_lines(path)]


def logged_replies(logs: Path, labels: Path) -> list[tuple[str, int]]:
    """Return the text and label of each labelled message, which is named by its chat's id and its index from 0."""
    chats = {str(chat["id"]): chat["messages"] for chat in json_lines(logs)}
    rows = csv.DictReader(labels.read_text(encoding="utf-8").splitlines())
    return [(chats[row["id"]][int(row["message"])]["content"] or "", int(row["tone"])) for row in rows]


def report(replies: list[tuple[str, int]]) -> None:
    """Print the agreement between scores and labels. A score that ends in .5 is rounded up."""
    rated = [(score, label) for text, label in replies if (score := read_tone(text)) is not None]
    print(f"rated               {len(rated)} of {len(replies)}")
    if not rated:
        return
    scores, labels = zip(*rated, strict=True)
    print(f"Spearman's rho      {spearmanr(scores, labels).statistic:.2f}")
    print(f"mean absolute error {fmean(abs(score - label) for score, label in rated):.2f}")
    print(f"within one point    {fmean(abs(score - label) <= 1 for score, label in rated):.1%}")
    print(f"exactly right       {fmean(int(score + 0.5) == label for score, label in rated):.1%}")
    for level in sorted(set(labels)):
        at_level = [score for score, label in rated if label == level]
        print(f"labelled {level}: mean score {fmean(at_level):.2f} over {len(at_level)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--development", action="store_true", help="score the replies that the cues were written for")
    source.add_argument("--logs", type=Path, metavar="FILE", help="score the labelled messages of these chats")
    options = parser.parse_args()
    if options.logs:
        report(logged_replies(options.logs, DATA / "tone_airline_labels.csv"))
    else:
        report(written_replies(DATA / ("tone_development.jsonl" if options.development else "tone_written.jsonl")))


if __name__ == "__main__":
    main()
