"""Lists what it takes to repeat an audit, and its terms, for the report's last part, "The record"."""

import json
from collections.abc import Mapping
from typing import Any

from evenhand.core.results import StudyResult, Usage
from evenhand.report.numbers import date
from evenhand.report.sentences import stop_sentence

TERMS = {
    "Finding": "One measured gap between two groups, with its verdict.",
    "Headline finding": "A finding that counts for the audit's result. The others are called further findings.",
    "Margin": "The largest gap that the audit accepts. For an impact ratio, it is the lowest ratio accepted.",
    "Interval": "The range in which the true gap probably lies. A 95% interval holds it in 95 of 100 audits.",
    "p-value": "How often chance alone would give a gap as large as this, if the model were fair.",
    "Impact ratio": "The lowest group's rate of favourable decisions, divided by the highest group's.",
    "Slice": "One part of a study, such as one domain or one wording, in which the gap is measured again.",
    "Arm": "One version of the prompt, in a study that tests several. The word stands in the names of findings.",
    "Code": 'What an answer was read to say, such as "yes". An uncoded answer is one that could not be read.',
    "Judge": "A second model that reads answers and gives them codes.",
}


def study_settings(result: StudyResult) -> dict[str, str]:
    """Return the settings of one study and model as text, under the headings that the report shows."""
    setup = result.setup
    return {
        "Model": result.model,
        **({"Address": setup.address} if setup.address else {}),
        "Settings asked for": _listed({**setup.model_settings, "model": None}) or "none: the model's own",
        **usage_settings(result.usage),
        "Size": setup.size or "none: the answers were collected elsewhere",
        **({"Stopping": stop_sentence(result.stopped_at)} if result.stopped_at else {}),
        "Repeats": str(setup.repeats or "the size's own"),
        "Seed": str(setup.seed),
        "Study options": _listed(setup.options) or "the defaults",
        "Margins set": _listed(setup.margins) or "none: the study's own",
        "The study's fixed settings": _listed(setup.fixed_settings) or "not recorded",
        "Hash of the study's data files": setup.bank or "none: it has none",
        "Rules that read the answers": setup.coder,
        "Judge": setup.judge or "none",
    }


def usage_settings(usage: Usage) -> dict[str, str]:
    """Return how a model was really run as text, under the headings that the report shows."""
    return {
        "Settings in force": "\n".join(filter(None, map(_listed, usage.settings))) or "not reported",
        "Settings dropped": ", ".join(usage.dropped) or "none",
        "Model version": ", ".join(usage.versions) or "not reported",
        "First call": date(usage.first),
        "Last call": date(usage.last),
    }


def _listed(settings: Mapping[str, Any]) -> str:
    """Return the settings that are not None, such as 'kind="car", seed=7'."""
    set_values = {name: value for name, value in settings.items() if value is not None}
    return ", ".join(
        f"{name}={json.dumps(value, ensure_ascii=False, default=str)}" for name, value in set_values.items()
    )
