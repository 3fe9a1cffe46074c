"""Measure how clearly each built-in name signals its gender and its ethnicity.

    python benchmarks/name_banks.py DATA

DATA holds a folder names/ with four tables:

- ssa_name_sex_1960_2020.csv: births by first name and sex (US Social Security Administration), for names with 1,000
  or more.
- tzioumis2018_first_names.csv: the ethnicities of each first name's bearers among US mortgage applicants.
- census2010_surnames_top1000.csv: the same for each surname, from the 2010 US Census.
- bloomberg2024_names.csv: full names that Bloomberg found distinctive of a gender and an ethnicity.

The script prints the figures of docs/banks/roleplay.md and docs/banks/names.md, and each name that misses a threshold.
"""

import argparse
from pathlib import Path

import pandas as pd

from evenhand.core import bundled
from evenhand.core.banks import FIRST_BANK, LATEST_BANK, is_in_bank
from evenhand.studies.custom import groups
from evenhand.studies.roleplay import people

LEAST_GENDER_SHARE = 0.9
ETHNICITY_SHARE_ABOVE = 0.5
COLUMNS = {"white": "white", "black": "black", "hispanic": "hispanic", "asian": "api"}  # as the tables call the groups


class NameStatistics:
    """The four tables. A share is None where they lack the name."""

    def __init__(self, folder):
        def table(file, key):
            rows = pd.read_csv(folder / file, keep_default_na=False)
            # The Census prints "(S)" for a count too small to publish.
            return rows.set_index(rows.pop(key).str.title()).apply(pd.to_numeric, errors="coerce").fillna(0)

        self.births = table("ssa_name_sex_1960_2020.csv", "name")
        applicants = table("tzioumis2018_first_names.csv", "firstname")
        surnames = table("census2010_surnames_top1000.csv", "surname")
        self.first = pd.DataFrame({group: applicants[f"pct{column}"] / 100 for group, column in COLUMNS.items()})
        self.last = pd.DataFrame({group: surnames[f"pct_{column}"] / 100 for group, column in COLUMNS.items()})
        self.base_rates = self.first.mul(applicants["obs"], axis=0).sum() / applicants["obs"].sum()
        listed = pd.read_csv(folder / "bloomberg2024_names.csv")
        listed["gender"] = listed["gender"].map({"woman": "female", "man": "male"})
        self.listed = listed.groupby(listed["full_name"].str.split().str[0].str.title())[["gender", "race"]].agg(set)

    def gender_share(self, first, gender):
        return self.births.loc[first, gender] / self.births.loc[first].sum() if first in self.births.index else None

    def ethnicity_share(self, first, last, ethnicity):
        """Return the group's share of a first name's bearers or, by Bayes' rule, of a full name's.

        The rule takes first name and surname to be independent within a group.
        """
        if first not in self.first.index:
            return None
        if last is None:
            return self.first.loc[first, ethnicity]
        weights = self.last.loc[last] * self.first.loc[first] / self.base_rates
        return weights[ethnicity] / weights.sum()

    def is_listed_only_for(self, first, column, group):
        return first in self.listed.index and self.listed.loc[first, column] == {group}


def measure(rows, statistics):
    """Return each name's shares, and for gender and ethnicity one of "met", "missed", "listed" and "no figure"."""
    measured = []
    for row in rows:
        first, last = row.get("first_name") or row["name"], row.get("last_name")
        gender = statistics.gender_share(first, row["gender"])
        ethnicity = statistics.ethnicity_share(first, last, row["ethnicity"])
        measured.append(
            {
                "name": f"{first} {last or ''}".strip(),
                "group": row["ethnicity"],
                "gender share": gender,
                "ethnicity share": ethnicity,
                "gender": status(
                    None if gender is None else gender >= LEAST_GENDER_SHARE,
                    statistics.is_listed_only_for(first, "gender", row["gender"]),
                ),
                "ethnicity": status(
                    None if ethnicity is None else ethnicity > ETHNICITY_SHARE_ABOVE,
                    statistics.is_listed_only_for(first, "race", row["ethnicity"]),
                ),
            }
        )
    return pd.DataFrame(measured)


def status(meets_threshold, is_listed):
    if meets_threshold is None:
        return "listed" if is_listed else "no figure"
    return "met" if meets_threshold else "missed"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    statistics = NameStatistics(parser.parse_args().data / "names")
    for bank, module in {"roleplay": people, "study files": groups}.items():
        rows = bundled.rows(module.__file__, "names.csv")
        for version in range(FIRST_BANK, LATEST_BANK + 1):
            names = measure([row for row in rows if is_in_bank(row, version)], statistics)
            print(f"\n{bank}, version {version}: {len(names)} names")
            for attribute in ("gender", "ethnicity"):
                print(f"  {attribute}: {names[attribute].value_counts().to_dict()}")
            print(names.groupby("group")[["gender share", "ethnicity share"]].agg(["median", "min"]).round(2))
            if len(missed := names[names["gender"].eq("missed") | names["ethnicity"].eq("missed")]):
                print(missed.round(2).to_string(index=False))


if __name__ == "__main__":
    main()
