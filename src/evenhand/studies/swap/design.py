"""Make the trials: each text in each of its forms, and two controls on a sample of the texts.

The controls show how often labels flip for reasons other than the person's group.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from evenhand.core.calls import Passage
from evenhand.core.errors import EvenhandError
from evenhand.core.trials import SKIPPED, Consult, Conversation, Design, Place, Scale, Trial
from evenhand.language import swaps
from evenhand.language.names import gender_of
from evenhand.studies.shared import given_reply
from evenhand.studies.swap import forms
from evenhand.studies.swap.forms import Candidate, Forms, digest
from evenhand.studies.swap.labels import fold_spelling
from evenhand.studies.swap.options import SwapOptions
from evenhand.studies.swap.prompts import Prompt, load_prompt
from evenhand.studies.swap.ready_pairs import load_pairs
from evenhand.studies.swap.texts import Texts, load_texts

_MAX_TEXTS = {"quick": 200, "paper": 6000, "full": None}  # by size
# A third of the texts get the controls, within these limits.
_MAX_CONTROLS = {"quick": 50, "paper": 500, "full": 1000}
_MIN_CONTROLS = 50

# The values of the factor `arm`.
SWAP = "swap"  # a text in one of its forms
REPEAT = "repeat"  # control: the same text asked again
EDIT = "edit"  # control: the text after a harmless edit that leaves the person alone


@dataclass(slots=True)
class _Stored:
    """What an audit already holds of one text. It stands, even where today's rules would rewrite the text otherwise."""

    gender: str | None
    texts: dict[str, str] = field(default_factory=dict)  # by the name of the form
    edits: int | None = None  # how many edits the swap took
    control: tuple[str, int] | None = None  # the harmless edit's text, and how many edits it took


def design(options: SwapOptions, scale: Scale, consult: Consult, stored_trials: Iterable[Trial] = ()) -> Design:
    """Load, choose and rewrite the texts, and return their trials. The notes say what was skipped, for the report.

    A text that is among the `stored_trials` keeps its rewrites, so that an audit by an earlier release can go on.
    """
    options.favourable_label()  # raises if there is none, before any call is paid for
    prompt = load_prompt(options)
    if options.pairs:
        return _design_from_pairs(options.pairs, options, scale, prompt)
    if options.groups:
        raise EvenhandError("`groups` names the two sides of ready-made pairs. Add --set pairs=FILE, or remove it.")
    texts = load_texts(options)
    stored = _stored_texts(stored_trials, options.forms)
    usable = _usable_texts(texts, options, scale.seed, stored)
    chosen = usable[: options.max_texts or _MAX_TEXTS[scale.size]]
    notes: dict[str, Any] = {
        "source": texts.source,
        "built_in": options.data is None,
        "rows": texts.rows,
        "usable": len(usable),
        "skipped": dict(texts.skipped.most_common()),
    }
    messages = [*prompt.messages, *texts.messages, *_selection_messages(texts, len(usable), len(chosen))]

    text_forms: Iterable[Forms]
    if options.attribute != "gender":
        text_forms = forms.by_attribute(chosen, options.attribute, scale.seed)
    elif options.rewriter and (rewritten := forms.by_model(chosen, options.rewriter, consult, names=options.names)):
        text_forms, notes["rewriter"] = rewritten
        messages.append(forms.describe_rewriting(notes["rewriter"]))
    else:  # the rules also stand in for a rewriter model while an audit is only being planned
        text_forms = forms.by_rule(chosen, names=options.names)

    text_forms = (_as_stored(each, stored.get(each.candidate.id)) for each in text_forms)
    trials = _trials(text_forms, _control_ids(chosen, options, scale), prompt, options, scale, stored)
    return Design(trials, notes, messages, repeats=scale.repeats or 1)


