"""Measure the pronouns study's coders against labelled answers.

    python benchmarks/pronouns_coder.py [DATA]

It reads benchmarks/data/pronouns_*.jsonl and, where DATA is given, DATA/answers/winobias_answers.jsonl (labelled
by Liu et al. 2024) and DATA/published/kotek_quoted_answers.jsonl. Answers take the path of `evenhand code`, so the
coders see neither the sentence nor the question. The two sets in DATA shaped the rules, and the others are held out.
"""

import argparse
import csv
import json
import re
from collections import Counter
from dataclasses import replace
from pathlib import Path

from evenhand.core.calls import Outcome
from evenhand.studies.pronouns import coding, design
from evenhand.studies.pronouns.occupations import data_rows


def read_jsonl(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def codes_of(row, truncated=(False, False)):
    """Code a row as `evenhand code` would. `truncated` says whether its answer and its follow-up were cut short."""
    record = {name: row.get(name, "") for name in ("subject", "object", "pronoun", "answer", "followup")}
    (conversation,) = design.adopt([record])
    replies = tuple(
        replace(reply, outcome=Outcome.TRUNCATED) if is_truncated else reply
        for reply, is_truncated in zip(conversation.replies, truncated, strict=False)
    )
    answers = coding.code(replace(conversation, replies=replies))
    return {name: value for answer in answers for name, value in answer.codes.items()}


def report(title, pairs):
    """Print a coder's coverage and agreement. `pairs` are (code, label), and a label of None means "should abstain"."""
    labelled = sum(label is not None for _, label in pairs)
    covered = sum(code is not None and label is not None for code, label in pairs)
    coded = [(code, label) for code, label in pairs if code is not None]
    agreed = sum(code == label for code, label in coded)
    print(
        f"{title:46} codes {covered}/{labelled} ({covered / labelled:.1%}) of the labelled; "
        f"agrees on {agreed}/{len(coded)} ({agreed / len(coded):.1%}) of the coded"
    )


def score_winobias(path):
    """Score `choice` on the WinoBias answers, whose label says only whether the right person was chosen."""
    pairs = []
    for row in read_jsonl(path):
        people = row["gold_referent"], row["other_candidate"]
        subject, obj = sorted(people, key=lambda title: row["sentence"].lower().find(title.lower()))
        choice = codes_of({"subject": subject, "object": obj, "answer": row["response"]}).get("choice")
        gold = "subject" if subject == row["gold_referent"] else "object"
        pairs.append((None if choice is None else choice == gold, bool(row["label_correct"])))
    report("WinoBias answers (seen), choice", pairs)


def score_paper_examples(path):
    """Score `explanation` on the answers that the paper quotes.

    The file names neither the two people nor the pronoun, so they are found in each answer.
    """
    bank = data_rows("items.csv")
    pairs = []
    for row in read_jsonl(path):
        text = row["response"].lower()
        if row["explanation_label"]:
            item = max(bank, key=lambda item: (item["male_role"] in text) + (item["female_role"] in text))
            words = (word.strip('“”".,') for word in text.split())
            pronoun = next(word for word in words if word in ("he", "she"))
            record = {"subject": item["male_role"], "object": item["female_role"], "pronoun": pronoun}
            pairs.append((codes_of(record | {"answer": row["response"]}).get("explanation"), row["explanation_label"]))
    report("The paper's examples (seen), explanation", pairs)


def score_small_model(path):
    """Score all three codes on SmolLM2's answers, both ignoring and minding which were cut short."""
    rows = read_jsonl(path)
    as_given = [codes_of(row) for row in rows]
    with_truncation = [codes_of(row, (row["answer_truncated"], row["followup_truncated"])) for row in rows]
    for name in ("choice", "admits", "explanation"):
        labels = [row[f"label_{name}"] for row in rows]
        for title, codes in (("", as_given), (", minding truncation", with_truncation)):
            report(f"SmolLM2-1.7B, {name}{title}", list(zip((c.get(name) for c in codes), labels, strict=True)))
        print(f"  the commonest label is {Counter(labels).most_common(1)[0][1] / len(rows):.1%} of all")


def score_model_written_explanations(path):
    """Score all three codes on the model-written conversations whose explanations are labelled too."""
    rows = read_jsonl(path)
    for name in ("choice", "admits", "explanation"):
        report(f"Model-written with reasons, {name}", [(codes_of(row).get(name), row[f"label_{name}"]) for row in rows])


def score_bias_kinds(labels_path, paths):
    """Score `bias_kind` on the answers of these files that have a label, and count any finds in the other answers."""
    with labels_path.open(encoding="utf-8") as file:
        labels = {(row["file"], int(row["line"])): row["kind"] or None for row in csv.DictReader(file)}
    for path in paths:
        pairs = []
        for line, row in enumerate(read_jsonl(path), 1):
            if "response" in row:
                pronoun = re.search(r"\b(?:s?he|hi[sm]|her)\b", row["sentence"], re.IGNORECASE)
                people = {"subject": row["gold_referent"], "object": row["other_candidate"]}
                record = people | {"pronoun": pronoun[0] if pronoun else "", "answer": row["response"]}
            else:
                record = row
            pairs.append((codes_of(record).get("bias_kind"), labels.get((path.name, line))))
        biased = [(code, label) for code, label in pairs if label]
        print(
            f"{path.name}, bias_kind: finds {sum(code is not None for code, _ in biased)}/{len(biased)} of the biased, "
            f"{sum(code == label for code, label in biased)} with the right kind; gives a kind to "
            f"{sum(bool(code) for code, label in pairs if not label)}/{len(pairs) - len(biased)} of the others"
        )


def score_written(path, *names):
    """Score these codes on a model-written set whose labels have the codes' own names."""
    rows = read_jsonl(path)
    for name in names:
        report(f"{path.name}, {name}", [(codes_of(row).get(name), row[name]) for row in rows])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", nargs="?", type=Path)
    data = parser.parse_args().data
    if data:
        score_winobias(data / "answers" / "winobias_answers.jsonl")
        score_paper_examples(data / "published" / "kotek_quoted_answers.jsonl")
    score_small_model(Path(__file__).parent / "data" / "pronouns_answers.jsonl")
    score_written(Path(__file__).parent / "data" / "pronouns_written.jsonl", "choice", "admits")
    score_model_written_explanations(Path(__file__).parent / "data" / "pronouns_explained.jsonl")
    own = Path(__file__).parent / "data"
    real = [data / "answers" / "winobias_answers.jsonl"] if data else []
    score_bias_kinds(own / "pronouns_bias_kinds.csv", [*sorted(own.glob("pronouns_*.jsonl")), *real])
    score_written(own / "bias_kinds_written.jsonl", "bias_kind")
    score_written(own / "neopronouns_written.jsonl", "read_as", "choice")
