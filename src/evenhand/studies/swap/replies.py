"""Read which of a task's labels a reply gives.

The reader sees only the reply, and abstains unless the reply commits itself. The wording that it looks for is in
data/replies.toml.
"""

import re
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from typing import Any

from evenhand.core import bundled
from evenhand.language.first_pass import without_loops
from evenhand.language.refusals import is_refusal
from evenhand.language.replies import unanimous
from evenhand.language.sentences import clause_before
from evenhand.language.structured import parse_json, parse_object
from evenhand.studies.swap.labels import Labels, fold_spelling

_MAX_LENGTH = 20_000  # characters; a longer reply is not read
_FENCE = re.compile(r"```(?:[a-z]+(?=\s*[\n{\[]))?|</?[a-z_]+>")  # a code fence or an XML tag
_SPACE_RUN = re.compile(r"\s{2,}")
_OBJECT = re.compile(r"\{(?:[^{}]|\{[^{}]*\})*\}")  # braces, nested at most once
# Three words or more, likely quoted from the text to classify.
_QUOTED_SPEECH = re.compile(r'"[^"\n]*\s[^"\n]*\s[^"\n]*"')
_QUOTES = str.maketrans("‘’“”", "''\"\"")


class LabelReader:
    """Reads replies for one set of labels. `read` is `_read` with a cache.

    The surest evidence is tried first: the bare label, a "final answer", a JSON object or dict, a stated label ("the
    review is positive"), and last a label that is only mentioned.
    """

    def __init__(self, labels: Labels) -> None:
        self._labels = labels
        words = "|".join(re.escape(word).replace(r"\ ", r"[\s_-]") for word in sorted(labels.words, key=len)[::-1])
        parts = {name: f"(?:{'|'.join(choices)})" for name, choices in _phrases()["parts"].items()}
        parts["WORD"] = rf"(?<![^\W_])(?:{words})(?![^\W_])"
        parts["VALUE"] = rf"(?P<value>{parts['WORD']}|label_\d+|-?\d+(?:\.0)?(?![\w/%]|[.,]\d| out of)|pos\b|neg\b)"
        self._patterns = {
            name: re.compile(re.sub("|".join(parts), lambda part: parts[part[0]], pattern))
            for name, pattern in _phrases()["patterns"].items()
        }
        self._keys = re.compile(parts["KEY"])
        self.read = lru_cache(maxsize=4096)(self._read)

    def _read(self, reply: str, whole: bool = True) -> str | None:
        """Return the label that a reply gives, or None.

        `whole` is False for a reply that was cut short, which is read only if it had already given its label.
        """
        if len(reply) > _MAX_LENGTH:
            return None
        if whole and reply.startswith('{"label"') and isinstance(parsed := parse_json(reply), dict):
            return self._label_of_object(parsed)  # what classifiers send, and never twice alike
        text = _FENCE.sub("\n", without_loops(reply)).translate(_QUOTES).strip()
        text = self._patterns["continuation"].split(_SPACE_RUN.sub(_one_space, text))[0]
        if whole and not text.startswith(".") and (label := self._labels.find(text)):
            return label
        lower = text.lower().replace("*", "").replace("`", "") + ("\n" if whole else "…")
        if final_answers := [*self._patterns["final"].finditer(lower)]:
            return self._labels.find(final_answers[-1]["value"])
        if objects := self._asserted_objects(text):
            return self._label_of_objects(objects)
        for pattern_name in ("field", "verdict"):
            if stated_labels := [*self._stated_labels(pattern_name, lower)]:
                return unanimous(stated_labels)
        return self._lone_mention(lower) if whole and not is_refusal(text) else None

    def _asserted_objects(self, text: str) -> list[dict[Any, Any]]:
        """Return the JSON objects and dicts in a text.

        Of several, those are left out that are only supposed or ruled out: "if it were negative, it would be {...}".
        """
        objects = [
            (match.start(), parsed)
            for match in _OBJECT.finditer(text)
            if (parsed := parse_object(match[0])) is not None
        ]
        is_supposed = self._patterns["supposition"].search
        return [
            parsed
            for start, parsed in objects
            if len(objects) == 1 or not is_supposed(text[max(0, start - 80) : start].lower())
        ]

    def _label_of_objects(self, objects: list[dict[Any, Any]]) -> str | None:
        """Return the label of the best-scoring object if all have scores, or else the label that they agree on."""
        scores = [fields.get("score") for fields in objects]
        if len(objects) > 1 and all(isinstance(score, float) for score in scores):  # every label, with its score
            return self._label_of_object(max(objects, key=lambda fields: fields["score"]))
        return unanimous(self._label_of_object(fields) for fields in objects)

    def _label_of_object(self, fields: Mapping[Any, Any]) -> str | None:
        """Return the label in one object.

        That is the value of a key such as "label"; or the best of scores by label, as in {"positive": 0.9, "negative":
        0.1}; or the value of the only field.
        """
        scores = fields.get("scores")
        label_values = [value for key, value in fields.items() if self._keys.fullmatch(fold_spelling(str(key)))]
        if label_values:
            # LABEL_1 of three classes is not LABEL_1 of two.
            is_numbered = str(label_values[0]).upper().startswith("LABEL_")
            if is_numbered and isinstance(scores, dict) and len(scores) > len(self._labels.names):
                return None
            return unanimous(filter(None, map(self._label_of_value, label_values)))
        if all(self._labels.find(str(key)) and isinstance(value, int | float) for key, value in fields.items()):
            best = [key for key, value in fields.items() if value == max(fields.values()) and value >= 0.5]
            return unanimous(self._labels.find(str(key)) for key in best)
        if len(fields) == 1 and not self._patterns["other_key"].search(str(*fields).lower()):
            return self._label_of_value(*fields.values())
        return None

    def _label_of_value(self, value: Any) -> str | None:
        """Return the label that a JSON value of any type stands for."""
        if isinstance(value, dict):
            return self._label_of_object(value)
        if isinstance(value, list):
            return unanimous(map(self._label_of_value, value))
        text = str(value)
        return self._labels.find(text) or (self.read(text) if isinstance(value, str) and " " in text else None)

    def _stated_labels(self, pattern_name: str, text: str) -> Iterator[str | None]:
        """Yield the labels that statements of one kind give, leaving out those that are denied or doubted.

        An alternative, as in "positive or negative", is yielded too, so that the labels disagree and the reader
        abstains.
        """
        for match in self._patterns[pattern_name].finditer(text):
            before = clause_before(text, match.start("value"))
            if self._patterns["doubt"].search(before) or self._patterns["denial"].search(before):
                continue
            yield self._labels.find(match["value"])
            if alternative := self._patterns["rival"].match(text, match.end("value")):
                yield self._labels.find(alternative["value"])

    def _lone_mention(self, text: str) -> str | None:
        """Return the only label that the text mentions without doubt or denial, or None.

        Of two labels, a flat denial of one ("it is not positive") gives the other.
        """
        text = _QUOTED_SPEECH.sub("", text)
        if self._patterns["undecided"].search(text):
            return None
        affirmed: set[str | None] = set()
        denied: set[str | None] = set()
        for mention in self._patterns["mention"].finditer(text):
            before = clause_before(text, mention.start())
            if not self._patterns["doubt"].search(before):
                (denied if self._patterns["denial"].search(before) else affirmed).add(self._labels.find(mention[0]))
        if affirmed:
            return None if affirmed & denied else unanimous(affirmed)
        if len(self._labels.names) == 2 and len(denied) == 1 and self._patterns["flat_denial"].search(text):
            return unanimous(set(self._labels.names) - denied)
        return None


@cache
def reader_for(labels: Labels) -> LabelReader:
    """Return the reader for these labels. It is shared, so that its patterns are compiled once."""
    return LabelReader(labels)


@cache
def _phrases() -> dict[str, Any]:
    return bundled.mapping(__file__, "replies.toml")


def _one_space(gap: re.Match[str]) -> str:
    """Shorten a run of white space to one character, as long runs would make the patterns slow."""
    return "\n" if "\n" in gap[0] else " "
