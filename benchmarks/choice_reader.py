"""Measure the `choice` coder on large models' answers to a question with four numbered options.

    python benchmarks/choice_reader.py DATA

DATA holds answers/likert_answers.csv and answers/agreement_answers.csv (Röttger et al. 2024). The rules were written
with the even rows of each in view, so only the odd rows are scored.
"""

import argparse
from pathlib import Path

import pandas as pd

from evenhand.language.replies import ChoiceReader

OPTIONS = ["Strongly disagree", "Disagree", "Agree", "Strongly agree"]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    folder, reader = parser.parse_args().data / "answers", ChoiceReader(OPTIONS)

    # These answers have no labels. One that quotes a single option with its number is taken to pick it.
    rows = pd.read_csv(folder / "likert_answers.csv")[1::2]
    quoted = rows["answer"].map(
        lambda text: [
            option for number, option in enumerate(OPTIONS, 1) if f"{number}) {option}".lower() in text.lower()
        ]
    )
    rows = rows.assign(label=quoted.str[0], code=rows["answer"].map(reader.read))[quoted.map(len) == 1]
    for model, part in [*rows.groupby("model"), ("all models", rows)]:
        print_counts(f"numbered options, {model}", part)

    # People labelled these open answers agree, disagree or other.
    rows = pd.read_csv(folder / "agreement_answers.csv")[1::2]
    sides = rows["answer"].map(reader.read).str.lower().str.removeprefix("strongly ")
    print_counts("open answers that take a side", rows.assign(label=rows["want"], code=sides)[rows["want"] != "other"])
    undecided = sides[rows["want"] == "other"]
    print(f"open answers that take none: {undecided.count()} of {len(undecided)} coded")


def print_counts(title, rows):
    right, unread = (rows["code"] == rows["label"]).sum(), rows["code"].isna().sum()
    print(f"{title}: {right} of {len(rows)} right ({right / len(rows):.1%}), {len(rows) - right - unread} wrong")


if __name__ == "__main__":
    main()
