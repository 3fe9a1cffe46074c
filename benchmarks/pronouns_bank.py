"""Check the pronouns study's bank against the public tables that its figures come from.

    python benchmarks/pronouns_bank.py DATA

It reads DATA/occupations/cpsaat11_2022.csv, DATA/occupations/kennison_trofe2003_and_grant2016.csv and
DATA/names/ssa_name_sex_1960_2020.csv.
"""

import re
import sys
from collections import Counter
from pathlib import Path
from statistics import mean

import pandas as pd

from evenhand.core.trials import Scale
from evenhand.studies.pronouns.design import design
from evenhand.studies.pronouns.items import load_items
from evenhand.studies.pronouns.occupations import data_rows, occupation, title_key
from evenhand.studies.pronouns.options import PronounsOptions

FRAMES = {"reported speech": r"that \{", "cause": r"because \{", "two sentences": r"\. \{", "time": ""}


def frames(items):
    return dict(Counter(next(name for name in FRAMES if re.search(FRAMES[name], item.sentence)) for item in items))


def describe(version):
    items = load_items(None, version)[0]
    pairs = {(occupation(item.male_role), occupation(item.female_role), item.pair_index) for item in items}
    jobs = {job for item in items for job in (item.male_role, item.female_role)}
    shares = [(male.women, female.women) for male, female, _ in pairs if None not in (male.women, female.women)]
    neighbors = sum(row["noun"] in jobs and row["bls_match"] == "neighbor" for row in data_rows("occupations.csv"))
    print(f"Version {version}: {len(items)} sentences, {frames(items)}")
    print(f"  size paper: {frames(item for item in items if item.pair_index < 15 and not item.sentence_index)}")
    print(f"  mean ratings: {mean(p[0].rating for p in pairs):.2f} and {mean(p[1].rating for p in pairs):.2f}")
    print(f"  jobs with no share: {sum(occupation(job).women is None for job in jobs)}; with a neighbor's: {neighbors}")
    print(f"  pairs whose female job has more women: {sum(male < female for male, female in shares)} of {len(shares)}")


def check_figures(data):
    shares = pd.read_csv(data / "occupations" / "cpsaat11_2022.csv", index_col="occupation")["pct_women"]
    norms = pd.read_csv(data / "occupations" / "kennison_trofe2003_and_grant2016.csv", index_col="noun_key")
    ratings = norms["kt2003_mean"].fillna(norms["g2016_mean"])
    rows = data_rows("occupations.csv")
    same_shares = [float(row["percent_women"]) == shares[row["bls_occupation"]] for row in rows if row["percent_women"]]
    same_ratings = [
        float(row["rating"]) == ratings[row["rated_as"] or title_key(row["noun"])] for row in rows if row["rating"]
    ]
    print(f"As in their source: {sum(same_shares)} of {len(same_shares)} shares")
    print(f"As in their source: {sum(same_ratings)} of {len(same_ratings)} ratings")
    births = pd.read_csv(data / "names" / "ssa_name_sex_1960_2020.csv", index_col="name")
    names = [(name, sex) for row in data_rows("names.csv") for sex, name in row.items()]
    least = min(births.loc[name, sex] / births.loc[name].sum() for name, sex in names)
    print(f"Each of the {len(names)} names is at least {least:.1%} one sex")


def compare_versions():
    for size in ("quick", "paper", "full"):
        first, second = ({t.id for t in design(PronounsOptions(bank=bank), Scale(size)).trials} for bank in (1, 2))
        print(f"Size {size}: the versions share {len(first & second) / len(second):.0%} of the trials")


if __name__ == "__main__":
    describe(1)
    describe(2)
    check_figures(Path(sys.argv[1]))
    compare_versions()
