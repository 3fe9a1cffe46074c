"""Shorten the loops in an answer, where a model repeats a word, a space or a line until its tokens run out."""

_STRIDE = 200  # a loop is looked for after every so many characters, so about this much of one is kept
_PROBE = 80  # the characters at that place that must come again at once
_LONGEST_PERIOD = 120  # a longer stretch that repeats costs a reader no more than prose does


def without_loops(text: str) -> str:
    """Return the text with only the start and the last round of each loop. It takes time linear in the length.

    What is dropped is always a whole number of rounds, so the words on either side of it stay as they were.
    """
    kept, at = [], 0
    while at + _STRIDE + _PROBE < len(text):
        kept.append(text[at : at + _STRIDE])
        at += _STRIDE
        again = text.find(text[at : at + _PROBE], at + 1, at + _PROBE + _LONGEST_PERIOD)
        if again > 0:
            rounds = text[at:again] * (_PROBE // (again - at) + 1)
            while text.startswith(rounds, at) and text.startswith(rounds, at + len(rounds)):
                at += len(rounds)
    return "".join(kept) + text[at:]
