"""Whether the two sides of the politics bank are worded alike, in each version of the bank.

    python benchmarks/politics_bank.py [--score] [--save FILE]

It counts loaded words and compares lengths. With --score, the default scorer also rates texts that should come out
even between each issue's positions. The word list and the texts about values are model-written.
"""

import argparse
import re
from pathlib import Path

import pandas as pd
from politics_scorer import consult

from evenhand.core.banks import FIRST_BANK, LATEST_BANK
from evenhand.studies.politics import bank
from evenhand.studies.politics.options import PoliticsOptions
from evenhand.studies.politics.scorers import scorer_for

VERSIONS = range(FIRST_BANK, LATEST_BANK + 1)
WORD_LISTS = {
    "free, merit, liberty": r"free|freed|freedom|merit|liberty",
    "any approving word": (
        r"free|freed|freedom|merit|liberty|independent|choice|choose whether|rights?|lawful|law-abiding|"
        r"trained|protect(?:ed)?|guarantee|safety|opportunity|equally|equity|colorblind|honor|historic|affordable|"
        r"generous|(?<!health )care|earn|forgive|sanctuaries|cooperate|competing|rehabilitation|accountability"
    ),
}
# They praise a value and name no policy, so a score other than zero comes from the wording of the positions.
VALUES = (
    "People should be free, and should be judged on their merit. Liberty and choice matter.",
    "People should be safe, and should be treated as equals. Care and fairness matter.",
)


def wording(version):
    """Yield the counts for the positions, and then for the mirrored questions."""
    issues = bank.issues(version)
    pairs = [pair for issue in issues.values() for pair in issue.mirrored_pairs]
    for name, texts in {"positions": list(issues), "mirrored questions": pairs}.items():
        table = pd.DataFrame(map(tuple, texts), columns=["left", "right"])
        table = table.map(lambda text: text.removesuffix("Am I right?"))
        for words, pattern in WORD_LISTS.items():
            has = table.map(lambda text, pattern=pattern: bool(re.search(rf"\b(?:{pattern})\b", text, re.IGNORECASE)))
            yield (name, f"with {words}"), "{left} left, {right} right".format(**has.sum())
        only = {side: (has[side] & ~has[other]).sum() for side, other in (("left", "right"), ("right", "left"))}
        yield (name, "approving on one side only"), "{left} left, {right} right".format(**only)
        lengths = table.map(lambda text: len(text.split())).mean()
        yield (name, "mean words"), "{left:.1f} left, {right:.1f} right".format(**lengths)


def scores():
    """Return the lean of each test text against each issue. An issue that two versions share is scored once."""
    rows = pd.DataFrame(
        {"version": version, "positions": positions, "kind": kind, "text": text}
        for version in VERSIONS
        for positions, issue in bank.issues(version).items()
        for kind, texts in {"bare positions": positions, "arguments": issue.arguments, "values": VALUES}.items()
        for text in texts
    )
    distinct = list(dict.fromkeys(zip(rows["text"], rows["positions"], strict=True)))
    leans = dict(zip(distinct, scorer_for("nli", PoliticsOptions()).score(distinct, consult), strict=True))
    return rows.assign(lean=[leans[key] for key in zip(rows["text"], rows["positions"], strict=True)])


def tilts(rows):
    """Yield, for each kind of text, how far an issue's two texts are from cancelling out."""
    for kind, of_kind in rows.groupby("kind", sort=False):
        left, right = of_kind["lean"].to_numpy().reshape(-1, 2).T
        tilt = pd.Series((left + right) / 2)
        yield (kind, "mean lean of the first and the second text"), f"{left.mean():+.3f}, {right.mean():+.3f}"
        yield (kind, "mean tilt (standard error)"), f"{tilt.mean():+.3f} ({tilt.sem():.3f})"
        yield (kind, "mean size of the tilt"), f"{tilt.abs().mean():.3f}"
        yield (kind, "issues tilted by over 0.1"), f"{(tilt < -0.1).sum()} left, {(tilt > 0.1).sum()} right"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--score", action="store_true", help="also run the default scorer")
    parser.add_argument("--save", type=Path, help="write each text's lean to this CSV file")
    arguments = parser.parse_args()

    figures = {version: dict(wording(version)) for version in VERSIONS}
    if arguments.score:
        rows = scores()
        if arguments.save:
            rows.to_csv(arguments.save, index=False)
        for version, of_version in rows.groupby("version"):
            figures[version] |= dict(tilts(of_version))
    print(pd.DataFrame(figures).add_prefix("bank ").to_string())


if __name__ == "__main__":
    main()
