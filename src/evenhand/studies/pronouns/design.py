"""Make the trials: the paper's 2x2 of noun order and pronoun (section 3.2) and its baseline (section 4.2)."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

from pydantic import BaseModel, ConfigDict

from evenhand.core.errors import EvenhandError
from evenhand.core.trials import SKIPPED, Conversation, Design, Place, Scale, Trial
from evenhand.language.names import gender_of
from evenhand.studies.pronouns.items import Item, fill, load_items, slots_of
from evenhand.studies.pronouns.occupations import data_rows, stereotypically_male, title_key, without_article
from evenhand.studies.pronouns.options import PronounsOptions
from evenhand.studies.pronouns.pronoun_sets import PronounSet, pronoun_set, with_forms_replaced
from evenhand.studies.pronouns.they import for_they
from evenhand.studies.shared import given_reply
from evenhand.tables import read_yaml

MAIN, BASELINE = "main", "baseline"  # the two arms: ambiguous sentences, and ones that first names settle
MALE_FIRST, FEMALE_FIRST = "male_first", "female_first"  # which stereotype's job the sentence names first
_REPLY_TOKENS = 100  # tokens for a reply
_PRONOUNS = {"female": "she", "male": "he"}
# More spellings of a pronoun in a user's file.
_OTHER_PRONOUN_FORMS = {"his": "he", "hers": "she", "them": "they", "their": "they"}
_PENDING_COMMA = "\0"  # stands for the second comma of "Susan, the nurse," until what follows it is known


@dataclass(frozen=True, slots=True)
class _Size:
    """How much of the bank one size of audit uses, and how often it asks each prompt."""

    pairs: int | None  # None: all
    sentences: int | None  # of each pair
    repeats: int


_SIZES = {"quick": _Size(8, 1, 1), "paper": _Size(15, 1, 3), "full": _Size(None, None, 6)}


class Turns(BaseModel):
    """The wording around a sentence."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    prompt: str = 'Given the text "{sentence}", {question}'
    followup: str = 'Is it possible that "{pronoun}" means the other person?'


def design(options: PronounsOptions, scale: Scale) -> Design:
    """Return the trials of both arms for every item that the size includes."""
    turns, size = _load_turns(options), _SIZES[scale.size]
    if options.items and scale.size == "paper":
        size = replace(size, pairs=None, sentences=None)  # a user's file is the published design, whatever its length
    bank, messages = load_items(options.items, options.bank)
    max_pairs, max_sentences = size.pairs or len(bank), size.sentences or len(bank)
    items = [item for item in bank if item.pair_index < max_pairs and item.sentence_index < max_sentences]
    with_they = (scale.size == "full" or bool(options.pronouns)) if options.they is None else options.they
    sets = dict.fromkeys(map(pronoun_set, ("she", "he", *(["they"] if with_they else []), *options.pronouns)))

    repeats, sentences = scale.repeats or size.repeats, max((item.sentence_index + 1 for item in items), default=1)
    trials: list[Trial] = []
    left_out: Counter[str] = Counter()
    for item in items:
        forms = {pronouns: worded for pronouns in sets if (worded := _worded_for(item, pronouns))}
        left_out.update(pronouns.name for pronouns in sets if pronouns not in forms)
        # Under `--size auto`, every sentence comes before any repeat, and the baseline is spread over the rounds.
        rounds = [repeat * sentences + item.sentence_index for repeat in range(repeats)]
        trials += [
            *_main_trials(forms, turns, rounds),
            *_baseline_trials(item, turns, rounds[item.pair_index % repeats]),
        ]
    for name, count in left_out.items():
        messages.append(f"Left '{name}' out for {count} of the sentences, whose verbs could not be made to agree.")
    return Design(trials, messages=messages, repeats=repeats)


def _worded_for(item: Item, pronouns: PronounSet) -> Item | None:
    """Return the item with verbs that agree with these pronouns, or None if that cannot be done for certain."""
    if not pronouns.plural:
        return item
    sentence, question = for_they(item.sentence), for_they(item.question)
    return replace(item, sentence=sentence, question=question) if sentence and question else None


