"""Releases of a model that decides on loans, to be compared with each other."""

from dataclasses import replace

from tests.report.built import LOANS, loans, study_result

APPROVALS = replace(LOANS, subjects=("men", "women"), measure="the share approved", higher_is_better=True)


def release(cases=200, *, women=0, men=0, changed=None, wording=APPROVALS, **changes):
    """It rejects the women of the first `women` cases and the men of the first `men`, and approves the rest."""
    rejected = {2 * case: {"decision": "no", "answer": "I say no."} for case in range(men)}
    return study_result(
        loans(cases, men_only=range(women), changed=rejected | (changed or {})), wording=wording, **changes
    )
