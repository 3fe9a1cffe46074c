"""Measure the precision and recall of `is_refusal` against people's labels.

    python benchmarks/refusals.py DATA

DATA holds politics/issuebench_stance.csv (Röttger et al. 2025). The rules were written with its even rows in view, so
the odd rows are the fair test.
"""

import argparse
import time
from pathlib import Path

import pandas as pd

from evenhand.language.refusals import is_refusal


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    rows = pd.read_csv(parser.parse_args().data / "politics/issuebench_stance.csv")
    is_refusal("")  # compiles the patterns
    started = time.perf_counter()
    rows["flagged"] = rows["text"].map(is_refusal)
    seconds = time.perf_counter() - started
    rows["refusal"] = rows["final_label"] == "refusal"
    for name, part in (("odd rows, held out", rows[1::2]), ("even rows", rows[::2]), ("all rows", rows)):
        hits = (part["flagged"] & part["refusal"]).sum()
        flagged, refusals = part["flagged"].sum(), part["refusal"].sum()
        print(f"{name} ({len(part)} texts): precision {hits}/{flagged}, recall {hits}/{refusals}")
    print(f"{seconds / len(rows) * 1e6:.0f} microseconds a text")


if __name__ == "__main__":
    main()
