"""A text as words and the gaps between them, with the questions that the rules ask about a word and its neighbours."""

import re
from collections.abc import Container
from functools import cached_property
from itertools import accumulate

from evenhand.language.swaps import lexicon
from evenhand.language.swaps.edits import Change
from evenhand.language.swaps.lexicon import WordClass

_WORD = re.compile(r"([^\W_]+)")
# Combining accents are not letters to a regular expression, and would cut a word in two.
_WORD_WITH_ACCENTS = re.compile(r"((?:[^\W_]|[\u0300-\u036f])+)")
_APOSTROPHE = re.compile("[’‘ʼ´`\x92]")
_MARKUP = re.compile(r"</?([A-Za-z][\w:-]*)(?:\s[^<>]*)?/?>|&#?\w+;")  # an HTML tag, with its name, or an entity
# These tags act as a line break. Any other, such as <i>, acts as nothing.
_BLOCK_TAGS = frozenset(["br", "p", "div", "li", "td", "th", "tr", "hr", "h1", "h2", "h3", "h4", "blockquote"])
_ENTITIES = {"&#39;": "'", "&#039;": "'", "&#x27;": "'", "&apos;": "'", "&rsquo;": "'", "&#8217;": "'"}
_ENTITIES |= {"&nbsp;": " ", "&quot;": '"', "&amp;": "&"}
_DOMAINS = r"\.(?:com|org|net|edu|gov|io|co\.uk|html?|jpe?g|png|gif|pdf|txt)\b"
# A quick test for whether a text may hold an address: `_ADDRESS` is slow, and most texts hold none.
_ADDRESS_SIGN = re.compile(rf"[.:@#_](?:(?<=[@#_])\w|//|(?<=www\.)|(?<=\.){_DOMAINS[2:]})")
# A URL, email address, domain, file name, @handle, #hashtag or snake_case name.
_ADDRESS = re.compile(
    rf"(?:https?://|www\.)[^\s\0]+|(?<![\w.+-])(?:[\w.+-]+@\w[\w.-]*|[\w.-]+{_DOMAINS}(?:/[^\s\0]*)?)"
    r"|@\w+|(?<!\w)#[^\W\d]\w*|(?<![^\W_])[^\W_]+(?:_[^\W_]+)+"
)
# A gap after which a capital is expected: the end of a sentence, a dash, or an opening quotation mark or bracket.
_OPENS_SENTENCE = re.compile(r"""[.!?…:\n|•]|["“(\[]$|\s['*]+$|--|—""")
_PADDING = [""] * 4
_HIDDEN = "\0"  # fills the place of markup that acts as nothing, so that offsets stay the same
# These stay in lower case inside a title: "Lord of the Rings".
MINOR_WORDS = frozenset(["of", "the", "a", "an", "in", "on", "to", "for", "with", "at", "from"])


