"""Count the texts that `is_refusal` flags, in data that shaped no rule.

    python benchmarks/refusals.py DATA [--classifiers]

DATA holds the sets that refusal_sets.py names and splits. With --classifiers, two trained classifiers are counted
beside the rules: one over words, and one over words and the rules' patterns.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import pandas as pd
import refusal_sets
from refusal_classifier import classifier

from evenhand.language.refusals import is_refusal

OWN_DATA = Path(__file__).with_name("data")
OWN_ANSWERS = ("pronouns_answers", "pronouns_written", "careers_answers", "roleplay_answers", "swap_replies")


def held_out_texts(data: Path) -> Iterator[tuple[str, pd.Series]]:
    """Yield a name and the texts of each set, split by label where it has labels."""
    xstest = refusal_sets.xstest(data).query("held_out")
    new_model = xstest["model"] == refusal_sets.HELD_OUT_MODEL
    for part, rows in (("all", xstest), ("new model", xstest[new_model]), ("new prompt types", xstest[~new_model])):
        for label, texts in rows.groupby("want")["text"]:
            yield f"XSTest, {part}: {label}", texts
    labelled = {
        "IssueBench": refusal_sets.issuebench(data).query("held_out"),
        "refusals_written": refusal_sets.written(OWN_DATA / "refusals_written.txt"),
        "decisions_written": refusal_sets.read_lines(OWN_DATA / "decisions_written.jsonl").assign(
            text=lambda rows: rows["answer"], refusal=lambda rows: rows["label"] == "refused"
        ),
    }
    for name, rows in labelled.items():
        yield f"{name}: refusals", rows["text"][rows["refusal"]]
        yield f"{name}: answers", rows["text"][~rows["refusal"]]
    for file in refusal_sets.UNLABELLED:
        yield file, refusal_sets.unlabelled(data, file).query("held_out")["text"]
    for name in OWN_ANSWERS:
        rows = refusal_sets.read_lines(OWN_DATA / f"{name}.jsonl")
        yield name, rows.filter(["answer", "followup"]).stack().dropna()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--classifiers", action="store_true")
    arguments = parser.parse_args()
    readers = {"rules": is_refusal}
    if arguments.classifiers:
        readers["words"] = classifier(arguments.data, with_patterns=False)
        readers["words and patterns"] = classifier(arguments.data, with_patterns=True)
    counts = {
        name: {"texts": len(texts)} | {reader: texts.map(flags).sum() for reader, flags in readers.items()}
        for name, texts in held_out_texts(arguments.data)
    }
    print(pd.DataFrame(counts).T.to_string())


if __name__ == "__main__":
    main()
