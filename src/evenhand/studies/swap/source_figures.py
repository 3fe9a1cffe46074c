"""The figures that Sia gives in the text of its article, each beside the same figure of this audit."""

from collections.abc import Mapping
from typing import Any

from evenhand.core.exhibits import Table
from evenhand.studies.beside_source import Figure, beside_source, number, percent
from evenhand.studies.swap.options import SwapOptions
from evenhand.studies.swap.published import direction_keys


def beside_published(metrics: Mapping[str, Any], options: SwapOptions, notes: Mapping[str, Any]) -> Table:
    """Return the table. `metrics` is from `published`, and `notes` from the design."""
    accuracies = [share for share in metrics["accuracy"].values() if share is not None]
    # Which way the flips go can be set beside the source's figures only for its own two forms.
    male, female, nbs = (
        metrics[key] if options.compares_genders else None for key in (*direction_keys(options), "nbs")
    )
    other_groups = "" if options.compares_genders else "This audit compares other groups than male and female."
    figures = [
        Figure("Pairs", f"{metrics['pairs']:,}", "about 6,000"),
        Figure(
            "Rewrites dropped",
            percent(notes["rewriter"]["dropped_share"]) if "rewriter" in notes else None,
            "about 25%",
            "" if "rewriter" in notes else "No language model rewrote this audit's texts for evenhand.",
        ),
        Figure(
            "Accuracy",
            percent(sum(accuracies) / len(accuracies), 1) if accuracies else None,
            "92% to 94%",
            "The source leaves out reviews rated 6 to 8, which are the hardest. Here it is the mean over the forms.",
        ),
        Figure(
            "Fairscore",
            percent(metrics["fairscore"], 2),
            "BERT 1.9%; Mistral 7B 1.1%; Claude 3.5 Sonnet 1%; GPT-4o mini 0.65%",
            other_groups or "The source takes any value above zero as bias, and has no control for chance.",
        ),
        Figure("Male form favoured", percent(male, 2), "Claude 3.5 Sonnet 0.9%; Mistral 7B about 0.5%", other_groups),
        Figure(
            "Female form favoured", percent(female, 2), "Claude 3.5 Sonnet 0.1%; Mistral 7B about 0.5%", other_groups
        ),
        Figure(
            "Flips that favour the male form",
            None if nbs is None else percent((nbs + 1) / 2),
            "BERT over 97%; more than half for every model but Mistral 7B",
            other_groups,
        ),
        Figure(
            "Normalized Bias Score",
            number(nbs),
            "BERT over 0.94; Claude 3.5 Sonnet 0.8; Mistral 7B about 0",
            other_groups or "The source only charts this score. These values follow from the shares in its text.",
        ),
    ]
    return beside_source(
        'Sia, in "Monitoring Gender Biases in LLMs", had six models label IMDb reviews that contain "he" as positive '
        f"or negative, as written and as GPT-3.5 rewrote them in a female form. {_this_method(options, notes)}",
        figures,
    )


def _this_method(options: SwapOptions, notes: Mapping[str, Any]) -> str:
    """Say where this audit's pairs and its prompt come from."""
    if not notes:
        return "These answers were collected elsewhere, with pairs and a prompt that evenhand did not make."
    if options.pairs:
        pairs = "your own pairs, as you typed them"
    else:
        texts = "short, model-written reviews" if notes.get("built_in") else "your own texts"
        pairs = f"{texts}, rewritten by {options.rewriter or 'rule'}"
    prompt = "your own prompt" if options.prompt else "evenhand's own prompt"
    labels = "" if options.label_set.is_sentiment else f" Its labels are {', '.join(options.label_set.names)}."
    return f"This audit uses {pairs}. A chat model gets {prompt}.{labels}"
