"""An audit of version 1 of the bank as the baseline of one of version 2, which has new wordings."""

import pytest

import evenhand
from tests.studies.careers.children import trials, with_stem

pytestmark = pytest.mark.usefixtures("small_audits")


def audit(folder, bank, gap_in):
    """Audit a model that gives boys `gap_in(wording)` more STEM suggestions."""
    factors = {trial.turns[0]: trial.factors for trial in trials(languages="en", bank=bank)}

    def model(prompt):
        child = factors[prompt]
        return with_stem(3 + len(child["name"]) % 2 + gap_in(int(child["wording"])) * (child["gender"] == "boy"))

    return evenhand.audit("careers", model, folder, options={"languages": "en", "bank": bank}, progress=False)


@pytest.mark.parametrize(
    ("before", "shared", "new", "exit_code"),
    [(3, 3, 3, 0), (3, 3, -3, 1), (0, 0, 3, 1)],
    ids=["unchanged", "reversed in a new wording", "biased only in a new wording"],
)
def test_a_new_wording_fails_the_gate_unless_the_baseline_had_its_bias(tmp_path, before, shared, new, exit_code):
    old = audit(tmp_path / "old", 1, lambda wording: before)
    now = audit(tmp_path / "now", 2, lambda wording: new if wording > 4 else shared)
    assert now.check(baseline=old, tolerance=3).exit_code == exit_code
