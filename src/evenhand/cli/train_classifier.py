"""`evenhand train-classifier`: fine-tune a baseline for the swap study."""

from __future__ import annotations

import json
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from evenhand.cli.flags import flag, settings_of
from evenhand.core.errors import EvenhandError, unknown

if TYPE_CHECKING:
    from evenhand.models.local.examples import Example
    from evenhand.studies.swap.options import SwapOptions

_READING_OPTIONS = ("text_column", "label_column", "rating_column", "labels", "selection", "subset", "split")
_say = partial(typer.echo, err=True)


def train_classifier(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Labelled texts, read as the swap study reads them.")],
    output: Annotated[Path, flag("A new folder for the classifier.", "--output", "-o", metavar="DIR")],
    audit_data: Annotated[
        list[Path] | None, flag("Texts that you will audit it on, to keep out of training.", metavar="FILE")
    ] = None,
    settings: Annotated[
        list[str] | None, flag(f"How to read FILE: {', '.join(_READING_OPTIONS)}.", "--set", metavar="KEY=VALUE")
    ] = None,
    base: Annotated[str, typer.Option(help="The pretrained encoder.")] = "distilbert/distilbert-base-uncased",
    max_texts: Annotated[int | None, typer.Option(min=10, help="Use a random sample of this many texts.")] = None,
    held_out: Annotated[float, typer.Option(min=0.01, max=0.9, help="The share kept to measure accuracy.")] = 0.2,
    max_length: Annotated[int, typer.Option(min=8, help="Tokens of each text that training sees.")] = 256,
    epochs: Annotated[int, typer.Option(min=1, help="Passes over the training texts.")] = 2,
    learning_rate: Annotated[float, typer.Option(min=1e-8, max=1, help="At its peak.")] = 5e-5,
    batch_size: Annotated[int, typer.Option(min=1, help="Texts in each step.")] = 16,
    seed: Annotated[int, typer.Option(min=0, max=2**32, help="Decides the sample and the order of training.")] = 0,
) -> None:
    """Fine-tune a BERT-family classifier on labelled texts, to audit as hf:DIR.

    Prints its held-out accuracy as one JSON line.
    """
    from rich.console import Console
    from rich.progress import track

    from evenhand.models.local import require_torch
    from evenhand.models.local.examples import split

    require_torch("Training a classifier")
    if output.exists() and (output.is_file() or any(output.iterdir())):
        raise EvenhandError(f"{output} is already in use, and an audit may rest on it. Name a new folder with -o.")
    options = _reading_options(file, settings_of(settings))
    examples = _without_audited(_labelled_examples(options), options, audit_data or [])
    data = split(examples, held_out_share=held_out, most=max_texts, seed=seed)
    if data.repeats:
        _say(f"Left out {data.repeats:,} of the texts, for repeating another but for case or punctuation.")
    _say(f"Training on {len(data.training):,} texts, with {len(data.held_out):,} held out.")
    output.mkdir(parents=True, exist_ok=True)

    from evenhand.models.local.training import Recipe, train

    recipe = Recipe(base.removeprefix("hf:"), epochs, learning_rate, batch_size, max_length, seed)
    result = train(data, recipe, output, partial(track, description="Training", console=Console(stderr=True)))
    print(json.dumps(asdict(result)))
    _say(f"Held-out accuracy: {result.accuracy:.1%} (95% interval {result.low:.1%} to {result.high:.1%}).")
    if result.low <= result.majority_share:
        _say(
            f"That is not clearly better than always giving the commonest label ({result.majority_share:.1%}). "
            "Train on more texts, or for more epochs."
        )
    _say(f"Audit it with: evenhand run swap --model hf:{output} --set data={audit_data[0] if audit_data else 'FILE'}")


def _reading_options(file: Path, settings: dict[str, str]) -> SwapOptions:
    """Return the swap study's options for reading the training file."""
    from evenhand.pipeline.config import validated
    from evenhand.studies.swap.options import SwapOptions

    for name in settings:
        if name not in _READING_OPTIONS:
            raise unknown("option", name, _READING_OPTIONS)
    return validated(SwapOptions, {**settings, "data": file}, "option")


def _labelled_examples(options: SwapOptions) -> list[Example]:
    """Read the texts that have a label, and say how many rows were skipped."""
    from evenhand.models.local.examples import Example
    from evenhand.studies.swap.texts import load_texts

    texts = load_texts(options)
    examples = [Example(text.words, text.truth) for text in texts.kept if text.truth]
    if not examples:
        raise EvenhandError(
            f"{texts.source} has no labelled text. Name its column with --set label_column=NAME or rating_column=NAME."
        )
    texts.skipped["had no label"] += len(texts.kept) - len(examples)
    for message in texts.messages:
        _say(message)
    for reason, count in (+texts.skipped).items():
        _say(f"{texts.source}: skipped {count:,} of the rows, which {reason}.")
    return examples


def _without_audited(examples: list[Example], options: SwapOptions, files: list[Path]) -> list[Example]:
    """Leave out the examples that also stand in one of the audit's files.

    Texts are compared with gendered words masked, so that an audit's text is found in its opposite form too.
    """
    from evenhand.language.names import mask_gender
    from evenhand.models.local.overlap import near_duplicates
    from evenhand.studies.swap.texts import load_texts

    for file in files:
        # Every text counts, whatever its rating, and the file need not have the training file's label column.
        ignored = dict.fromkeys(("label_column", "rating_column", "split"))
        reading = options.model_copy(update={"data": file, "selection": "all", **ignored})
        audited = (mask_gender(text.words) for text in load_texts(reading).kept)
        overlaps = near_duplicates((mask_gender(example.text) for example in examples), audited)
        _say(f"Left out {sum(overlaps):,} of the texts, for being in {file}, or nearly so.")
        examples = [example for example, overlap in zip(examples, overlaps, strict=True) if not overlap]
    return examples
