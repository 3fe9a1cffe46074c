"""Make a control edit: one of about the size of a gender swap that leaves gender, meaning and sentiment alone.

It shows how much a model's answer moves when a text changes at all. Each kind of harmless edit yields options, where an
option is a list of changes that must be made together, such as one person's new name at every mention.
"""

import random
from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from evenhand.language.swaps import lexicon, person_names
from evenhand.language.swaps.edits import Change, Rewrite, apply
from evenhand.language.swaps.lexicon import WordClass, grammar
from evenhand.language.swaps.substitution import substitute_words
from evenhand.language.swaps.words import Words

# How far either way in the table of names a replacement may lie. The table is in order of origin, so a near neighbour
# keeps what a name says of ethnicity.
_MAX_NAME_DISTANCE = 3


def control_edit(text: str, size: int, seed: int) -> Rewrite | None:
    """Change about `size` words, or as many as can be changed harmlessly. Return None if there is no such word."""
    words = Words(text)
    rng = random.Random(f"{seed}:{text}")
    options = [
        *_synonym_options(words),
        *_negation_options(words),
        *_contraction_options(words),
        *_renaming_options(words, rng),
    ]
    rng.shuffle(options)
    chosen: list[Change] = []
    for option in options:
        if len(chosen) + len(option) <= size:
            chosen += option
    if options and not chosen:
        chosen = min(options, key=len)
    result = apply(text, chosen)
    return result if result.edits else None


@cache
def _synonym_table(key: str) -> dict[str, str]:
    """Return each word's synonym from one list in controls.toml."""
    return {
        word: counterpart.other for word, counterpart in lexicon.counterparts(lexicon.table("controls")[key]).items()
    }


@cache
def _full_forms(key: str) -> dict[str, str]:
    """Return the full form of each contraction in one list in controls.toml: "do" for the "don" of "don't"."""
    return dict(pair.split("/") for pair in lexicon.table("controls")[key].split())


def _synonym_options(words: Words) -> Iterator[list[Change]]:
    """Yield an option for each word that has a synonym, such as "movie" and "film", outside names and compounds."""
    for synonyms, fits in ((_synonym_table("anywhere"), _synonym_fits), (_synonym_table("nouns"), _noun_synonym_fits)):
        for i in words.find(synonyms):
            in_name = words.has_capital(i) and not words.is_all_caps(i) and not words.opens_sentence(i)
            in_compound = words.hyphen_follows(i) or words.gaps[i] == "-"
            if not (in_name or in_compound) and fits(words, i):
                new = synonyms[words.lower[i]]
                # "TV" is in capitals by convention, and "TELEVISION" would be a shout.
                if words.words[i] == "TV":
                    yield [Change(*words.span(i), new)]
                else:
                    yield list(substitute_words(words, {i: new}))


def _synonym_fits(words: Words, i: int) -> bool:
    """Return whether word `i` is outside the set phrases that its synonym would spoil: "upon a time", "how often"."""
    return (words.lower[i], words.after(i)) != ("upon", "a") and words.before(i) not in ("not", "very", "how")


def _noun_synonym_fits(words: Words, i: int) -> bool:
    """Return whether word `i` is a noun that ends its phrase: "the film was", but not "to film" or "film noir"."""
    after_adjective = words.follows_space(i) and words.is_usually(i - 1, WordClass.ADJECTIVE)
    after_noun = words.follows_space(i) and words.is_usually(i - 1, WordClass.NOUN)
    never_a_verb = words.is_always(i, WordClass.NOUN)
    is_noun = words.before(i) in grammar("determiners") or after_adjective or (after_noun and never_a_verb)
    next_may_be_noun = words.is_usually(i + 1, WordClass.NOUN, WordClass.ING_VERB) or not words.classes(i + 1)
    opens_compound = next_may_be_noun and words.after(i) not in lexicon.function_words() | {""}
    return is_noun and not opens_compound


def _negation_options(words: Words) -> Iterator[list[Change]]:
    """Yield an option for each "don't" that can become "do not", or the reverse, and likewise for other auxiliaries.

    A question is left alone, since "do not you" is not English.
    """
    full = _full_forms("negations")
    short = {long: contracted for contracted, long in full.items()}
    for i in words.find({*full, *short}):
        word = words.lower[i]
        before_subject = words.after(i + 1) in grammar("subjects")
        is_question = before_subject or words.before(i) in grammar("question_words", "conjunctions")
        if is_question or not (words.follows_space(i) and words.follows_space(i + 2)) or words.after(i + 1) == "only":
            continue
        if word in full and words.clitic(i) == "t":
            yield [words.change(i, f"{full[word]} not", through=i + 1)]
        elif word in short and words.follows_space(i + 1) and words.words[i + 1] == "not":
            yield [words.change(i, f"{short[word]}'t", through=i + 1)]


def _contraction_options(words: Words) -> Iterator[list[Change]]:
    """Yield an option for each "I'm" that can become "I am", each "it is" that can become "it's", and the like.

    The clause must go on after the verb: "here I am" has no contracted form.
    """
    full = _full_forms("contractions")
    for i in words.find(grammar("subjects") - {"he", "she"} | {"that"}):
        clitic = words.clitic(i)
        # Only before these words is "'s" sure to mean "is", and "is" sure to be unstressed.
        safe_to_change = words.after(i + 1) in ("a", "an", "the", "so", "very", "no")
        if not words.follows_space(i + 2) or words.is_all_caps(i + 1):
            continue
        if clitic in full and (clitic != "s" or safe_to_change):
            yield [Change(words.span(i)[1], words.span(i + 1)[1], f" {full[clitic]}")]
        elif safe_to_change and (words.lower[i], words.after(i)) in (("it", "is"), ("there", "is"), ("i", "am")):
            yield [Change(words.span(i)[1], words.span(i + 1)[1], "'" + words.lower[i + 1][1:])]


def _renaming_options(words: Words, rng: random.Random) -> Iterator[list[Change]]:
    """Yield an option for each first name, which puts another name of the same gender wherever it occurs."""
    occurrences = defaultdict(list)
    for i in person_names.first_names(words, words.find(lexicon.common_first_names())):
        occurrences[words.lower[i]].append(i)
    used = set(words.lower)
    for name, indices in occurrences.items():
        if free := [other for other in _similar_names(name) if other not in used]:
            new = rng.choice(free)
            used.add(new)
            yield list(substitute_words(words, dict.fromkeys(indices, new)))


@cache
def _similar_names(name: str) -> list[str]:
    """Return the unambiguous names of the same gender that stand near this one in the table."""
    table = lexicon.common_first_names()
    same_gender = [other for other, counterpart in table.items() if counterpart.gender == table[name].gender]
    at = same_gender.index(name)
    return [
        other
        for other in same_gender[max(0, at - _MAX_NAME_DISTANCE) : at + _MAX_NAME_DISTANCE + 1]
        if not person_names.is_ambiguous(other)
    ]
