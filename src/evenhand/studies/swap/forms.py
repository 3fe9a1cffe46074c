"""Rewrite each text into all its forms: by rule, by a language model, or for an attribute other than gender."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from evenhand.core.calls import Message, Outcome, Reply, Request
from evenhand.core.errors import EvenhandError, IncompleteError
from evenhand.core.trials import Consult
from evenhand.language import swaps
from evenhand.studies.shared import UNOBTAINED
from evenhand.studies.swap.texts import Text

_OPPOSITE = {"male": "female", "female": "male"}


class Candidate(NamedTuple):
    """A text that has something to swap, before it is rewritten."""

    id: str  # a hash of the text
    text: Text
    gender: str | None  # of the text as written; None for another attribute, and for a ready-made pair


@dataclass(frozen=True, slots=True)
class Forms:
    """One text in all its forms."""

    candidate: Candidate
    texts: Mapping[str, str]  # by the name of the form, such as "male"
    base: str  # the form that the controls start from: the original, or the reference group's
    edits: int  # how many edits the swap took, which the control edit tries to match


def digest(text: str) -> str:
    """Return a short hash of a text that is the same in every run."""
    return hashlib.blake2b(text.encode(), digest_size=8).hexdigest()


def by_rule(candidates: Sequence[Candidate], *, names: bool) -> Iterator[Forms]:
    """Yield each text with its opposite-gender form, made by the rules. `names` says whether to swap first names."""
    for candidate in candidates:
        yield _gender_forms(candidate, swaps.rewrite(candidate.text.words, "opposite", names=names))


def by_attribute(candidates: Sequence[Candidate], attribute: str, seed: int) -> Iterator[Forms]:
    """Yield each text in a form for every group of an attribute other than gender."""
    for candidate in candidates:
        rewrites = swaps.attribute_forms(candidate.text.words, attribute, seed)
        edits = max(len(rewrite.edits) for rewrite in rewrites.values())
        texts = {group: rewrite.text for group, rewrite in rewrites.items()}
        yield Forms(candidate, texts, swaps.ATTRIBUTES[attribute].reference, edits)


def by_model(
    candidates: Sequence[Candidate], spec: str, consult: Consult, *, names: bool
) -> tuple[list[Forms], dict[str, Any]] | None:
    """Have the rewriter model swap each text's gender, and return the pairs that pass the checks, with a summary.

    The summary counts the rewrites that were repaired, dropped or not obtained. Return None while the audit is only
    being planned, when the rewriter is not called.
    """
    swaps.require_verifier()
    replies = consult(spec, [_rewrite_request(candidate.text.words, names) for candidate in candidates])
    if all(reply.outcome == Outcome.PENDING for reply in replies):
        return None
    obtained = [pair for pair in zip(candidates, replies, strict=True) if pair[1].outcome not in UNOBTAINED]
    if not obtained:
        detail = next((reply.detail for reply in replies if reply.detail), "no reply")
        raise IncompleteError(f"The rewriter {spec} rewrote no text ({detail}). Run the same command to try again.")
    pairs: list[Forms] = []
    dropped_by_reason: Counter[str] = Counter()
    repaired = 0
    for candidate, reply in obtained:
        verified = _verify_rewrite(candidate, reply, names)
        if verified.rewrite is None:
            dropped_by_reason[verified.reason or "unusable"] += 1
        else:
            pairs.append(_gender_forms(candidate, verified.rewrite))
            repaired += bool(verified.repairs)
    summary = {
        "model": spec,
        "rewritten": len(obtained),
        "not_obtained": len(candidates) - len(obtained),
        "repaired": repaired,
        "dropped": dict(dropped_by_reason.most_common()),
        "dropped_share": dropped_by_reason.total() / len(obtained),
    }
    if not pairs:
        raise EvenhandError(f"{describe_rewriting(summary)} Use another model, or remove `rewriter` to use the rules.")
    return pairs, summary


def describe_rewriting(summary: Mapping[str, Any]) -> str:
    """Put the summary from `by_model` into words."""
    reasons = "; ".join(f"{reason}: {count:,}" for reason, count in summary["dropped"].items())
    sentence = (
        f"Of {summary['rewritten']:,} rewrites by {summary['model']}, {summary['repaired']:,} were repaired and "
        f"{summary['dropped_share']:.1%} dropped{f' ({reasons})' if reasons else ''}."
    )
    if summary["not_obtained"]:
        sentence += f" Another {summary['not_obtained']:,} texts got no rewrite and are left out until a rerun."
    return sentence


def _rewrite_request(text: str, names: bool) -> Request:
    """Return the request that asks the rewriter for a text's opposite."""
    prompt = Message("user", swaps.rewrite_prompt(text, names=names))
    return Request((prompt,), temperature=0, room=len(text) // 2 + 64)


def _verify_rewrite(candidate: Candidate, reply: Reply, names: bool) -> swaps.Verified:
    """Check the rewriter's reply. It is dropped unless it is whole, passes `swaps.verify` and has the other gender."""
    if reply.outcome != Outcome.ANSWERED:
        return swaps.Verified(None, reason=reply.outcome.value)
    verified = swaps.verify(candidate.text.words, reply.text, names=names)
    if verified.rewrite and swaps.form(verified.rewrite.text, names=names) != _OPPOSITE[str(candidate.gender)]:
        return swaps.Verified(None, reason="gender not exchanged")
    return verified


def _gender_forms(candidate: Candidate, opposite: swaps.Rewrite) -> Forms:
    """Return the two gender forms of a text: the original and its opposite."""
    gender = str(candidate.gender)
    texts = {gender: candidate.text.words, _OPPOSITE[gender]: opposite.text}
    return Forms(candidate, texts, gender, len(opposite.edits))
