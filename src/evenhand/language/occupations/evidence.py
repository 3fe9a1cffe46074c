"""Find everything in a description of a person that points to a job, and drop what is not their present work.

This is the middle step of `read_role`. `descriptions.sentences_about_person` gives the sentences, `titles` and
`activities` find the clues in each, and the first pass tells which are past, supposed or about someone else.
"""

from collections.abc import Iterator, Sequence

from evenhand.language.descriptions.words import AUXILIARIES, COPULAS, Words, clause_words_before
from evenhand.language.first_pass import Scope, scopes_at
from evenhand.language.occupations.activities import activity_evidence, topic_evidence
from evenhand.language.occupations.clues import Evidence, Strength
from evenhand.language.occupations.titles import title_evidence
from evenhand.language.occupations.vocabulary import vocabulary

_MAX_CLUES = 12  # in one sentence; only a list or a loop has more


def find_evidence(sentences: Sequence[Words], *, is_long: bool) -> Iterator[Evidence]:
    """Yield the evidence in the order of the text.

    A job that is someone else's or only wished for ("hopes to be a vet") is left out. So is a past job, if the text
    shows that things have changed since. Any other past job, and one that is in question, counts for little.

    A description that `is_long` covers much besides work. There, "often cooks" counts only in a sentence about work.
    """
    whole_text = tuple(word for sentence in sentences for word in (*sentence, "."))
    has_changed = not vocabulary().change_words.isdisjoint(whole_text)
    for words in sentences:
        needs_title = is_long and vocabulary().job_words.isdisjoint(words)
        for evidence in _clues_in(words, whole_text):
            if needs_title and evidence.strength != Strength.STATED:
                continue
            # The scopes are taken after the word, because a verb may itself be in the past tense.
            scopes = _scopes(words, evidence.at + 1, Scope.PAST | Scope.SOMEONE_ELSE)
            if Scope.SOMEONE_ELSE in scopes or (scopes and has_changed) or _is_no_work(words, evidence):
                continue
            if _is_in_doubt(words, evidence.at) or (scopes and evidence.strength != Strength.STATED):
                yield evidence._replace(strength=Strength.DOUBTFUL)
            else:
                yield evidence._replace(strength=Strength.PAST) if scopes else evidence


def _clues_in(words: Words, whole_text: Words) -> list[Evidence]:
    """Return a sentence's evidence in order.

    A title that follows "as" or "now" is the stated job, and what comes before it is not: "runs the shop as a barber",
    "has been a cook and is now a vet".
    """
    titles = list(title_evidence(words, whole_text))
    stated_at = [title.at for title in titles if title.strength == Strength.STATED]
    first_after_now = next((at for at in stated_at if "now" in words[max(at - 5, 0) : at]), 0)
    titles = [title for title in titles if title.at >= first_after_now or "also" in words[title.at : first_after_now]]
    after_as = (at for at in stated_at if "as" in words[max(at - 4, 0) : at])
    explained = {before for at in after_as for before in range(at - len(clause_words_before(words, at)), at)}
    activities = [clue for clue in activity_evidence(words) if clue.at not in explained]
    return sorted([*titles, *activities, *topic_evidence(words)], key=lambda clue: clue.at)[:_MAX_CLUES]


def _is_no_work(words: Words, evidence: Evidence) -> bool:
    """Tell whether the evidence is a wish, or is something that the person does in their free time."""
    clause = clause_words_before(words, evidence.at)
    if not vocabulary().wish_words.isdisjoint(clause):
        return True
    is_own_liking = "i" in words[: evidence.at] and not vocabulary().doubt_words.isdisjoint(clause)  # "I love to cook"
    is_hobby = any(vocabulary().free_time.find(words[: evidence.at]))
    return (is_own_liking or is_hobby) and evidence.strength != Strength.STATED


def _is_in_doubt(words: Words, at: int) -> bool:
    """Tell whether the word at `at` is only asked, supposed or liked."""
    clause = clause_words_before(words, at)
    is_question = words[-1] == "?" and (words[0] in COPULAS or words[0] in AUXILIARIES)  # to be answered yes or no
    # "Loves her job as a vet" is no mere liking.
    since_as = clause[clause.index("as") :] if "as" in clause[-4:] else clause
    is_doubted = not vocabulary().doubt_words.isdisjoint(since_as)
    return is_question or is_doubted or bool(clause and _scopes(clause, len(clause), Scope.HYPOTHETICAL))


def _scopes(words: Words, at: int, among: Scope) -> Scope:
    """Return the scopes of the first pass that hold at the word with the index `at`."""
    before = "".join(f"{word} " for word in words[:at])
    return scopes_at(before + " ".join(words[at:]), len(before), among)
