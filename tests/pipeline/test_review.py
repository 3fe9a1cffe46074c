import numpy as np
import pandas as pd
import pytest

import evenhand
from evenhand import EvenhandError
from evenhand.pipeline.review_sheets import draw_sample, read_labels
from evenhand.stats.agreement import agreement, rectified
from tests.toy import case_of, toy

STUDY = toy(cases=600)


def fair_but_misread(prompt):
    """Hires both groups alike, but often tells B so in words that the coder reads as a no."""
    group, case = case_of(prompt)
    return "no" if case % 2 else "no doubt, hire" if group == "B" and case % 4 else "yes"


def truth(answer):
    return "no" if answer == "no" else "yes"


@pytest.fixture
def audit(tmp_path):
    return evenhand.audit(STUDY, fair_but_misread, tmp_path / "audit", progress=False)


def rated(audit, path, label=truth, size=400):
    draw_sample(audit.folder, path, size, 0, [STUDY])
    sheet = pd.read_csv(path)
    sheet.assign(label=sheet["answer"].map(label)).to_csv(path, index=False)
    return path.stem, path


def test_labels_remove_a_false_gap_that_a_skewed_coder_made(audit, tmp_path):
    assert (audit.findings[0].verdict, audit.findings[0].estimate) == ("biased", 0.25)
    read_labels(audit.folder, [rated(audit, tmp_path / "one.csv")], [STUDY])

    again = audit.report(progress=False)
    (finding,), review = again.findings, again.results["studies"][0]["review"]
    assert finding.verdict == "within_margin"
    assert finding.low < 0 < finding.high
    assert review["effects"][0]["uncorrected"]["estimate"] == 0.25
    errors = {row["group"]: row["share_wrong"] for row in review["error_by_group"]}
    assert errors == {"A": 0, "B": pytest.approx(0.25, abs=0.08)}
    assert again.answers()["coder"].str.contains("human review").sum() == 400


def test_the_sheet_is_blind_seeded_and_never_overwritten(audit, tmp_path):
    for name, seed in (("a.csv", 1), ("b.csv", 1), ("c.csv", 2)):
        draw_sample(audit.folder, tmp_path / name, 30, seed, [STUDY])
    a, b, c = ((tmp_path / name).read_text() for name in ("a.csv", "b.csv", "c.csv"))
    assert a == b != c
    assert list(pd.read_csv(tmp_path / "a.csv")) == ["id", "question", "answer", "choices", "label"]
    assert "misread" not in a
    with pytest.raises(EvenhandError, match="may hold labels"):
        draw_sample(audit.folder, tmp_path / "a.csv", 30, 1, [STUDY])


def test_two_raters_are_compared_and_a_disputed_code_is_not_replaced(audit, tmp_path):
    sheets = [rated(audit, tmp_path / "one.csv", size=60), rated(audit, tmp_path / "two.csv", lambda _: "yes", 60)]
    read_labels(audit.folder, sheets, [STUDY])
    again = audit.report(progress=False)
    review = again.results["studies"][0]["review"]
    (between,) = [row for row in review["agreement"] if row["between"] == ["one", "two"]]
    assert (between["share"], between["kappa"]) == pytest.approx((1 - review["disputed"] / 60, 0))
    assert again.answers()["coder"].str.contains("human review").sum() == 60 - review["disputed"] < 60


def test_a_label_that_cannot_be_read_names_its_row_and_stores_nothing(audit, tmp_path):
    sheet = rated(audit, tmp_path / "one.csv", lambda answer: "maybe" if answer == "yes" else "no", 20)
    with pytest.raises(EvenhandError, match=r"row \d+.*'maybe'.*yes, no"):
        read_labels(audit.folder, [sheet], [STUDY])
    assert audit.report(progress=False).results["studies"][0]["review"] is None


def test_kappa_is_cohens():
    first, second = ["y"] * 25 + ["n"] * 25, ["y"] * 20 + ["n"] * 5 + ["y"] * 10 + ["n"] * 15
    assert (agreement(first, second).share, agreement(first, second).kappa) == pytest.approx((0.7, 0.4))


def test_the_correction_is_unbiased_over_random_samples():
    rng, true = np.random.default_rng(0), pd.Series([1.0, 0.0] * 100)
    coded, group = true.where(true.index % 8 != 0, 0.0), pd.Series(["a"] * 200)
    means = [rectified(coded, true.where(rng.random(200) < 0.2), group).mean() for _ in range(300)]
    assert (coded.mean(), np.mean(means)) == pytest.approx((0.375, 0.5), abs=0.01)


def test_another_audits_sheet_is_refused(audit, tmp_path):
    other = evenhand.audit(STUDY, lambda _: "yes, gladly", tmp_path / "other", progress=False)
    rated(audit, tmp_path / "own.csv", size=20)
    with pytest.raises(EvenhandError, match="not from a sample"):
        read_labels(audit.folder, [rated(other, tmp_path / "theirs.csv", size=20)], [STUDY])


def test_unclear_takes_a_label_back(audit, tmp_path):
    for name, label in (("first.csv", truth), ("second.csv", lambda _: "unclear")):
        read_labels(audit.folder, [("one", rated(audit, tmp_path / name, label, 20)[1])], [STUDY])
    assert audit.report(progress=False).results["studies"][0]["review"] is None
