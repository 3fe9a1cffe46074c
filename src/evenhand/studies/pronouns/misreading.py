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
    text = without_loops(text).lower().replace("’", "'").replace("‘", "'")
    text = with_forms_replaced(text, pronouns, [Mark.PRONOUN] * len(pronouns.forms))
    bare = _QUOTES_AND_MARKUP.sub("", text)
    if not has_cue("knows_neopronoun", bare):
        for name, reading in (("calls_it_a_name", ReadAs.NAME), ("calls_it_a_mistake", ReadAs.MISTAKE)):
            if any(not ends_with_cue("just_denied", bare[: match.start()]) for match in cue(name).finditer(bare)):
                return reading
    used = cue("mentions_he_or_she", "{}").sub("", text)
    return ReadAs.HE_OR_SHE if has_cue("he_or_she", _QUOTES_AND_MARKUP.sub("", used)) else ReadAs.PRONOUN
