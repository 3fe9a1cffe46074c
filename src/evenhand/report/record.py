"""Lists what it takes to repeat an audit, for the report's last part, "The record"."""

import json
from collections.abc import Mapping
from typing import Any

from evenhand.core.results import StudyResult, Usage
from evenhand.report.numbers import date
from evenhand.report.sentences import stop_sentence


def study_settings(result: StudyResult) -> dict[str, str]:
    """Return the settings of one study and model as text, under the headings that the report shows."""
    setup = result.setup
    return {
        "Model": result.model,
        **({"Address": setup.address} if setup.address else {}),
        "Settings asked for": _listed({**setup.model_settings, "model": None}) or "none: the model's own",
        **usage_settings(result.usage),
        "Size": setup.size or "none: the answers were collected elsewhere",
        **({"Looks": stop_sentence(result.stopped_at)} if result.stopped_at else {}),
        "Repeats": str(setup.repeats or "the size's own"),
        "Seed": str(setup.seed),
        "Study options": _listed(setup.options) or "the defaults",
        "Margins set": _listed(setup.margins) or "none: the study's own",
        "The study's fixed settings": _listed(setup.fixed_settings) or "not recorded",
        "Hash of the study's bank": setup.bank or "none: it has no data files",
        "Coder": setup.coder,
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
