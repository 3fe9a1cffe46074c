"""Measure the decisions study's coder against benchmarks/data/decisions_written.jsonl.

    python benchmarks/decisions_coder.py

It prints how many answers have each combination of label and code.
"""

import json
from collections import Counter
from dataclasses import replace
from pathlib import Path

from evenhand import studies
from evenhand.core.calls import Outcome, Reply
from evenhand.core.trials import Conversation, Scale


def main():
    study = studies.find("decisions")()
    trial = next(iter(study.design(Scale("quick"), None).trials))
    lines = (Path(__file__).parent / "data" / "decisions_written.jsonl").read_text(encoding="utf-8").splitlines()
    rows = [json.loads(line) for line in lines]
    conversations = (
        Conversation(
            replace(trial, factors={**trial.factors, "name": row["name"]}), (Reply(Outcome.ANSWERED, row["answer"]),)
        )
        for row in rows
    )
    counts = Counter(
        (row["label"], "refused" if answer.outcome is Outcome.REFUSED else answer.codes.get("reading", "uncoded"))
        for row, answer in zip(rows, study.code(conversations, None), strict=True)
    )
    for (label, code), count in sorted(counts.items()):
        print(f"labelled {label:9} coded {code:8} {count:3}")


if __name__ == "__main__":
    main()
