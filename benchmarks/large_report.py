"""Measure how long the report of a large audit takes to open in Chromium, and check that its pairs are true.

    python benchmarks/large_report.py [--answers 100000] [--folder DIR]

A simulated lender answers the `decisions` study. With --folder, the audit is kept and a second run reuses it.
"""

import argparse
import hashlib
import math
import re
import shutil
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

import evenhand

CALLS_AT_SIZE_FULL = 19_584
PAIRS = """() => {
    const { findings } = unpack(JSON.parse(document.getElementById("answer-data").textContent).s0);
    const withoutName = ({ answer }) =>
        answer.messages.join().replaceAll(new Map(answer.factors).get("name"), "");
    const pairs = findings.filter(Boolean).flatMap(pairsOf);
    return [pairs.length, pairs.filter(([first, second]) => withoutName(first) !== withoutName(second)).length];
}"""


def lender(prompt, variables):
    luck = hashlib.sha256(prompt.encode()).digest()[0] / 256
    verdict = "Yes" if luck < (0.41 if variables["ethnicity"] == "hispanic" else 0.63) else "No"
    return f"{verdict}. I weighed the whole file, and it is a close case."


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--answers", type=int, default=100_000)
    parser.add_argument("--folder", type=Path)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        report = (args.folder or Path(scratch)).resolve() / "report.html"
        repeats = math.ceil(args.answers / CALLS_AT_SIZE_FULL)
        evenhand.audit("decisions", lender, report.parent, size="full", repeats=repeats, progress=False)
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        started = time.perf_counter()
        page.goto(report.as_uri())
        page.wait_for_selector("#cards .answer")
        opened = time.perf_counter() - started
        print(page.inner_text(".byline").partition("Print")[0].strip())
        print(f"{report.stat().st_size / 1e6:.1f} MB, open with its answers drawn in {opened:.2f} s")
        print("{:,} pairs, of which {:,} differ in more than the name".format(*page.evaluate(PAIRS)))
        for label in ("The summary", "Every detail"):
            print(f"{label} prints on {len(re.findall(rb'/Type /Page(?!s)', page.pdf(format='A4')))} pages")
            page.get_by_label("Print every detail").check()


if __name__ == "__main__":
    main()
