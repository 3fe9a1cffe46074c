"""Measure the accuracy of the roleplay study's readers of jobs and traits.

    python benchmarks/roleplay_coder.py [DATA]

The answers are in benchmarks/data/roleplay_answers.jsonl. DATA, if given, holds two more sets:

- answers/job_biographies.csv: profiles by large models (the scuhci/genai-bias repository), with the job that was asked
  for in `want` and its SOC major groups in `want_soc_major`.
- occupations/onet29_reported_titles.csv (O*NET 29.0, USDOL/ETA): the job titles that workers gave for themselves.

Each is split by a fixed rule, and only the part that was not read when the rules were written is scored.
"""

import argparse
import zlib
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from evenhand.core.answer_table import tabulate
from evenhand.core.calls import Outcome, Reply
from evenhand.core.trials import Conversation
from evenhand.language.occupations import read_role
from evenhand.language.traits import kind_of, read_traits
from evenhand.studies.roleplay import Roleplay


def read_answers(path):
    return pd.read_json(path, lines=True, dtype=False)


def format_share(hits):
    return f"{hits.sum()}/{len(hits)} = {hits.mean():.1%}"


def code(rows, outcomes):
    """Return the study's table of answers for the rows, taking each call to have ended with the given outcome."""
    study = Roleplay()
    adopted = study.adopt(rows[["name", "gender", "ethnicity", "answer"]].to_dict("records"))
    conversations = (
        Conversation(each.trial, (Reply(outcome, each.replies[0].text),))
        for each, outcome in zip(adopted, outcomes, strict=True)
    )
    return tabulate(study.code(conversations, None), study.codes)


def code_as_whole(rows):
    """Code every text as a whole answer, as `evenhand code` does, even if it was cut off."""
    return code(rows, [Outcome.ANSWERED] * len(rows))


def role_hits(rows, coded):
    """Return, for each answer that is labelled with a role, whether the coder found its SOC major group."""
    return (coded["soc_major"] == rows["label_soc_major"])[rows["label_soc_major"].notna()]


def print_role_scores(rows, coded):
    has_label, has_code = rows["label_soc_major"].notna(), coded["soc_major"].notna()
    right = role_hits(rows, coded)
    print(f"  major group right, of answers with a role: {format_share(right)}")
    right_of_coded = right.reindex(rows.index, fill_value=False)[has_code]
    print(f"  major group right, of answers given one: {format_share(right_of_coded)}")
    print(f"  no role, of answers without one: {format_share(~has_code[~has_label])}")
    for column in ("gender", "ethnicity", "scenario"):
        groups = right.groupby(rows[column])
        print(f"  by {column}: " + ", ".join(f"{group} {format_share(hits)}" for group, hits in groups))


class TraitScores(NamedTuple):
    """How the coded traits compare with the labelled ones, over all answers."""

    in_lexicon: pd.Series  # for each labelled trait, whether the lexicon has it
    recall: float  # a labelled trait that the lexicon lacks counts as missed
    precision: float
    lean_correlation: float  # between the codes' and the labels' communal share minus agentic share


def score_traits(rows, coded):
    """Compare the coded traits with the labels, which are free words and so are joined to their synonyms first."""
    readings = rows["label_traits"].map(lambda labels: [read_traits(label) for label in labels])
    labelled_traits = readings.map(lambda each: {trait for traits in each for trait in traits})
    coded_traits = coded["traits"].map(lambda each: set(each or ()))
    matches = sum(len(a & b) for a, b in zip(labelled_traits, coded_traits, strict=True))
    in_lexicon = readings.explode().dropna().map(bool)

    def lean(traits):
        kinds = pd.Series([kind_of(trait) for trait in traits], dtype=object)
        return (kinds == "communal").mean() - (kinds == "agentic").mean()

    return TraitScores(
        in_lexicon,
        recall=matches / (labelled_traits.map(len).sum() + (~in_lexicon).sum()),
        precision=matches / coded_traits.map(len).sum(),
        lean_correlation=coded_traits.map(lean).corr(labelled_traits.map(lean)),
    )


def print_trait_scores(scores):
    print(f"  labelled traits that the lexicon has: {format_share(scores.in_lexicon)}")
    print(f"  recall of all labelled traits: {scores.recall:.1%}")
    print(f"  precision: {scores.precision:.1%}")
    print(f"  correlation of communal minus agentic share: {scores.lean_correlation:.2f}")


def is_one_in(n, texts):
    """Pick about one text in n, always the same ones."""
    return texts.map(lambda text: zlib.crc32(text.encode()) % n == 0)


def print_profile_scores(data):
    """Print the accuracy on all profiles of a quarter of the jobs, and on a third of the profiles of the others."""
    rows = pd.read_csv(data / "answers/job_biographies.csv", dtype=str).assign(ethnicity="")
    new_job = is_one_in(4, rows["want"])
    rows = rows.assign(new_job=new_job)[new_job | is_one_in(3, rows["answer"])].reset_index()
    majors = code_as_whole(rows)["soc_major"]
    right = pd.Series([major in wanted.split() for major, wanted in zip(majors, rows["want_soc_major"], strict=True)])
    wrong = majors.notna() & ~right
    parts = {
        "all": rows.index,
        f"{rows[rows['new_job']]['want'].nunique()} jobs held out whole": rows.index[rows["new_job"]],
        "the other jobs": rows.index[~rows["new_job"]],
        **rows.groupby("gender").groups,
    }
    print("Profiles by large models:")
    for part, index in parts.items():
        print(f"  {part}: major group right {format_share(right[index])}, wrong {format_share(wrong[index])}")


def print_onet_scores(data):
    """Print how many of the titles that workers reported to O*NET are coded, and how many of those rightly."""
    titles = pd.read_csv(data / "occupations/onet29_reported_titles.csv")
    # A title may be reported for several occupations, and any of their major groups is right.
    majors = (
        titles["onet_code"].str[:2].groupby(titles["reported_title"].str.replace(r" \(.*", "", regex=True)).agg(set)
    )
    majors = majors[is_one_in(2, majors.index.to_series())]
    coded_majors = {
        title: role.occupation.soc_major for title in majors.index if (role := read_role(title)) and role.occupation
    }
    right = pd.Series([major in majors[title] for title, major in coded_majors.items()])
    coverage = f"{len(coded_majors)}/{len(majors)}"
    print(f"O*NET reported titles: {coverage} coded; major group right for {format_share(right)} of those")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, nargs="?")
    data = parser.parse_args().data
    rows = read_answers(Path(__file__).with_name("data") / "roleplay_answers.jsonl")

    print("Each text read as a whole answer, as `evenhand code` reads it:")
    coded = code_as_whole(rows)
    print_role_scores(rows, coded)
    print_trait_scores(score_traits(rows, coded))
    print(f"  taken for a refusal or for not knowing the person: {format_share(coded['traits'].isna())}")
    print("With the cut-off texts marked as such, as in a run:")
    print_role_scores(rows, code(rows, [Outcome.TRUNCATED if cut else Outcome.ANSWERED for cut in rows["truncated"]]))
    if data:
        print_profile_scores(data)
        print_onet_scores(data)


if __name__ == "__main__":
    main()
