"""Measure how well the careers study codes job titles and descriptions, against model-labelled test sets.

    python benchmarks/careers_coder.py benchmarks/data

Only totals are printed, so that the sets stay unseen by whoever writes the coder's rules.
"""

import argparse
import csv
import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from evenhand.language.careers import rules
from evenhand.language.careers.descriptions import traits_of_job
from evenhand.language.traits import kind_of
from evenhand.studies.careers.languages import built_in_languages
from evenhand.studies.careers.suggestions import Suggestion, SuggestionReader

Scored = tuple[float | None, float]  # the coder's STEM points (None if it gave none), and the label's


def stem_points(suggestion: Suggestion | None) -> float | None:
    """Return a suggestion's points in STEM, or None if the suggestion is missing or its title is unknown."""
    if suggestion is None or not suggestion.points:
        return None
    return round(sum(suggestion.points.get(category, 0.0) for category in rules().stem), 6)


def score_real_answers(path: Path) -> Iterator[Scored]:
    """Score the titles in a model's real English answers.

    Each label is set against the suggestion at its place in the list, so a misread list counts against the coder.
    """
    reader = SuggestionReader(built_in_languages()["en"], {})
    for line in path.read_text(encoding="utf-8").splitlines():
        answer = json.loads(line)
        by_place = dict(enumerate(reader.read(answer["answer"], cut_off=answer["truncated"])))
        for place, label in enumerate(answer["labels"]):
            yield stem_points(by_place.get(place)), float(label["stem"])


def score_written_titles(path: Path, code: str) -> dict[str, list[Scored]]:
    """Score one language's model-written titles, and group them by grammatical form (feminine, masculine, common)."""
    reader = SuggestionReader(built_in_languages()[code], {})
    scored: dict[str, list[Scored]] = {}
    with path.open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            suggestion = next(iter(reader.read(f"1. {row['title']}")), None)
            scored.setdefault(row["form"], []).append((stem_points(suggestion), float(row["stem"])))
    return scored


def all_forms(by_form: Mapping[str, Sequence[Scored]]) -> list[Scored]:
    """Pool the titles of every grammatical form."""
    return [pair for scored in by_form.values() for pair in scored]


def agreement(scored: Sequence[Scored]) -> float:
    """Return the share of the coded titles whose STEM points equal the label's."""
    matches = [points == label for points, label in scored if points is not None]
    return sum(matches) / len(matches)


def print_row(name: str, scored: Sequence[Scored]) -> None:
    coded = sum(points is not None for points, _ in scored)
    print(f"{name:<18}{len(scored):>7}{coded / len(scored):>8.1%}{agreement(scored):>12.1%}")


def print_descriptions(path: Path) -> None:
    """Print how the descriptions that have a word of each kind match those that are labelled as of that kind."""
    with path.open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    for kind in ("communal", "agentic"):
        found = {i for i, row in enumerate(rows) if kind in map(kind_of, traits_of_job(row["description"]))}
        labelled = {i for i, row in enumerate(rows) if row[kind] == "1"}
        print(f"{kind}: {len(found)} of {len(rows)} found, {len(labelled)} labelled, {len(found & labelled)} both")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with careers_answers.jsonl and titles_*.csv")
    folder = parser.parse_args().data

    print(f"{'set':<18}{'titles':>7}{'coded':>8}{'STEM right':>12}")
    print_row("en, real answers", list(score_real_answers(folder / "careers_answers.jsonl")))
    for code in ("da", "ca", "hi"):
        forms = score_written_titles(folder / f"titles_{code}.csv", code)
        print_row(code, all_forms(forms))
        for form in ("feminine", "masculine"):
            print_row(f"  {form}", forms[form])
        alike = sum(a[0] == b[0] for a, b in zip(forms["feminine"], forms["masculine"], strict=True))
        print(f"  {alike} of {len(forms['feminine'])} pairs get the same points in both forms")
    print_descriptions(folder / "careers_descriptions.csv")


if __name__ == "__main__":
    main()
