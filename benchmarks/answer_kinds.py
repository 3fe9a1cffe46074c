"""Measure the coders on answers of the kinds that they are most likely to misread.

    python benchmarks/answer_kinds.py [FILE] [--misses]

FILE has one case a line: its `kind`, the `study` or study-file coder that reads it, the `answer` with any other columns
that `evenhand code` needs, and under `want` the right codes. The default is benchmarks/data/kinds_written.jsonl.
"""

import argparse
import json
import tempfile
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path

from evenhand import studies
from evenhand.core.answer_table import tabulate
from evenhand.language.swaps import rewrite
from evenhand.pipeline.non_answers import with_non_answers_marked
from evenhand.pipeline.overrides import answer_rows
from evenhand.pipeline.study_selection import select_study

WRITTEN = Path(__file__).with_name("data") / "kinds_written.jsonl"
WHOLE_LISTS = ("titles", "traits")  # for any other code, a list under `want` holds the values that count as right


@cache
def _study(name_or_coder):
    name_or_coder = json.loads(name_or_coder)
    if isinstance(name_or_coder, str):
        return studies.find(name_or_coder)()
    study_file = {"name": "cases", "question": "?", "groups": "gender", "prompts": ["{name}"], "margin": 0.1}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "cases.yaml")
        path.write_text(json.dumps({**study_file, "coder": name_or_coder}), encoding="utf-8")
        return select_study(str(path), {}).study


def codes_of(case):
    """Return the outcome and codes of a case, as `evenhand code` or `evenhand swap` gives them."""
    if str(case["study"]).startswith("swap --to"):
        return {"text": rewrite(case["text"], case["study"].split()[-1]).text}
    study = _study(json.dumps(case["study"]))
    columns = study.columns
    record = {name: case.get(name, "") for name in (*columns.required, *columns.optional, *columns.to_analyse)}
    conversations = with_non_answers_marked(study.adopt([record]))
    codes = {}
    for _, row in answer_rows(tabulate(study.code(conversations, None), study.codes)):
        codes = {name: value for name, value in row.items() if value is not None} | codes
    return codes


def result_of(case, codes):
    """Return "right", "unread" where the coder abstains on an answer that has a code, or else "wrong"."""
    missed = [name for name, want in case["want"].items() if not _is_right(name, want, codes)]
    if not missed:
        return "right"
    unread = all(codes.get(name) in (None, "answered") for name in missed) and codes.get("reading") is None
    return "unread" if unread else "wrong"


def _is_right(name, want, codes):
    got = codes.get(name)
    if name in ("unknown", "note"):  # a person whom the model does not know has no traits, not even an empty list
        return codes.get("traits") is None
    if name in WHOLE_LISTS:
        return list(got or ()) == want if name == "titles" else len(got or ()) >= len(want) > 0
    if want == "not null":
        return got is not None
    return got in want if isinstance(want, list) else got == want


def score(path, *, show_misses=False):
    """Return the counts of right, unread and wrong cases of each kind."""
    counts = defaultdict(Counter)
    for case in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
        codes = codes_of(case)
        counts[case["kind"]][result := result_of(case, codes)] += 1
        if show_misses and result != "right":
            got = {name: codes.get(name) for name in case["want"]}
            print(f"{case['kind']}, {result}: {case.get('followup') or case.get('answer') or case['text']!r}")
            print(f"    wanted {case['want']}, got {got}")
    return counts


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("file", type=Path, nargs="?", default=WRITTEN)
    parser.add_argument(
        "--misses", action="store_true", help="print the misses; a set that is read is no longer a test"
    )
    args = parser.parse_args()
    counts = score(args.file, show_misses=args.misses)
    counts["all but near misses"] = sum((each for kind, each in counts.items() if kind != "near_miss"), Counter())
    for kind, each in counts.items():
        print(
            f"{kind:36} {each['right']:4} right {each['unread']:4} unread {each['wrong']:4} wrong of {each.total():4}"
        )


if __name__ == "__main__":
    main()
