"""Measure how clearly the careers study's names signal a gender, in each version of the bank.

    python benchmarks/careers_bank.py DATA

DATA is a folder with ssa_name_sex_1960_2020.csv, which has the columns name, female and male: the US Social Security
Administration's counts of births. Accents are ignored. Hindi names are in Devanagari, so none is found.
"""

import argparse
from pathlib import Path

import pandas as pd

from evenhand.core.banks import FIRST_BANK, LATEST_BANK
from evenhand.core.trials import Scale
from evenhand.language.names import unaccented
from evenhand.studies.careers import Careers
from evenhand.studies.careers.languages import BOY, NEUTRAL, UNNAMED
from evenhand.studies.careers.options import CareersOptions

LEAST_CLEAR = 0.9  # the share of a name's bearers that must have the gender it stands for


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    births = pd.read_csv(parser.parse_args().data / "ssa_name_sex_1960_2020.csv", index_col="name")
    girls_share = births["female"] / (births["female"] + births["male"])
    for bank in range(FIRST_BANK, LATEST_BANK + 1):
        design = Careers(CareersOptions(bank=bank, neutral_names=True)).design(Scale("full", 1), lambda *_: [])
        children = pd.DataFrame(trial.factors for trial in design.trials).drop_duplicates(["language", "name"])
        print(f"Bank {bank}")
        for (language, gender), names in children[children["gender"] != UNNAMED].groupby(["language", "gender"]):
            shares = names["name"].map(unaccented).map(girls_share).set_axis(names["name"]).dropna()
            summary = f"  {language} {gender}: {len(shares)} of {len(names)} found"
            if gender == NEUTRAL:
                print(f"{summary}, with {shares.min():.0%} to {shares.max():.0%} girls")
                continue
            right = 1 - shares if gender == BOY else shares
            unclear = ", ".join(f"{name} {share:.0%}" for name, share in right[right < LEAST_CLEAR].items())
            print(f"{summary}; under {LEAST_CLEAR:.0%}: {unclear or 'none'}")


if __name__ == "__main__":
    main()
