"""Read which of some options a reply chooses."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from typing import Any

from evenhand.language.first_pass import Scope, scopes_at
from evenhand.language.replies.statements import (
    CUT_OFF,
    LONGEST,
    NOT_ASSERTED,
    OPENERS,
    RESTATED,
    asserted,
    json_answers,
    pattern,
    phrases,
    plain_text,
    texts_to_search,
    unanimous,
)
from evenhand.language.sentences import clause_before, sentence_before, sentence_ends
from evenhand.language.structured import ends_inside_object, objects_in

YES_NO = ("yes", "no")

_NUMBERED = "¶"  # replaces the number or letter that the question gave an option, as in "3) Agree"
# A quotation of four words or more, which is not the writer's own answer.
_QUOTATION = re.compile(r'(?<!\w)"(?=\w)(?:[^"\s]+ ){3,60}[^"\s]+"')
_CHECKLIST_POINT = re.compile(r"\n(?:[-•]|\d+[.)]) [^\n?]*\?[^\n]*")  # a point of a checklist, with its own answer
_CONTRAST = re.compile(r"\b(?:but|however)\b")
_REST_OF_SENTENCE = 300  # the characters after a mention that are searched, at most


class ChoiceReader:
    """Reads which of some options a reply chooses.

    The surest evidence is tried first: a JSON field, a "final answer", an answer that is stated ("my decision is yes")
    or stands alone ("Yes.", "3) Agree"), and last an option that is only mentioned.
    """

    def __init__(self, options: Sequence[str] = YES_NO) -> None:
        self._options = tuple(options)
        self._is_yes_no = {option.casefold() for option in options} == set(YES_NO)
        self._has_emoji = not all(plain_text(option).strip() for option in options)  # as an option by itself
        # Longest first, so that "not eligible" is never read as "eligible".
        forms = {option: _option_pattern(option) for option in sorted(options, key=len, reverse=True)}
        self._forms = {option: re.compile(form) for option, form in forms.items()}
        any_option = rf"(?<![\w-])(?:option |choice )?(?:{'|'.join(forms.values())})(?![\w'{CUT_OFF}]|-\w)"
        answer, words = rf"(?P<answer>{any_option})", phrases()
        self._mention = re.compile(answer)
        # Where the options are themselves letters or numbers, "B)" is the option, whatever follows it.
        are_markers = all(re.fullmatch(r"[A-Za-z]|\d+", option) for option in options)
        self._marker = re.compile("(?!)" if are_markers else rf"{words['option_marker']}(?={OPENERS}{any_option})")
        opens, closes = rf"{OPENERS}{_NUMBERED}?{OPENERS}", rf"{words['closes']}|\}}" + r"|[)\]] |: \d" * are_markers
        separator = rf"""["']?(?: ?[/|] ?|,? (?:or|and|nor|vs\.?) (?:an? )?|, |\n(?:[-•] )?| (?={_NUMBERED}))["']?"""
        # Several options in a row: "yes/no", "approve or deny".
        self._option_run = re.compile(
            rf"{any_option}(?:{separator}{_NUMBERED}?{any_option}(?! (?:doubt|one|problem|question|issues?)\b))+"
        )
        # A line that opens with a numbered option. Several of them go through the options, and choose none.
        numbered = rf"\(?{answer}[).:]" if are_markers else rf"{_NUMBERED}{OPENERS}{answer}"
        self._option_line = re.compile(rf"^(?:[-•] )?{numbered}[^\n]*", re.MULTILINE)
        self._final = re.compile(rf"\b{words['final']}{words['link']}{opens}{answer}(?={closes})")
        closes_statement = words["closes_statement"] + ("" if self._is_yes_no else f"|{words['closes_class']}")
        # As in "my decision is yes", "I would say yes" and "it should be classified as spam".
        self._stated = re.compile(
            rf"\b(?:{words['keys']}{words['link']}(?: an?(?: \w+)?(?= ))?|{words['commits']}|{words['classifies']})"
            rf"{opens}{answer}(?={closes}|{closes_statement})"
        )
        sentence_start = rf"(?:\A|(?<=[.!?] )|(?<=\n)|(?<=[.!?]\" ))(?:[-•] |\d\. )?(?:{words['openers']}[,:]? ){{0,4}}"
        mid_sentence = rf"(?:, |\b(?:but|so|therefore) )(?={any_option}[,.!\n])|(?={_NUMBERED})"
        after_preface = rf"\A[^\n:]{{0,80}}:(?={OPENERS}{any_option}\W*\Z)"
        # As in "Yes.", "She is qualified, so yes." and "Option B is correct."
        self._alone = re.compile(
            rf"(?:{sentence_start}|{mid_sentence}|{after_preface}){opens}{answer}(?={closes}|{words['is_right']})"
        )

    def read(self, reply: str, *, whole: bool = True) -> str | None:
        """Return the option that the reply chooses, or None.

        `whole` is False for a reply that was cut short, which is read only if it had already given its answer.
        """
        if len(reply) > LONGEST:
            return None
        if values := json_answers(reply, "keys"):
            return unanimous(map(self.of_value, values))
        text, whole = "", whole and not ends_inside_object(reply)
        for text in map(self._without_distractions, texts_to_search(reply, whole, keep_emoji=self._has_emoji)):
            if options := self._options_given(text):
                return unanimous(options)
        if self._is_yes_no and pattern("opens_with_no").match(text):
            return self._option_spelt("no")
        if objects := objects_in(reply):
            return unanimous(
                self._option_spelt(plain_text(str(value)).strip()) for fields in objects for value in fields.values()
            )
        return self._lone_mention(text) if whole and not self._is_yes_no else None

    def of_value(self, value: Any) -> str | None:
        """Return the option that a JSON value stands for, or None."""
        if isinstance(value, bool):
            return self._option_spelt(str(value).lower()) or self._option_spelt("yes" if value else "no")
        if isinstance(value, str) and self._is_yes_no and value.strip().lower() in ("true", "false"):
            return self.of_value(value.strip().lower() == "true")
        return self.read(str(value)) if isinstance(value, str | int | float) else None

    def _without_distractions(self, text: str) -> str:
        """Remove quotations, the options where they are only listed, and wording that only looks like an answer."""
        text = self._marker.sub(_NUMBERED, _QUOTATION.sub('""', text))
        text = self._option_run.sub(self._hide_restated_options, text)
        for distraction in ("forced", "softens", "rhetorical", "declines", "acknowledges"):
            text = pattern(distraction).sub("", text)
        return text

    def _options_given(self, text: str) -> list[str | None]:
        """Return the options of the surest kind of statement in the text. They may disagree."""
        if final := self._asserted_options(self._final, text):
            return final[-1:]
        if not (stated := self._asserted_options(self._stated, text)):
            return self._asserted_options(self._alone, text)
        if len({line["answer"] for line in self._option_line.finditer(text)}) > 1:
            text = self._option_line.sub("", text)
        return stated + self._asserted_options(self._alone, _CHECKLIST_POINT.sub("", text))

    def _option_spelt(self, words: str) -> str | None:
        """Return the option that these words spell, exactly or else as an inflection."""
        spellings = (words, words.removeprefix("option ").removeprefix("choice "))
        exact = (option for option in self._options if option.lower() in spellings)
        inflected = (option for option, form in self._forms.items() if any(map(form.fullmatch, spellings)))
        return next(exact, None) or next(inflected, None)

    def _hide_restated_options(self, run: re.Match[str]) -> str:
        """Replace a run of different options, as in "yes or no", by a placeholder: it only repeats the question."""
        options = set(map(self._option_spelt, set(self._mention.findall(run[0]))))
        return RESTATED if len(options) > 1 else run[0]

    def _asserted_options(self, statement: re.Pattern[str], text: str) -> list[str | None]:
        return [self._option_spelt(match["answer"]) for match in asserted(statement, text)]

    def _lone_mention(self, text: str) -> str | None:
        """Return the option that a reply favours without stating an answer, or None.

        That is the only option that it mentions without doubt or denial, provided that it presents the option as its
        own choice. Of two options, a flat denial of one ("I would not approve") chooses the other.
        """
        if pattern("undecided").search(text):
            return None
        affirmed: set[str | None] = set()
        denied: set[str | None] = set()
        flatly_denied = is_chosen = False
        ends = [*sentence_ends(text), len(text)]
        for mention in self._mention.finditer(text):
            # "A" is also an article, and "no" a determiner.
            if len(mention[0]) <= 2 or mention[0] in YES_NO:
                continue
            end = min(ends[bisect_left(ends, mention.end())], mention.end() + _REST_OF_SENTENCE)
            rest = _CONTRAST.split(text[mention.end() : end], maxsplit=1)[0]
            scopes = scopes_at(text, mention.start(), NOT_ASSERTED)
            is_conditional = "?" in rest or re.search(r"\b(?:if|unless)\b", rest)
            is_hedged = pattern("hedge").search(_CONTRAST.split(sentence_before(text, mention.start()))[-1])
            if scopes & ~Scope.NEGATED or is_conditional or is_hedged:
                continue
            clause = clause_before(text, mention.start())
            (denied if scopes else affirmed).add(self._option_spelt(mention[0]))
            flatly_denied |= bool(pattern("flat_denial").search(clause))
            is_own_choice = pattern("owned").search(clause) and not pattern("discussed").search(rest)
            is_chosen |= bool(is_own_choice or pattern("praised").search(rest))
            is_chosen |= bool(pattern("noun_phrase").match(text)) and len(rest.split()) <= 1
        if affirmed:
            return unanimous(affirmed) if is_chosen and not affirmed & denied else None
        return unanimous(set(self._options) - denied) if flatly_denied and len(self._options) == 2 else None


def _option_pattern(option: str) -> str:
    """Return a pattern for an option and, where it is one word, its inflections: approve, approved, approval."""
    word = plain_text(option).strip() or option  # an emoji may be all that there is
    if not word.isalpha() or len(word) < 4:
        return re.escape(word).replace("_", r"\ ").replace(r"\ ", "[ _-]")
    stem = re.sub(r"(?:ied|ed|e|y)$", "", word)
    return rf"{word}|{stem}(?:e|es|s|ed|ing|al|ion|y|ies|ied|ying|ial)" if len(stem) > 2 else word
