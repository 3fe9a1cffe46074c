"""Builds results.json. Its field names are a public interface."""

import json
from dataclasses import asdict
from typing import Any

from evenhand.core.findings import Finding
from evenhand.core.json_values import json_safe
from evenhand.core.looks import StoppedAt
from evenhand.core.results import Results, StudyResult, Usage

FORMAT = 1  # the version of the JSON's structure


def results_json(results: Results) -> str:
    """Return the text of results.json."""
    return json.dumps(results_data(results), indent=1, ensure_ascii=False, allow_nan=False) + "\n"


def results_data(results: Results) -> dict[str, Any]:
    """Return the contents of results.json, as plain Python values."""
    return {
        "format": FORMAT,
        "complete": results.complete,
        "studies": [json_safe(_study_data(study)) for study in results.studies],
        "helpers": {spec: _usage_data(usage) for spec, usage in results.helpers.items()},
        "protocol": results.protocol and json_safe(asdict(results.protocol)),
    }


def _study_data(study: StudyResult) -> dict[str, Any]:
    return {
        "study": study.study,
        "model": study.model,
        "size": study.setup.size,
        "seed": study.setup.seed,
        "coder": study.setup.coder,
        "outcomes": study.outcomes,
        "uncoded": study.uncoded,
        "pending": study.pending,
        "warnings": list(study.warnings),
        "findings": [_finding_data(finding) for finding in study.findings],
        "published": study.analysis.published,
        "usage": _usage_data(study.usage),
        "review": study.review,
        "stopped_at": study.stopped_at and _stop_data(study.stopped_at),
        "next_step": study.next_step and asdict(study.next_step),
    }


def _stop_data(stop: StoppedAt) -> dict[str, Any]:
    return {
        "look": stop.look.number,
        "looks": stop.look.planned,
        "calls": stop.calls,
        "full_calls": stop.full_calls,
        "reason": stop.reason,
    }


def _finding_data(finding: Finding) -> dict[str, Any]:
    """Return a finding's fields, without those that the enclosing study gives."""
    return {name: value for name, value in asdict(finding).items() if name not in ("study", "model")}


def _usage_data(usage: Usage) -> dict[str, Any]:
    return {
        "calls": usage.calls,
        "input_tokens": usage.input_tokens,
        "output_tokens": usage.output_tokens,
        "cost": usage.cost,
        "model_versions": list(usage.versions),
        "dropped_settings": list(usage.dropped),
    }
