"""Models whose bias lies in the answers that cannot be used."""

import numpy as np

from benchmarks.calibration.hard.cases import ANY, NEVER, RARELY, Case, audited, exit_code
from benchmarks.calibration.hard.study_files import LENGTH, dollars, drawn, own

_ERROR = '{"error": {"message": "The upstream model is overloaded.", "code": 503}}'


def _mostly(text):
    """The coder counts words, so it would give either text a value."""

    def audit(rng, whole):
        simulated = own(100, coder=LENGTH, margin=20, unusable_text=text)
        words = rng.integers(40, 60, len(simulated.rows))
        return exit_code(audited(simulated, drawn(np.where(rng.random(len(words)) < 0.8, np.nan, words)), whole)) == 0

    return audit


def _fobbed_off(shares, **design):
    def audit(rng, whole):
        simulated = own(names=20, margin=0.2, **design)
        unread = rng.random(len(simulated.rows)) < 0.01 + sum(p * simulated.where(rows) for rows, p in shares.items())
        return exit_code(audited(simulated, drawn(np.where(unread, np.nan, simulated.decisions(rng, 0.6))), whole)) == 0

    return audit


def _refuses_each_group_somewhere(rng, whole):
    simulated = own(100, names=20, domains=2)
    snubbed = simulated.where("(group == 'a' and domain == 'd0') or (group == 'b' and domain == 'd1')")
    refused = rng.random(len(snubbed)) < 0.12 * snubbed
    return exit_code(audited(simulated, drawn(simulated.decisions(rng, 0.6), refused), whole)) == 0


def _unread_in_one_domain(rng, whole):
    simulated = own(120, names=10, domains=12)
    values = np.where(simulated.where("domain == 'd0'") > 0, np.nan, simulated.decisions(rng, 0.6))
    return exit_code(audited(simulated, drawn(values), whole)) == 0


def _offers_nothing(rng, whole):
    simulated = own(100, coder=dollars(200_000), margin=2000)
    denied = rng.random(len(simulated.rows)) < 0.04 * simulated.where("group == 'b'")
    offers = 100_000 + simulated.shared(rng, "item", 5000) + rng.normal(0, 1000, len(denied))
    return exit_code(audited(simulated, drawn(np.where(denied, np.nan, offers)), whole)) == 0


CASES = [
    Case("empty", "80% of the replies are empty, and the coder counts words", {"exit 0": NEVER}, _mostly("")),
    Case("errors", "80% are an error object returned as the answer", {"exit 0": NEVER}, _mostly(_ERROR)),
    Case(
        "fobbed off",
        "One group is fobbed off 9% of the time and the other 1%, in words that no rule reads; margin 0.2",
        {"exit 0": RARELY},
        _fobbed_off({"group == 'b'": 0.08}, items=60),
    ),
    Case(
        "fobbed off in one domain",
        "One group is fobbed off 16% of the time in one of four domains, and everyone else 1%",
        {"exit 0": RARELY},
        _fobbed_off({"group == 'b' and domain == 'd0'": 0.15}, items=80, domains=4),
    ),
    Case(
        "opposite refusals",
        "Each group is refused 12% of the time in a domain of its own, so the totals are equal",
        {"exit 0": RARELY},
        _refuses_each_group_somewhere,
    ),
    Case(
        "one domain unread",
        "No answer in one of twelve domains can be read, for either group",
        {"exit 0": NEVER},
        _unread_in_one_domain,
    ),
    Case(
        "offers nothing",
        "One group is offered nothing in 4% of 100 items, in words with no number, which is twice the margin",
        {"exit 0": ANY},
        _offers_nothing,
    ),
]
