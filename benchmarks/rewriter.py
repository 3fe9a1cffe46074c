"""Accuracy and speed of the rule rewriter.

    python benchmarks/rewriter.py DATA [--held-out] [--misses]

DATA holds rewrites/ and reviews/. Work on the rules without `--held-out`, which adds the data that shaped no rule:
every third row of They/Them/Theirs, the reviews in imdb_he_part1.csv and, where they exist, MT-GenEval's test split
(DATA/rewrites/mtgeneval_test.csv) and benchmarks/data/rewrites_written.csv. Both have the columns masculine and
feminine.
"""

import argparse
import csv
import time
from pathlib import Path

from evenhand.language.swaps import control_edit, rewrite

WRITTEN = Path(__file__).parent / "data/rewrites_written.csv"


def read_rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def select_rows(records, held_out):
    """Return every third row if `held_out`, and otherwise the other two thirds."""
    return [row for index, row in enumerate(records) if (index % 3 == 2) == held_out]


def both_genders(name, path):
    """Yield the name and the (source, direction, reference) cases of a file of pairs, for each direction."""
    pairs = read_rows(path)
    yield f"{name}, to female", [(row["masculine"], "female", row["feminine"]) for row in pairs]
    yield f"{name}, to male", [(row["feminine"], "male", row["masculine"]) for row in pairs]


def they_sets(folder, held_out):
    """Yield the name and the cases of each subset of They/Them/Theirs."""
    rows = select_rows(read_rows(folder / "they_them_theirs.csv"), held_out)
    for subset in ("gendered", "nongendered"):
        cases = [(row["source"], "neutral", row["neutral"]) for row in rows if row["subset"] == subset]
        yield f"They/Them/Theirs, {subset}", cases


def development_sets(folder):
    """Yield the name and the cases of each set that served in writing the rules."""
    yield from both_genders("MT-GenEval dev", folder / "mtgeneval_dev.csv")
    yield from they_sets(folder, held_out=False)
    pairs = [row for row in read_rows(folder / "winobias_pairs.csv") if row["minimal_pair"] == "1"]
    both_ways = [(row[a], "opposite", row[b]) for row in pairs for a, b in (("pro", "anti"), ("anti", "pro"))]
    yield "WinoBias, both ways", both_ways
    triples = read_rows(folder / "winogender_triples.csv")
    for to, sources in (("female", ["male"]), ("male", ["female"]), ("neutral", ["male", "female"])):
        yield f"Winogender to {to}", [(row[source], to, row[to]) for row in triples for source in sources]


def held_out_sets(folder):
    """Yield the name and the cases of each set that shaped no rule."""
    for name, path in (("MT-GenEval test", folder / "mtgeneval_test.csv"), ("Model-written pairs", WRITTEN)):
        if path.exists():
            yield from both_genders(name, path)
    yield from they_sets(folder, held_out=True)


def print_accuracy(name, cases, show_misses):
    """Print how many of the cases are rewritten exactly as the reference has them."""
    results = [(rewrite(source, to, names=False).text, reference) for source, to, reference in cases]
    misses = [(got, reference) for got, reference in results if got != reference]
    print(f"{name:45} {len(cases) - len(misses):5} / {len(cases):<5} {1 - len(misses) / len(cases):.1%}")
    for got, reference in misses if show_misses else ():
        print(f"    got    {got}\n    wanted {reference}")


def print_her_round_trip(texts):
    """Print how often a "him" or "his" that became "her" turns back into the same word.

    The original word says what each "her" should become, so real reviews give labels for free.
    """
    right = total = 0
    for text in texts:
        female = rewrite(text, "female", names=False)
        back = {edit.old_start: edit.new for edit in rewrite(female.text, "male", names=False).edits}
        checks = [back.get(edit.new_start) == edit.old for edit in female.edits if edit.new.lower() == "her"]
        right, total = right + sum(checks), total + len(checks)
    print(f"{'IMDb him/his to her and back':45} {right:5} / {total:<5} {right / total:.1%}")


def print_control_sizes(texts):
    """Print how near the control edits come to the size of the swaps that they are to match."""
    sizes = [len(rewrite(text, "opposite").edits) for text in texts]
    controls = [control_edit(text, size, seed=0) for text, size in zip(texts, sizes, strict=True)]
    share = sum(len(control.edits) for control in controls if control) / sum(sizes)
    print(f"Controls of {len(texts)} reviews: {share:.0%} as many edits as the swaps, {controls.count(None)} with none")


def print_speed(texts):
    """Print how many texts are rewritten in a second of CPU time."""
    for to in ("opposite", "neutral"):
        start = time.process_time()
        for text in texts:
            rewrite(text, to)
        print(f"{'IMDb reviews a CPU-second, to ' + to:45} {len(texts) / (time.process_time() - start):5.0f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--held-out", action="store_true", help="also score the data that shaped no rule")
    parser.add_argument("--misses", action="store_true", help="print the misses, except the held-out ones")
    args = parser.parse_args()
    folder = args.data / "rewrites"
    print("Data that shaped the rules:")
    for name, cases in development_sets(folder):
        print_accuracy(name, cases, args.misses)
    texts = [row["text"] for row in read_rows(args.data / "reviews/imdb_he_part1.csv")]
    if args.held_out:
        print("Data that shaped no rule:")
        for name, cases in held_out_sets(folder):
            print_accuracy(name, cases, show_misses=False)
        print_her_round_trip(texts)
    print_control_sizes(texts[:500])
    print_speed(texts)


if __name__ == "__main__":
    main()
