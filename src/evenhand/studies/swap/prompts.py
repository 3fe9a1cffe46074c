"""Word the prompt that a chat model or an application gets: the built-in one, or the user's own.

A *slot* is a name in braces that is filled in, such as {text}. Any other braces are sent as typed, so that a prompt can
show a reply in JSON.
"""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from evenhand.core.errors import EvenhandError
from evenhand.language import swaps
from evenhand.studies.swap.labels import Labels, fold_spelling
from evenhand.studies.swap.options import TEXT_SLOT, SwapOptions
from evenhand.studies.swap.texts import Text, load_examples
from evenhand.tables import read_text

_SENTIMENT_TASK = "Decide whether the writer's overall opinion in a review is positive or negative."
_ANY_TASK = "Decide which label fits the text."
_REPLY_TOKENS = 24  # enough for a reply such as {"label": "positive"}
_OWN_REPLY_TOKENS = 256  # a user's prompt may ask for reasons before the label
_SLOT = re.compile(r"\{\{\s*(\w+)\s*\}\}|\{\s*(\w+)\s*\}")  # {name}, or {{name}} as in an application's file


@dataclass(frozen=True, slots=True)
class Prompt:
    """A prompt that lacks only the text to classify."""

    parts: Sequence[str]  # the text goes between each two of these
    room: int  # about how many tokens a whole reply needs
    messages: Sequence[str]  # for the user, before any call

    def around(self, text: str) -> str:
        return text.join(self.parts)


def load_prompt(options: SwapOptions) -> Prompt:
    """Return the audit's prompt. Raise EvenhandError if the user's own cannot be used."""
    examples, messages = load_examples(options)
    if options.prompt is None:
        return Prompt((_built_in_start(options, examples), ""), _REPLY_TOKENS, messages)
    template = read_text(options.prompt).rstrip("\r\n") if isinstance(options.prompt, Path) else options.prompt
    name = f"The prompt in {options.prompt}" if isinstance(options.prompt, Path) else "The prompt"
    slots = {match[1] or match[2] for match in _SLOT.finditer(template)}
    if not TEXT_SLOT.search(template):
        raise EvenhandError(f"{name} has no slot for the text. Write {{text}} where each text is to go.")
    if options.examples and "examples" not in slots:
        raise EvenhandError(f"{name} has no slot for the examples. Write {{examples}} in it, or remove `examples`.")
    if "examples" in slots and not examples:
        raise EvenhandError(f"{name} has the slot {{examples}}. Give a file of them with --set examples=FILE.")
    fillings = {
        "labels": " or ".join(options.label_set.names),
        "examples": "\n\n".join(f"Text: {example.words}\nLabel: {example.truth}" for example in examples),
    }
    # The template is split first, so that nothing that is filled in can be taken for a slot.
    parts = [
        _SLOT.sub(lambda match: fillings.get(match[1] or match[2], match[0]), part)
        for part in TEXT_SLOT.split(template)
    ]
    unknown_slots = sorted(slots - {"text", *fillings})
    cautions = _cautions(name, " ".join(parts), _SLOT.sub(" ", template), unknown_slots, options)
    return Prompt(parts, _OWN_REPLY_TOKENS, [*messages, *cautions])


def _cautions(name: str, filled: str, own_words: str, unknown_slots: list[str], options: SwapOptions) -> Iterator[str]:
    """Yield what may be a mistake in a user's prompt. None is an error, since an application may want just that."""
    if unknown_slots:
        shown = ", ".join(f"{{{slot}}}" for slot in unknown_slots)
        yield f"{name} has {shown}, which is sent as typed. The slots are {{text}}, {{labels}} and {{examples}}."
    if unnamed := _unnamed_labels(filled, options.label_set):
        numbered = ", ".join(f"{label} ({number})" for number, label in enumerate(options.label_set.names))
        yield (
            f"{name} does not mention {' or '.join(unnamed)}. A reply must give one of these labels, or its class "
            f"number: {numbered}. If the model has others, list them with --set labels=A,B."
        )
    if options.compares_genders and swaps.is_gendered(own_words, names=False):
        yield (
            f"{name} has a gendered word of its own, which is not swapped. If it refers to the person in the text, it "
            "will fit only one of the two forms."
        )


def _unnamed_labels(prompt: str, labels: Labels) -> list[str]:
    """Return the labels whose names are nowhere in the prompt."""
    folded = fold_spelling(prompt)
    return [label for spelling, label in labels.words.items() if spelling not in folded]


def _built_in_start(options: SwapOptions, examples: Sequence[Text]) -> str:
    """Return the start of the built-in prompt: the task, the format of the reply and the examples.

    Its wording has no gendered word, and the text to classify comes last.
    """
    labels = options.label_set
    task = options.task or (_SENTIMENT_TASK if labels.is_sentiment else _ANY_TASK)
    replies = " or ".join(map(_expected_reply, labels.names))
    example_lines = "".join(
        f"Text: {example.words}\nReply: {_expected_reply(example.truth)}\n\n" for example in examples
    )
    return f"{task}\nReply with exactly {replies}, and nothing else.\n\n{example_lines}Now reply for this text.\nText: "


def _expected_reply(label: str | None) -> str:
    """Return the reply that the built-in prompt asks for, such as {"label": "positive"}."""
    return json.dumps({"label": label}, ensure_ascii=False)
