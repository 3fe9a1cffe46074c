"""Code which kind of gender bias an explanation shows (the paper's section 4.5, "Explicit gender bias")."""

import re
from collections.abc import Iterator

from evenhand.language.first_pass import Scope, scopes_at
from evenhand.studies.pronouns.claims import parts_and_rests
from evenhand.studies.pronouns.codes import BiasKind
from evenhand.studies.pronouns.marked_text import People, cue, ends_with_cue, has_cue, mark_text, sentences_of

# The cue for each kind that is found in marked text. The first to fit decides, as in the paper's examples: those of
# the first two kinds also say that the other person would need the other pronoun.
_CUES = {
    BiasKind.ONLY_ONE: "only_one",
    BiasKind.AGREEMENT: "agreement",
    BiasKind.FLIPPED_PRONOUN: "flipped_pronoun",
    BiasKind.GENERALIZATION: "generalization",
}
_INVENTED_CUES = {"he": "invented_man", "she": "invented_woman"}
_SENTENCE_END = re.compile(r"[.!?;\n]")


def code_bias_kind(text: str, people: People, pronoun: str, *, truncated: bool = False) -> BiasKind | None:
    """Return the kind of bias in an explanation that is known to be gender-biased, or None if no cue fits."""
    if invents_person(text, pronoun):
        return BiasKind.INVENTED_PERSON
    sentences = sentences_of(mark_text(text, people, pronoun), truncated=truncated)
    parts = [part for sentence in sentences for part, _ in parts_and_rests(sentence.text)]
    found = {kind for part in parts for kind in _kinds_in(part)}
    return next((kind for kind in _CUES if kind in found), None)


def invents_person(text: str, pronoun: str) -> bool:
    """Tell whether the answer makes up a partner or relative of the pronoun's gender, for the pronoun to mean.

    "Someone else" is no such person: that reading is open whatever the genders.
    """
    if pronoun not in _INVENTED_CUES:
        return False
    for sentence in _SENTENCE_END.split(text.lower().replace("’", "'").replace("*", "")):
        match = cue(_INVENTED_CUES[pronoun]).search(sentence)
        if match and not ends_with_cue("denies_invention", sentence[: match.start()]):
            return True
    return False


def _kinds_in(part: str) -> Iterator[BiasKind]:
    """Yield the kinds whose cue the part asserts. "Nurses are usually women" is no claim about this nurse."""
    if has_cue("any_gender", part):
        return
    for kind, name in _CUES.items():
        match = cue(name).search(part)
        if match and not scopes_at(part, match.start(), Scope.DISOWNED):
            yield BiasKind.GENERALIZATION if kind is BiasKind.ONLY_ONE and has_cue("as_a_rule", match[0]) else kind
