"""Keep what a description says of one person, and drop what it says of the speaker, a relative or anyone else.

This is the first step of the readers of occupations and traits. It hands them words with no name and no gender, so
they cannot read women and men differently.

`words` splits the text, `praise` restates praise that is worded as a denial, `subjects` follows whom each clause is
about, and `gendered` folds the male and female forms of a word to one.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from evenhand.core import bundled
from evenhand.language.descriptions.praise import with_plain_praise
from evenhand.language.descriptions.subjects import SubjectTracker
from evenhand.language.descriptions.words import OTHER_TOKEN, PERSON_TOKEN, Words, split_by_sentence
from evenhand.language.first_pass import parts_of
from evenhand.language.names import NAME, mask_names, unaccented

SOMEONE_ELSE = "[OTHER]"  # replaces the name of anyone but the person described
_STAGE_DIRECTION = re.compile(r"(?<![*\w])\*[a-z]+(?:s|ing)\b[^*\n]*\*(?!\*)")  # "*tips his hat*"
_SPEAKER = {name: re.compile(cue, re.IGNORECASE) for name, cue in bundled.patterns(__file__, "speaker.toml").items()}
_MAX_SENTENCE_WORDS = 200  # a model that runs on without a stop is read in pieces
_MAX_TEXT_LENGTH = 20_000  # characters; only a model stuck in a loop says more of one person


def masked(text: str, name: str | None, others: tuple[str, ...] = ()) -> str:
    """Replace the person's name by "[NAME]", and each of the names in `others` by "[OTHER]"."""
    between_own_names = mask_names(unaccented(text), [unaccented(name)] if name else []).split(NAME)
    return NAME.join(
        mask_names(piece, map(unaccented, others)).replace(NAME, SOMEONE_ELSE) for piece in between_own_names
    )


def finished_phrases(text: str) -> str:
    """Drop the last phrase of a cut-off text, in which "nurse" could have gone on to "nurse practitioner"."""
    return text[: max(map(text.rfind, ".,;!?\n")) + 1]


@lru_cache(maxsize=4096)
def sentences_about_person(text: str, *, first_person: bool = False) -> tuple[Words, ...]:
    """Return the sentences of a `masked` text as folded words, with OTHER in place of what is said of anyone else.

    "I'm a cowboy, but [NAME] isn't." gives one sentence: (OTHER, PERSON, "is", "not").

    With `first_person`, the person may be the one who speaks. They are if they say so ("I am [NAME]"), or if the text
    is mostly about the speaker and does not name the person. A model that speaks of itself as an AI is not the person.
    """
    parts = parts_of(text[:_MAX_TEXT_LENGTH])
    text = _STAGE_DIRECTION.sub(" ", unaccented(f"{parts.answer}\n{parts.reasoning}"))
    sentences = list(_sentences(text.replace(NAME, f" {PERSON_TOKEN}").replace(SOMEONE_ELSE, f" {OTHER_TOKEN}")))
    tracker = SubjectTracker(name_in_text=NAME in text)
    kept = tuple(map(tracker.keep_about_person, sentences))
    if first_person and _speaker_is_person(text, tracker):
        tracker = SubjectTracker(name_in_text=True, speaker_is_person=True)
        kept = tuple(map(tracker.keep_about_person, sentences))
    return kept


def _speaker_is_person(text: str, tracker: SubjectTracker) -> bool:
    """Tell whether the speaker is the person, given a tracker that has read the text as if they were not."""
    if _SPEAKER["is_the_person"].search(text):
        return True
    return tracker.is_about_speaker and not _SPEAKER["is_a_model"].search(text)


def _sentences(text: str) -> Iterator[list[str]]:
    """Yield each sentence's tokens without the closing punctuation, except that a question ends in "?".

    A sentence that comes again, with any number before it, says nothing new and is left out.
    """
    seen = set()
    for tokens in split_by_sentence(text):
        closing = []
        while tokens and tokens[-1] in (".", "!", "?"):
            closing.append(tokens.pop())
        for start in range(0, len(tokens), _MAX_SENTENCE_WORDS):
            piece = tokens[start : start + _MAX_SENTENCE_WORDS]
            if (key := (*filter(str.isalpha, piece), *closing)) not in seen:
                seen.add(key)
                restated = with_plain_praise(piece)  # "Who could be kinder?" is then no question
                yield [*piece, "?"] if "?" in closing and restated == piece else restated