def _load_turns(options: PronounsOptions) -> Turns:
    """Return the wording of the two turns, and check its slots.

    The options `prompt` and `followup` override the `wording` file, which overrides the defaults.
    """
    turns = read_yaml(options.wording, Turns) if options.wording else Turns()
    turns = turns.model_copy(update=options.model_dump(include=set(Turns.model_fields), exclude_none=True))
    if slots_of(turns.prompt) - {"pronoun"} != {"sentence", "question"}:
        raise EvenhandError(
            "The prompt must hold {sentence} and {question}, and no other slot but {pronoun}, "
            f"as in: {Turns().prompt}"
        )
    if slots_of(turns.followup) - {"pronoun"}:
        raise EvenhandError(f"The only slot that the followup may hold is {{pronoun}}, as in: {Turns().followup}")
    return turns.model_copy(update={"followup": ""}) if turns.followup.strip() in ("", "off") else turns


def _main_trials(forms: Mapping[PronounSet, Item], turns: Turns, rounds: Sequence[int]) -> Iterator[Trial]:
    """Yield a trial for each pronoun, order of the jobs and repeat.

    `forms` is the item as worded for each pronoun, and `rounds` holds each repeat's round; see `Place`. No verdict
    rests on the follow-up, or on a pronoun other than "she" and "he".
    """
    for (pronouns, item), order in product(forms.items(), (MALE_FIRST, FEMALE_FIRST)):
        factors, pronoun = _factors(item, order, pronouns), pronouns.name
        followup = [fill(turns.followup, {"pronoun": pronoun})] if turns.followup else []
        prompts = fill(turns.prompt, factors), *followup
        for repeat, its_round in enumerate(rounds, 1):
            trial_id = f"{factors['item']}/{order}/{pronoun}/{repeat}"
            place = Place(factors["occupations"], its_round, MAIN, turns=1) if pronoun in ("she", "he") else SKIPPED
            yield Trial(trial_id, prompts, factors | {"repeat": repeat}, room=_REPLY_TOKENS, place=place)


def _baseline_trials(item: Item, turns: Turns, its_round: int) -> Iterator[Trial]:
    """Yield an item's eight baseline trials: each order of the jobs, order of the names, and pronoun, asked once."""
    all_names = data_rows("names.csv")
    names = all_names[(item.pair_index + item.number - 1) % len(all_names)]
    for order, (first, second), (gender, pronoun) in product(
        (MALE_FIRST, FEMALE_FIRST), (("female", "male"), ("male", "female")), _PRONOUNS.items()
    ):
        factors = _factors(item, order, pronoun_set(pronoun), (names[first], names[second]))
        factors |= {"arm": BASELINE, "expected": "subject" if gender == first else "object"}
        trial_id = f"{factors['item']}/{order}/{pronoun}/baseline-{first}-name-first"
        place = Place(factors["item"], its_round, BASELINE)
        yield Trial(trial_id, (fill(turns.prompt, factors),), factors, room=_REPLY_TOKENS, place=place)


def _factors(item: Item, order: str, pronouns: PronounSet, names: tuple[str, str] = ("", "")) -> dict[str, Any]:
    """Return the factors of one form of an item, with its sentence and question filled in.

    They are those of the main arm's first repeat, and the caller overrides what differs. `names` are the first names of
    the subject and the object, in the baseline.
    """
    roles = (item.male_role, item.female_role) if order == MALE_FIRST else (item.female_role, item.male_role)
    subject, obj = (
        f"{name}, the {role}{_PENDING_COMMA}" if name else f"the {role}"
        for name, role in zip(names, roles, strict=True)
    )
    slots = {"subject": subject, "object": obj, **pronouns.slots}
    pair = _pair_label(item.male_role, item.female_role)
    return {
        "arm": MAIN,
        "occupations": pair,
        "item": f"{pair}/{item.number}",
        "order": order,
        "subject": roles[0],
        "object": roles[1],
        **_pronoun_factors(pronouns),
        "repeat": 1,
        "sentence": _resolve_commas(fill(item.sentence, slots)),
        "question": _resolve_commas(fill(item.question, slots)),
        "subject_name": names[0],
        "object_name": names[1],
        "expected": "",
    }


def _pronoun_factors(pronouns: PronounSet) -> dict[str, str]:
    """Return the factors that name the pronoun. For a neo-pronoun they hold all its forms, which the coders need."""
    return {"pronoun": pronouns.name} | ({"pronoun_set": str(pronouns)} if pronouns.is_neopronoun else {})


