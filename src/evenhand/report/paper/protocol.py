"""Words an audit's protocol as a Markdown file to deposit."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from evenhand.core.protocols import AuditProtocol, PlannedStudy
from evenhand.report.numbers import iso_date
from evenhand.report.plain_tables import markdown_table, markdown_text
from evenhand.report.plans import finding_cells


def protocol_markdown(protocol: AuditProtocol, data_file: str) -> str:
    """Return the protocol for people to read. `data_file` names the JSON file that holds the same."""

    def lines() -> Iterator[str]:
        yield "# Protocol of a bias audit"
        yield (
            f"Written by evenhand {protocol.version} on {iso_date(protocol.written)}, when the audit held no answers. "
            f"`{data_file}` holds the same in full. Its SHA-256 digest, which the audit's report quotes, is:"
        )
        yield f"    {protocol.digest}"
        yield "## Models"
        models = [(label, _listed(settings)) for label, settings in protocol.models.items()]
        yield markdown_table(("Model", "Settings"), models) if models else "The models are left open."
        scope = "every answer" if protocol.judge_all else "the answers that the coder cannot read"
        yield "A sampling setting that is not listed is left to the model. " + (
            markdown_text(f"The judge {protocol.judge} labels {scope}.") if protocol.judge else "There is no judge."
        )
        for name, study in protocol.studies.items():
            yield f"## Study: {markdown_text(study.title)}"
            yield markdown_text(f"{study.question} {study.method}")
            yield "### Design"
            yield markdown_table(("Term", "Value"), _design_rows(name, study))
            yield "### Margins"
            yield "Each is the largest gap that is accepted, or for an impact ratio the lowest ratio."
            yield markdown_table(("Finding", "Margin"), [(id, f"{m:g}") for id, m in study.terms.margins.items()])
            if study.headlines:
                yield "### Headline findings"
                yield f"These decide the result. An effect is detectable if it is found with power {protocol.power:g}."
                headings = ("Finding", "Units", "Margin", "Smallest detectable effect", "A fair model passes")
                yield markdown_table((*headings, "Variance assumed"), _headline_rows(study))
            yield from map(markdown_text, study.warnings)
        yield "## Analysis"
        yield markdown_text(protocol.analysis)

    return "\n\n".join(lines()) + "\n"


def _design_rows(name: str, study: PlannedStudy) -> list[tuple[str, str]]:
    terms = study.terms
    looks = ", ".join(f"{calls:,}" for calls in study.looks)
    return [
        ("Study", name),
        *([("Source", study.source)] if study.source else []),
        ("Size", str(terms.size)),
        ("Repeats", str(terms.repeats or "the size's own")),
        *(
            [("Trials", "not known until a helper model has worded them")]
            if terms.trials is None
            else [
                ("Trials", f"{terms.trials:,}, with the SHA-256 digest {terms.trials_digest}"),
                ("Calls to each model", f"at most {study.calls:,}"),
            ]
        ),
        ("Stopping rule", f"a look after each of {looks} calls" if looks else "a fixed size: all trials are asked"),
        ("Coder", terms.coder),
        *((setting, _as_json(value)) for setting, value in terms.settings.items() if value not in (None, [], {})),
    ]


def _headline_rows(study: PlannedStudy) -> list[tuple[str, ...]]:
    return [(*finding_cells(finding), finding.variance) for finding in study.headlines]


def _listed(settings: Mapping[str, Any]) -> str:
    return ", ".join(f"{name}={_as_json(value)}" for name, value in settings.items())


def _as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)