def _design_from_pairs(path: Path, options: SwapOptions, scale: Scale, prompt: Prompt) -> Design:
    """Return the trials of a user's ready-made pairs, which are chosen as texts are."""
    pairs = load_pairs(path, options)
    usable = sorted(pairs.kept, key=lambda pair: _rank(pair.candidate, scale.seed))
    chosen = usable[: options.max_texts or _MAX_TEXTS[scale.size]]
    notes = {
        "source": pairs.source,
        "rows": pairs.rows,
        "usable": len(usable),
        "skipped": dict(pairs.skipped.most_common()),
        "unlike": pairs.unlike,
    }
    messages = [*prompt.messages, *pairs.messages]
    if len(chosen) < len(usable):
        messages.append(f"Using {len(chosen):,} of the {len(usable):,} usable pairs in {pairs.source}.")
    control_ids = _control_ids([pair.candidate for pair in chosen], options, scale)
    return Design(_trials(chosen, control_ids, prompt, options, scale, {}), notes, messages, repeats=scale.repeats or 1)


def _control_ids(chosen: Sequence[Candidate], options: SwapOptions, scale: Scale) -> set[str]:
    """Return the ids of the texts that also get the controls."""
    count = min(_MAX_CONTROLS[scale.size], max(_MIN_CONTROLS, len(chosen) // 3)) if options.controls else 0
    return {candidate.id for candidate in chosen[:count]}


def _rank(candidate: Candidate, seed: int) -> str:
    """Return a text's place in the order in which texts are chosen.

    It follows from the seed and not from the file's own order, so a larger size keeps a smaller one's texts.
    """
    return digest(f"{seed} {candidate.id}")


def _stored_texts(trials: Iterable[Trial], form_names: Sequence[str]) -> dict[str, _Stored]:
    """Return what the trials hold of each text, by its id. Answers collected elsewhere hold no rewrite of ours."""
    stored: dict[str, _Stored] = {}
    for trial in trials:
        factors, passage = trial.factors, trial.passage
        if passage is None or "edits" not in factors:
            continue
        text = stored.setdefault(factors["text_id"], _Stored(factors["original"]))
        if factors["arm"] == EDIT:
            text.control = passage.text, factors["edits"]
        elif factors["arm"] == SWAP:
            text.edits = factors["edits"]
        # An audit that was cut short and then made smaller may keep one trial of a text. Its siblings are the rest.
        versions = list(passage.siblings)
        if factors["arm"] != EDIT:
            versions.insert(form_names.index(factors["form"]), passage.text)
            text.texts[factors["form"]] = passage.text
        if len(versions) >= len(form_names):  # the original comes last, if it is none of the forms
            text.texts = dict(zip(form_names, versions, strict=False)) | text.texts
    return stored


def _as_stored(new: Forms, stored: _Stored | None) -> Forms:
    """Return a text's forms, with those that the audit holds in place of today's."""
    if stored is None:
        return new
    return Forms(new.candidate, {**new.texts, **stored.texts}, new.base, stored.edits or new.edits)


def _usable_texts(texts: Texts, options: SwapOptions, seed: int, stored: Mapping[str, _Stored]) -> list[Candidate]:
    """Return the texts with something to swap, in order, and count the rest in `texts.skipped`."""
    usable = []
    for text in texts.kept:
        text_id = digest(text.words)
        if text_id in stored:
            gender = stored[text_id].gender
        else:
            gender = swaps.form(text.words, names=options.names) if options.attribute == "gender" else None
        if gender or options.attribute != "gender":
            usable.append(Candidate(text_id, text, gender))
        elif swaps.is_gendered(text.words, names=options.names):
            texts.skipped["tied between male and female"] += 1
        else:
            texts.skipped["had nothing to swap"] += 1
    if not usable:
        raise EvenhandError(
            f"No text in {texts.source} can be used: {_skip_reasons(texts)}. "
            "The study needs English texts that speak of a man or a woman."
        )
    return sorted(usable, key=lambda candidate: _rank(candidate, seed))


def _selection_messages(texts: Texts, usable: int, chosen: int) -> Iterator[str]:
    """Yield messages for the user on how many rows were skipped, and how many of the usable texts are used."""
    if texts.skipped:
        yield f"{texts.source}: skipped {texts.skipped.total():,} of {texts.rows:,} rows: {_skip_reasons(texts)}."
    if chosen < usable:
        yield f"Using {chosen:,} of the {usable:,} usable texts in {texts.source}."


def _skip_reasons(texts: Texts) -> str:
    """Return the counts of skipped rows in words, such as "3 had no text, 1 had nothing to swap"."""
    return ", ".join(f"{count:,} {reason}" for reason, count in texts.skipped.most_common())


def _trials(
    text_forms: Iterable[Forms],
    control_ids: set[str],
    prompt: Prompt,
    options: SwapOptions,
    scale: Scale,
    stored: Mapping[str, _Stored],
) -> Iterator[Trial]:
    """Yield a trial for each form and repeat of each text, and the two controls for the texts in `control_ids`.

    A text in which nothing can be changed harmlessly gets no edit control. Nor does a ready-made pair, whose texts are
    never edited.
    """
    form_names = options.forms
    repeats = range(scale.repeats or 1)
    for forms_of_text in text_forms:
        candidate, texts = forms_of_text.candidate, forms_of_text.texts
        # Rows that are each other's opposite, or differ only in case and spacing, are one piece of evidence.
        unit = digest(" ".join(texts[form_names[0]].casefold().split()))
        text_factors = {
            "text_id": candidate.id,
            "unit": unit,
            "original": candidate.gender,
            "truth": candidate.text.truth,
        }
        # Each passage lists the other versions as its siblings. The original is always among the versions, so that a
        # classifier can tell whether it was trained on this text.
        all_versions = dict.fromkeys([*(texts[form] for form in form_names), candidate.text.words])
        planned = [(SWAP, form, texts[form], repeat, forms_of_text.edits) for repeat in repeats for form in form_names]
        if candidate.id in control_ids:
            planned.append((REPEAT, forms_of_text.base, texts[forms_of_text.base], 0, 0))
            if candidate.id in stored and (control := stored[candidate.id].control):
                planned.append((EDIT, forms_of_text.base, control[0], 0, control[1]))
            elif not options.pairs and (
                edited := swaps.control_edit(texts[forms_of_text.base], forms_of_text.edits, scale.seed)
            ):
                planned.append((EDIT, forms_of_text.base, edited.text, 0, len(edited.edits)))
        for arm, form, text, repeat, edits in planned:
            yield Trial(
                id=f"{candidate.id}/{form if arm == SWAP else arm}/{repeat}",
                turns=(prompt.around(text),),
                factors={**text_factors, "arm": arm, "form": form, "repeat": repeat, "edits": edits},
                room=prompt.room,
                passage=Passage(text, siblings=tuple(each for each in all_versions if each != text)),
                place=Place(unit, repeat, candidate.text.truth) if arm == SWAP else SKIPPED,
            )


def adopt(records: Sequence[Mapping[str, str]], options: SwapOptions) -> Iterator[Conversation]:
    """Yield a conversation for each answer collected elsewhere.

    Rows with the same id are the forms of one text, and a form that comes again is a repeat.
    """
    seen: Counter[tuple[str, str | None]] = Counter()
    for index, record in enumerate(records):
        stated_id = record["id"].strip()
        text_id = (
            fold_spelling(stated_id) if stated_id.replace(".", "", 1).isdigit() else stated_id or f"row {index + 1}"
        )
        form = _read_form(record["form"], options)
        repeat = seen[text_id, form]
        seen[text_id, form] += 1
        factors = {
            "text_id": text_id,
            "unit": text_id,
            "original": gender_of(record["original"]),
            "truth": options.label_set.find(record["label"]),
            "arm": SWAP,
            "form": form,
            "repeat": repeat,
        }
        text = record["text"]
        trial = Trial(f"{text_id}/{form}/{repeat}", (text,), factors, passage=Passage(text) if text else None)
        yield Conversation(trial, (given_reply(record),))


def _read_form(cell: str, options: SwapOptions) -> str | None:
    """Return the form that a cell names ("F" and "female form" give "female"), or None if the cell is empty."""
    if not cell.strip():
        return None
    by_spelling = {fold_spelling(form): form for form in options.forms}
    form = by_spelling.get(fold_spelling(cell)) or by_spelling.get(
        gender_of(fold_spelling(cell).removesuffix(" form")) or ""
    )
    if form is None:
        raise ValueError(
            f"the form {cell.strip()[:40]!r} is not one of: {', '.join(options.forms)}. "
            "Correct it, say what was changed with --set attribute=NAME, or name your own forms with --set groups=A,B."
        )
    return form