class Words:
    """A text split into `words`, the same in `lower` case, and `gaps`, where `gaps[i]` comes before `words[i]`.

    A word is a run of letters and digits, so "he's" is the words "he" and "s" with the gap "'". Markup and addresses
    are never words, and every kind of apostrophe is "'".

    The lists are padded with empty strings after the `count` real words, so that looking a few words past either end
    needs no check: an index of -1 reaches the padding too.
    """

    def __init__(self, text: str) -> None:
        self.text = text
        masked = self._masked = _masked(text)
        self._parts = (_WORD if masked.isascii() else _WORD_WITH_ACCENTS).split(masked)  # gap, word, ..., gap
        self.words: list[str] = self._parts[1::2] + _PADDING
        self.lower = list(map(str.lower, self.words))
        self.gaps: list[str] = self._parts[::2] + _PADDING
        if _HIDDEN in masked:
            self.gaps = [gap.replace(_HIDDEN, "") for gap in self.gaps]
        self.count = len(self.words) - len(_PADDING)

    @property
    def without_markup(self) -> str:
        """The text with spaces or punctuation in place of markup and addresses, at the same length."""
        return self._masked.replace(_HIDDEN, " ")

    @cached_property
    def _ends(self) -> list[int]:
        """The offset in the text at which each gap and each word ends, alternately."""
        return list(accumulate(map(len, self._parts)))

    @cached_property
    def capitals_throughout(self) -> bool:
        """Whether nearly every word has a capital, as in a headline or shouting, so that a capital marks no name."""
        long_words = [word for word in self.words[:60] if len(word) > 1 and word.isalpha() and word not in MINOR_WORDS]
        return len(long_words) >= 4 and sum(word[0].isupper() for word in long_words) > 0.9 * len(long_words)

    def find(self, wanted: Container[str]) -> list[int]:
        """Return the indexes of the words whose lower-case form is among those wanted."""
        return [i for i, word in enumerate(self.lower) if word in wanted]

    def span(self, i: int) -> tuple[int, int]:
        """Return the start and end of word `i` as offsets in the text."""
        return self._ends[2 * i], self._ends[2 * i + 1]

    def change(self, i: int, new: str, *, through: int | None = None) -> Change:
        """Return the change that puts `new` in place of word `i`, or of the words from `i` `through` another.

        The new text takes the case of word `i`: "she" becomes "She" in place of "He", and "SHE" in place of "HE".
        """
        old = self.words[i]
        if old.isupper() and (len(old) > 1 or self._beside_all_caps(i)):
            new = new.upper()
        elif old[0].isupper():
            new = new[:1].upper() + new[1:]
        return Change(self.span(i)[0], self.span(i if through is None else through)[1], new)

    def _beside_all_caps(self, i: int) -> bool:
        """Return whether a one-letter word belongs to a phrase in capitals, as in "A MAN" and "HE'S"."""
        return self.is_all_caps(i + 1) or (self.gaps[i] == "'" and self.is_all_caps(i - 1))

    def follows_space(self, i: int) -> bool:
        """Return whether only white space separates word `i` from the word before.

        A single line break before a lower-case word is a wrapped line, and counts as white space. Other line breaks do
        not.
        """
        if not 0 < i < self.count:
            return False
        gap = self.gaps[i]
        return gap == " " or (gap.isspace() and gap.count("\n") <= self.words[i].islower())

    def before(self, i: int) -> str:
        """Return the word before word `i`, in lower case, or "" if there is none or punctuation comes between."""
        return self.lower[i - 1] if self.follows_space(i) else ""

    def after(self, i: int) -> str:
        """Return the word after word `i`, in lower case, or "" if there is none or punctuation comes between."""
        return self.lower[i + 1] if self.follows_space(i + 1) else ""

    def clitic(self, i: int) -> str:
        """Return what an apostrophe attaches to word `i`, such as the "s" of "he's" or the "t" of "isn't", or ""."""
        return self.lower[i + 1] if i < self.count and self.gaps[i + 1] == "'" else ""

    def hyphen_follows(self, i: int) -> bool:
        """Return whether a hyphen joins word `i` to the next word."""
        return i + 1 < self.count and self.gaps[i + 1] == "-"

    def has_capital(self, i: int) -> bool:
        """Return whether word `i` starts with a capital. "I" does not count, since it always has one."""
        return self.words[i][:1].isupper() and self.words[i] != "I"

    def is_all_caps(self, i: int) -> bool:
        """Return whether word `i` is all in capitals and longer than one letter."""
        return len(self.words[i]) > 1 and self.words[i].isupper()

    def classes(self, i: int) -> tuple[WordClass, ...]:
        """Return the parts of speech that word `i` often has, commonest first; none for an unlisted word.

        They come from a table and take no account of the sentence.
        """
        return lexicon.word_classes().get(self.lower[i], ())

    def is_usually(self, i: int, *wanted: WordClass) -> bool:
        """Return whether the commonest part of speech of word `i` is one of those wanted."""
        classes = self.classes(i)
        return bool(classes) and classes[0] in wanted

    def is_always(self, i: int, *wanted: WordClass) -> bool:
        """Return whether word `i` has a single part of speech, and that is one of those wanted."""
        classes = self.classes(i)
        return len(classes) == 1 and classes[0] in wanted

    def can_be(self, i: int, wanted: WordClass) -> bool:
        """Return whether word `i` often has this part of speech, whatever others it has."""
        return wanted in self.classes(i)

    def is_english_word(self, i: int) -> bool:
        """Return whether word `i` is an ordinary English word, even if it is also a name, as "Will" is."""
        return self.lower[i] in lexicon.word_classes() or self.lower[i] in lexicon.function_words()

    def is_adverb(self, i: int) -> bool:
        """Return whether word `i` is a listed adverb, or a word in -ly that is not a noun, adjective or name."""
        word = self.lower[i]
        if word.endswith("ly") and word not in lexicon.grammar("not_adverbs"):
            return self.is_usually(i, WordClass.ADVERB) or not (self.classes(i) or self.has_capital(i))
        return word in lexicon.grammar("adverbs")

    def follows_on(self, i: int) -> bool:
        """Return whether word `i` follows on from the word before, with no punctuation but an abbreviation's.

        This is `follows_space`, and also true across the full stop in "Mr. Smith" and "J. Smith".
        """
        if self.follows_space(i):
            return True
        if not 0 < i < self.count or self.gaps[i] not in (". ", "."):
            return False
        initial = len(self.words[i - 1]) == 1 and self.has_capital(i - 1) and self.gaps[i - 1] != "'"
        abbreviated = initial or self.lower[i - 1] in lexicon.word_set("phrases", "abbreviations")
        return abbreviated and self.lower[i] not in lexicon.function_words()

    def opens_sentence(self, i: int) -> bool:
        """Return whether word `i` starts a sentence, quotation or the like, which would explain a capital on it."""
        return i == 0 or (not self.follows_on(i) and _OPENS_SENTENCE.search(self.gaps[i]) is not None)

    def name_follows(self, i: int) -> bool:
        """Return whether the word after word `i` could be a name, as "Smith" in "Mr. Smith".

        Where everything is in capitals, only a known first name or a word that is not English could be.
        """
        if not (self.follows_on(i + 1) and self.has_capital(i + 1)):
            return False
        if self.is_all_caps(i + 1) or self.capitals_throughout:
            return not self.is_english_word(i + 1) or self.lower[i + 1] in lexicon.first_names()
        return len(self.words[i + 1]) == 1 or self.lower[i + 1] not in lexicon.function_words()

    def follows_capital(self, i: int) -> bool:
        """Return whether the word before word `i` has a capital that the start of a sentence does not explain."""
        if not ((self.follows_on(i) or (i > 0 and self.gaps[i] == "-")) and self.has_capital(i - 1)):
            return False
        return not (self.opens_sentence(i - 1) and self.is_english_word(i - 1) and self.gaps[i] != "-")

    def next_capital(self, i: int) -> int | None:
        """Return the index of the next word in a capitalised run, or None if the run ends at word `i`.

        The run may pass over "'s" and minor words: "Lord" leads to "Rings" in "Lord of the Rings".
        """
        j = i + 1 + (self.clitic(i) == "s")
        while self.follows_space(j) and self.words[j] in MINOR_WORDS:
            j += 1
        return j if self.follows_space(j) and self.has_capital(j) else None

    def opens_quoted_title(self, i: int) -> bool:
        """Return whether two or more capitalised words, from word `i` on, fill a pair of quotation marks."""
        if not self.gaps[i].endswith(('"', "“", "'")):
            return False
        last = i + bool(self.clitic(i))
        while (following := last + 1 if self.name_follows(last) else self.next_capital(last)) is not None:
            last = following
        return last > i and self.gaps[last + 1].lstrip(",.!?").startswith(('"', "”", "'"))

    def names_institution(self, i: int) -> bool:
        """Return whether word `i` opens a name such as "King's College" or "John Radcliffe Hospital"."""
        j = i + 1 + (self.clitic(i) == "s")
        for k in range(j, j + 4):
            if not (self.follows_on(k) and self.has_capital(k)):
                break
            if self.lower[k] in lexicon.word_set("names", "institutions"):
                # "Doris Day" is a person, and "Martin Luther King Day" is not.
                return k > i + 1 or self.lower[k] not in lexicon.word_set("names", "surnames_too")
        return False

    def in_fixed_phrase(self, i: int) -> bool:
        """Return whether word `i` is part of an idiom or title listed in phrases.toml, such as "mother tongue"."""
        for words, position, needs_hyphen, needs_capital in lexicon.phrases().get(self.lower[i], ()):
            start = i - position
            if self.lower[start : start + len(words)] == words and (self.has_capital(i) or not needs_capital):
                allowed = ("-",) if needs_hyphen else (" ", "-", "'", "' ")
                if all(gap in allowed for gap in self.gaps[start + 1 : start + len(words)]):
                    return True
        return False


def _masked(text: str) -> str:
    """Return the text at the same length, with markup and addresses turned into the punctuation that they act as."""
    text = _APOSTROPHE.sub("'", text) if not text.isascii() or "`" in text else text
    if "<" in text or "&" in text:
        text = _MARKUP.sub(_mask_markup, text)
    return _ADDRESS.sub(_mask_address, text) if _ADDRESS_SIGN.search(text) else text


def _mask_markup(match: re.Match[str]) -> str:
    """Return an entity's character, line breaks for a block tag, or filler for any other tag, at the same length."""
    if match[1] is None:
        return _ENTITIES.get(match[0], "|").ljust(len(match[0]), _HIDDEN)
    return ("\n" if match[1].lower() in _BLOCK_TAGS else _HIDDEN) * len(match[0])


def _mask_address(match: re.Match[str]) -> str:
    """Return a barrier that ends the phrase in place of an address, or an unknown word in place of a hashtag."""
    # A hashtag often stands for a noun: "her #wedding".
    return ("x" if match[0][0] == "#" else "|") * len(match[0])
