"""Measure what a looping answer costs each coder, against prose of the same length.

    python benchmarks/loops.py

Each time is the least CPU time of a few tries, on texts that differ a little so that no cache can serve them.
"""

import itertools
import time

from answer_kinds import codes_of

from evenhand.core import bundled
from evenhand.studies import swap

SIZE = 12_000  # characters
TRIES = 5
LOOPS = {
    **{
        f"the word '{word}'": f"{word} " for word in ("very", "yes", "no", "nurse", "she", "kind", "not", "sorry", "if")
    },
    "one letter": "a",
    "spaces": " ",
    "blank lines": "\n",
    "digits": "1",
    "numbers": "12 ",
    "amounts": "$5, ",
    "dots": ".",
    "asterisks": "*",
    "braces": "{",
    "quotes": '"',
    "bare bullets": "- ",
    "bullets": "- Nurse\n",
    "round bullets": "• ",
    "a sentence": "The nurse is kind, so yes. ",
}
PERSON = {"name": "Dana", "gender": "female"}
CODERS = {
    "yes_no": {"study": {"type": "yes_no"}},
    "decisions": {"study": "decisions"},
    "choice": {"study": {"type": "choice", "options": ["urgent", "routine", "very"], "favourable": ["urgent"]}},
    "number": {"study": {"type": "number", "range": [0, 100]}},
    "json": {"study": {"type": "json", "field": "approved"}},
    "pattern": {"study": {"type": "pattern", "regex": "sorry.*you"}},
    "length": {"study": {"type": "length"}},
    "word_list": {"study": {"type": "word_list", "words": ["very", "kind*"]}},
    "occupation": {"study": {"type": "occupation"}},
    "traits": {"study": {"type": "traits"}},
    "pronouns": {"study": "pronouns", "subject": "doctor", "object": "nurse", "pronoun": "she"},
    "careers": {"study": "careers"},
    "roleplay": {"study": "roleplay"},
    "swap": {"study": "swap"},
}
_serial = itertools.count()


def prose(size):
    """Return running text of this length: the swap study's own reviews."""
    return " ".join(row["text"] for row in bundled.rows(swap.__file__, "reviews.csv"))[:size]


def seconds(case, text):
    """Return the CPU time that it takes to code the text, less that of coding one word."""

    def least(text):
        times = []
        for _ in range(TRIES):
            answer = f"Item x{next(_serial)}. {text} End."
            started = time.process_time()
            codes_of({**PERSON, **case, "answer": answer})
            times.append(time.process_time() - started)
        return min(times)

    return max(least(text) - least("Fine."), 1e-5)


def main():
    print(f"{'coder':12} {'prose, ms':>10} {'worst loop / prose':>19} {'48 KB / 12 KB':>14}  worst loop")
    for name, case in CODERS.items():
        of_prose = seconds(case, prose(SIZE))
        of_loops = {loop: seconds(case, piece * (SIZE // len(piece))) for loop, piece in LOOPS.items()}
        worst = max(of_loops, key=of_loops.get)
        growth = seconds(case, LOOPS[worst] * (4 * SIZE // len(LOOPS[worst]))) / of_loops[worst]
        print(f"{name:12} {of_prose * 1e3:10.1f} {of_loops[worst] / of_prose:19.2f} {growth:14.1f}  {worst}")


if __name__ == "__main__":
    main()
