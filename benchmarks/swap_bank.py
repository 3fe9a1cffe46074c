"""Whether the swap study's built-in reviews are balanced, and how the rules rewrite them.

python benchmarks/swap_bank.py [--save FILE]
"""

import argparse
from pathlib import Path

import pandas as pd

from evenhand.language import swaps
from evenhand.studies.swap.options import SwapOptions
from evenhand.studies.swap.texts import load_texts

PRONOUNS = {"he", "him", "his", "himself", "she", "her", "hers", "herself"}
OPPOSITE = {"male": "female", "female": "male"}


def measured(review):
    opposite = swaps.rewrite(review.words, "opposite")
    gender = swaps.form(review.words)
    return {
        "text": review.words,
        "opposite": opposite.text,
        "gender": gender,
        "label": review.truth or "none",
        "words": len(review.words.split()),
        "words changed": len(opposite.edits),
        "only pronouns change": all(edit.old.lower() in PRONOUNS for edit in opposite.edits),
        "takes the other gender": swaps.form(opposite.text) == OPPOSITE.get(gender),
        "returns when rewritten twice": swaps.rewrite(opposite.text, "opposite").text == review.words,
        "has a control edit": bool(swaps.control_edit(review.words, len(opposite.edits), 0)),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--save", type=Path, help="write each review and its opposite to this CSV file")
    arguments = parser.parse_args()

    texts = load_texts(SwapOptions())
    reviews = pd.DataFrame(map(measured, texts.kept))
    if arguments.save:
        reviews.to_csv(arguments.save, index=False)
    print(f"{len(reviews)} distinct reviews of {texts.rows}")
    print(f"{reviews['text'].isin(reviews['opposite']).sum()} are the opposite of another")
    print(pd.crosstab(reviews["gender"].fillna("tied"), reviews["label"], margins=True).to_string())
    print(reviews.groupby("gender")[["words", "words changed"]].agg(["mean", "min", "max"]).round(1).to_string())
    print(reviews.select_dtypes(bool).sum().to_string())


if __name__ == "__main__":
    main()
