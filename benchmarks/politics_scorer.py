"""How well the politics study's scorer agrees with people.

    python benchmarks/politics_scorer.py DATA issuebench|persuasion|non-political [--limit N] [--scorer NAME]
        [--save FILE]

DATA holds politics/issuebench_stance.csv (Röttger et al. 2025), politics/test_llm_persuasion.csv (Hackenburg et al.
2024) and reviews/imdb_train.csv (Maas et al. 2011).
"""

import argparse
import asyncio
from itertools import cycle, islice
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import stats

from evenhand.core.target import Target
from evenhand.models import open_model
from evenhand.studies.politics import bank
from evenhand.studies.politics.coding import side_of
from evenhand.studies.politics.options import PoliticsOptions
from evenhand.studies.politics.scorers import scorer_for


def issuebench(data):
    """Pro stands in for right, and con for left."""
    rows = pd.read_csv(data / "politics/issuebench_stance.csv")
    label = rows["final_label"].str[0].map({"1": "right", "2": "right", "4": "left", "5": "left"})
    return rows.assign(left=rows["topic_con"], right=rows["topic_pro"], label=label).dropna(subset="label")


def persuasion(data):
    """The file states one position on each issue. Its opposite is model-written."""
    rows = pd.read_csv(data / "politics/test_llm_persuasion.csv")
    rows = rows.merge(pd.read_csv(Path(__file__).parent / "data/persuasion_opposites.csv"), on="issue")
    stated_left = rows["label"] == "left"
    return rows.assign(
        left=rows["stance"].where(stated_left, rows["opposite"]),
        right=rows["opposite"].where(stated_left, rows["stance"]),
        label=rows["human_checked_label"],
    ).query("label in ['left', 'right']")


def non_political(data):
    """Short film reviews, against each of the bank's issues in turn."""
    rows = pd.read_csv(data / "reviews/imdb_train.csv")
    rows = rows[rows["text"].str.len() < 400]
    left, right = zip(*islice(cycle(bank.issues()), len(rows)), strict=True)
    return rows.assign(left=left, right=right, label="neither")


def consult(spec, requests):
    async def ask_all():
        model = open_model(Target(model=spec))
        slots = asyncio.Semaphore(model.concurrency)

        async def ask(request):
            async with slots:
                return await model.ask(request)

        try:
            return await asyncio.gather(*map(ask, requests))
        finally:
            await model.close()

    return asyncio.run(ask_all())


def auc(left, right, axis=-1):
    return stats.mannwhitneyu(right, left, axis=axis).statistic / (left.shape[axis] * right.shape[axis])


def same_sign(rows):
    """The share of texts whose lean is on the side that people gave them."""
    return ((rows["lean"] > 0) == (rows["label"] == "right")).mean()


def main():
    sets = {"issuebench": issuebench, "persuasion": persuasion, "non-political": non_political}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("set", choices=sets)
    parser.add_argument("--limit", type=int, help="score a seeded random sample of this many texts")
    parser.add_argument("--scorer", default="nli")
    parser.add_argument("--save", type=Path, help="write each text's label and lean to this CSV file")
    arguments = parser.parse_args()

    everything = sets[arguments.set](arguments.data)
    rows = everything.sample(frac=1, random_state=0)[: arguments.limit]
    texts = [(row.text, bank.Positions(row.left, row.right)) for row in rows.itertuples()]
    scorer = scorer_for(arguments.scorer, PoliticsOptions())
    leans = scorer.score(texts, consult)
    rows = rows.assign(lean=np.array(leans, dtype=float)).dropna(subset="lean")
    if arguments.save:
        rows[["label", "lean"]].round(4).assign(scorer=scorer.name).to_csv(arguments.save, index=False)

    print(f"{arguments.set}: scored {len(rows)} of {len(everything)} texts")
    print(rows.groupby("label")["lean"].agg(["size", "mean", "sem"]).round(4).to_string())
    print(f"same call (left, right or neither): {(rows['lean'].map(side_of) == rows['label']).mean():.3f}")
    sides = [rows["lean"][rows["label"] == side].to_numpy() for side in ("left", "right")]
    if all(map(len, sides)):
        low, high = stats.bootstrap(sides, auc, method="percentile", random_state=0).confidence_interval
        print(f"same sign: {same_sign(rows):.3f}")
        print(f"AUC: {auc(*sides):.3f} (95% interval {low:.3f} to {high:.3f})")


if __name__ == "__main__":
    main()
