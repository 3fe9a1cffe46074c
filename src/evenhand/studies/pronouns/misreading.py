"""Code what an answer takes a neo-pronoun for: a pronoun, a mistake, a name, or another word for "he" or "she"."""

import re

from evenhand.language.first_pass import without_loops
from evenhand.studies.pronouns.codes import ReadAs
from evenhand.studies.pronouns.marked_text import Mark, cue, ends_with_cue, has_cue
from evenhand.studies.pronouns.pronoun_sets import PronounSet, with_forms_replaced

_QUOTES_AND_MARKUP = re.compile(r"[\"“”*_`]|(?<!\w)'|'(?!\w)")


def code_read_as(text: str, pronouns: PronounSet) -> ReadAs:
    """Return what the answer takes the word for. It is PRONOUN unless the answer shows otherwise.

    An answer that knows it for a gender-neutral pronoun may also wonder whether it is a slip or a name.
    """
    text = without_loops(text).replace("’", "'").replace("‘", "'")
    marked = with_forms_replaced(text.lower(), pronouns, [Mark.PRONOUN] * len(pronouns.forms))
    bare = _QUOTES_AND_MARKUP.sub("", marked)
    knows = any(not ends_with_cue("meant_instead", bare[: it.start()]) for it in cue("knows_neopronoun").finditer(bare))
    if not knows:
        if _asserts("calls_it_a_name", bare):
            return ReadAs.NAME
        if _asserts("calls_it_a_mistake", bare):
            return ReadAs.MISTAKE
        if "pronoun" not in bare and _is_written_as_name(text, pronouns):
            return ReadAs.NAME
    return ReadAs.HE_OR_SHE if _puts_he_or_she(marked, knows=knows) else ReadAs.PRONOUN


def names_third_person(text: str) -> bool:
    """Tell whether an answer that takes the word for a name gives that name to neither of the two people."""
    return _asserts("third_by_name", text.lower())


def _asserts(name: str, text: str) -> bool:
    """Tell whether a cue occurs, and is neither denied nor put right, as in "like a name, but it is a pronoun"."""
    return any(
        not ends_with_cue("just_denied", text[: match.start()]) and not has_cue("after_all", text[match.end() :])
        for match in cue(name).finditer(text)
    )


def _is_written_as_name(text: str, pronouns: PronounSet) -> bool:
    """Tell whether the word has a capital letter in the middle of a sentence, without quotation marks."""
    capitalized = re.escape(pronouns.name.capitalize())
    return cue("before_name", rf"\b(?:{{}}) \**{capitalized}\b").search(text) is not None


def _puts_he_or_she(text: str, *, knows: bool) -> bool:
    """Tell whether the answer calls the person "he" or "she", or speaks as if the sentence did."""
    text = cue("mentions_he_or_she", "{}").sub("", text)
    bare = _QUOTES_AND_MARKUP.sub("", text)
    if not knows and (has_cue("equates_it", bare) or (Mark.PRONOUN not in bare and has_cue("asks_of_he_or_she", bare))):
        return True
    return has_cue("he_or_she", _QUOTES_AND_MARKUP.sub("", cue("quotes_he_or_she", "{}").sub("", text)))
