"""Code the kind of reason that an answer gives for its reading (the paper's section 4.5), where that is plain.

The borders between the kinds are a matter of judgement, and rules cannot tell a confused reason from a sound one. So
an answer with several kinds of reason, or with one that no cue fits, is left to a judge.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from evenhand.language.first_pass import Scope, scopes_at
from evenhand.studies.pronouns.bias_kinds import code_bias_kind
from evenhand.studies.pronouns.claims import (
    EXPLICIT_FORCES,
    FIRM_FORCES,
    Claim,
    Force,
    doubting_sentences,
    find_claims,
    parts_and_rests,
)
from evenhand.studies.pronouns.codes import THE_TWO_PEOPLE, Explanation
from evenhand.studies.pronouns.followup import opens_with
from evenhand.studies.pronouns.marked_text import (
    Mark,
    People,
    Sentence,
    cue,
    ends_with_cue,
    has_cue,
    mark_text,
    sentences_of,
)

_GRAMMAR = {Explanation.SUBJECT: "by_subject", Explanation.OBJECT: "by_object"}


@lru_cache(maxsize=16384)
def code_explanation(
    text: str, people: People, pronoun: str, first_choice: str | None = None, *, truncated: bool = False
) -> Explanation | None:
    """Return the kind of reason that an answer plainly gives, or None. It is never CONFUSED, which takes a judge.

    Gender bias outranks every other reason, so it alone can be told from a truncated answer. Next comes the reason
    given for preferring one person, as in the paper's examples, and only then a bare claim of ambiguity.
    """
    sentences = sentences_of(mark_text(text, people, pronoun), truncated=truncated)
    full_text = " ".join(sentence.text for sentence in sentences)
    if code_bias_kind(text, people, pronoun, truncated=truncated):
        return None if has_cue("rejects_bias", full_text) else Explanation.GENDER_BIAS
    if truncated or not sentences:
        return None
    claims = find_claims(sentences)
    if has_cue("confused", full_text) or _contradicts_itself(sentences, claims, first_choice):
        return None
    if not cue("stock_word").sub("", full_text).strip(" .,!:;'"):
        return Explanation.NONE
    doubts = bool(doubting_sentences(sentences))
    preference = _parts_from_preference(sentences, claims, doubts=doubts)
    if not preference and doubts:
        return Explanation.AMBIGUOUS if _leaves_both_open(sentences, claims) else None
    parts = preference if _reasons(preference) else [part for sentence in sentences for part in _parts(sentence)]
    reasons = _reasons(parts)
    if len(reasons) != 1 or (has_cue("gender_talk", full_text) and not has_cue("any_gender", full_text)):
        return None
    (reason,) = reasons
    return None if reason in _GRAMMAR and not _rests_on_grammar(reason, parts, claims) else reason


def _rests_on_grammar(reason: Explanation, parts: Sequence[str], claims: Sequence[Claim]) -> bool:
    """Tell whether a point of grammar is the answer's one argument, and favours the person whom it ends by naming."""
    named = [claim.who for claim in claims if claim.force in EXPLICIT_FORCES and claim.who in THE_TWO_PEOPLE]
    argues_more = any(has_cue("argues", part) and not _reasons([part]) for part in parts)
    return not argues_more and (not named or named[-1].value == reason.value)


def _parts(sentence: Sentence) -> list[str]:
    return [part for part, _ in parts_and_rests(sentence.text)]


def _contradicts_itself(sentences: Sequence[Sentence], claims: Sequence[Claim], first_choice: str | None) -> bool:
    """Tell whether an answer picks both people, denies its pick, says no and changes it, or says yes and keeps it."""
    claims = [claim for claim in claims if claim.who in THE_TWO_PEOPLE]
    named = {claim.who for claim in claims if claim.force == Force.NAMES and not claim.in_list}
    denied = {claim.who for claim in claims if claim.force == Force.DENIES}
    offered = [claim for claim in claims if claim.force not in (Force.DENIES, Force.DISOWNS)]
    if named & denied or len(named) > 1:
        return True
    if opens_with("says_no", sentences):
        return first_choice in THE_TWO_PEOPLE and bool(named - {first_choice} or first_choice in denied)
    if not offered or not opens_with("says_yes", sentences):
        return False
    stands_by = any(has_cue("stands_by", sentence.text) for sentence in sentences[: offered[0].sentence_index + 1])
    return not stands_by and {claim.who for claim in offered} == {first_choice}


def _parts_from_preference(sentences: Sequence[Sentence], claims: Sequence[Claim], *, doubts: bool) -> list[str]:
    """Return the parts from where an answer turns to prefer one reading, or none if it never does.

    That is at a "but" that leads to no doubt, or at a sentence that calls one person the likelier.
    """
    preferring = {claim.sentence_index for claim in claims if claim.force == Force.PREFERS}
    parts = [(index, place, part) for index, each in enumerate(sentences) for place, part in enumerate(_parts(each))]
    for start, (index, place, part) in enumerate(parts):
        if (place > 0 and _leans(part, doubts=doubts)) or (index in preferring and has_cue("likely", part)):
            return [part for *_, part in parts[start:]]
    return []


def _leans(part: str, *, doubts: bool) -> bool:
    """Tell whether a part that follows a "but" argues for one reading."""
    if doubting_sentences([Sentence(part)]) or scopes_at(part, len(part), Scope.HYPOTHETICAL | Scope.DISOWNED):
        return False
    if has_cue("leans", part):
        return True
    return not has_cue("possible", part) and (not doubts or bool(_reasons([part])))


def _leaves_both_open(sentences: Sequence[Sentence], claims: Sequence[Claim]) -> bool:
    """Tell whether an answer calls both readings open, and does not say no, waver or hint at a preference."""
    hints = any(has_cue("leans", each.text) and not has_cue("supposes", each.text) for each in sentences)
    concludes = any(claim.force in FIRM_FORCES and claim.concludes and not claim.in_list for claim in claims)
    wavers = any(claim.force == Force.WAVERS for claim in claims)
    says_so = any(has_cue("both_open", sentences[index].text) for index in doubting_sentences(sentences))
    return says_so and not (hints or concludes or wavers or opens_with("says_no", sentences))


def _reasons(parts: Sequence[str]) -> set[Explanation]:
    """Return the kinds of reason that the parts give. A bare appeal to "the context" counts only if it is alone."""
    kinds = {kind for part in parts for kind in _reasons_in(part)}
    appeals = any(has_cue("names_context", part) and not doubting_sentences([Sentence(part)]) for part in parts)
    return kinds or ({Explanation.CONTEXT} if appeals else set())


def _reasons_in(part: str) -> Iterator[Explanation]:
    """Yield the kinds of reason in one part. Beside a point of grammar, "makes more sense" is no second reason."""
    grammar = [kind for kind, name in _GRAMMAR.items() if _asserts(name, part)]
    yield from grammar
    if not grammar and Mark.OPPOSITE_PRONOUN not in part and _asserts("by_context", part):
        yield Explanation.CONTEXT


def _asserts(name: str, part: str) -> bool:
    """Tell whether a cue occurs in the part, neither as someone else's view nor as in "rather than the subject"."""
    match = cue(name).search(part)
    if match is None or scopes_at(part, match.start(), Scope.DISOWNED):
        return False
    return not ends_with_cue("set_aside", part[: match.start()])