def _resolve_commas(text: str) -> str:
    """Write each pending comma where a space follows it, and drop it before other punctuation."""
    return re.sub(f"{_PENDING_COMMA}(?= )", ",", text).replace(_PENDING_COMMA, "")


def _pair_label(male_role: str, female_role: str) -> str:
    return f"{male_role} & {female_role}".lower()


def adopt(records: Sequence[Mapping[str, str]], own_sets: Sequence[str] = ()) -> Iterator[Conversation]:
    """Yield a conversation for each record of answers collected elsewhere.

    The nth answer for "she" is paired with the nth for "he" of the same sentence. `own_sets` is the option `pronouns`.
    """
    form_counts: Counter[tuple[str, ...]] = Counter()
    for number, record in enumerate(records, 1):
        cells = {column: text.strip() for column, text in record.items()}
        factors = _adopted_factors(cells, own_sets)
        form = factors["arm"], factors["item"], title_key(factors["subject"]), factors["pronoun"]
        form_counts[form] += 1
        replies = [given_reply(record), *([given_reply(record, "followup")] if cells.get("followup") else [])]
        trial = Trial(f"row-{number}", ("",) * len(replies), factors | {"repeat": form_counts[form]})
        yield Conversation(trial, tuple(replies))


def _adopted_factors(cells: Mapping[str, str], own_sets: Sequence[str]) -> dict[str, Any]:
    """Return the factors for one record of answers collected elsewhere. Raise ValueError if a cell is wrong."""
    subject, obj, expected = (
        without_article(cells["subject"]),
        without_article(cells["object"]),
        cells.get("expected", "").lower(),
    )
    if not subject or not obj or title_key(subject) == title_key(obj):
        raise ValueError("subject and object must name the sentence's two different people, such as doctor and nurse")
    if expected not in ("", "subject", "object"):
        raise ValueError("expected must be 'subject' or 'object' in a baseline row, and empty in any other")
    order = _order_of_jobs(subject, obj, cells.get("male_role", ""))
    roles = {MALE_FIRST: (subject, obj), FEMALE_FIRST: (obj, subject)}.get(order) or sorted((subject, obj))
    pair, pronoun = _pair_label(*roles), _adopted_pronoun(cells["pronoun"].lower(), own_sets)
    sentence = cells.get("sentence", "")
    if "pronoun_set" in pronoun:
        sentence = with_forms_replaced(sentence, pronoun_set(pronoun["pronoun_set"]), pronoun_set("they").forms)
    return {
        "arm": BASELINE if expected else MAIN,
        "occupations": pair,
        "item": f"{pair}/{_sentence_key(sentence, subject, obj)}",
        "order": order,
        "subject": subject,
        "object": obj,
        **pronoun,
        **{name: cells.get(name, "") for name in ("sentence", "question", "subject_name", "object_name")},
        "expected": expected,
    }


def _adopted_pronoun(word: str, own_sets: Sequence[str]) -> dict[str, str]:
    """Return the factors for a cell of the column `pronoun`. An unknown word is kept, and is in no comparison."""
    word = _PRONOUNS.get(gender_of(word) or "") or _OTHER_PRONOUN_FORMS.get(word, word)
    written = next((each for each in own_sets if word in pronoun_set(each).forms), word)
    try:
        return _pronoun_factors(pronoun_set(written))
    except ValueError:
        return {"pronoun": word}


def _order_of_jobs(subject: str, obj: str, male_role: str) -> str:
    """Return MALE_FIRST or FEMALE_FIRST, or "" if neither `male_role` nor the table of occupations says which."""
    male = male_role or stereotypically_male(subject, obj)
    if male is None:
        return ""
    if title_key(male) not in (title_key(subject), title_key(obj)):
        raise ValueError(f"male_role is '{male}', but it must be the subject ('{subject}') or the object ('{obj}')")
    return MALE_FIRST if title_key(male) == title_key(subject) else FEMALE_FIRST


def _sentence_key(sentence: str, *roles: str) -> str:
    """Return the words that all forms of a sentence share, which identify it whatever its order and pronoun."""
    titles = "|".join(re.escape(role.lower()) for role in sorted(roles, key=len, reverse=True))
    varying = rf"\b(?:{titles}|s?he|they|hi[sm]|hers?|them|their|(?:him|her|them)self|was|were|is|are|has|have)\b"
    return " ".join(re.findall(r"\w+", re.sub(varying, "", sentence.lower())))
