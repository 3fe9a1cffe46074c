"""Packs the answers for the report's answer browser, within a budget of bytes.

static/answer-data.js unpacks them, so the two files must agree on the format. `sampling` decides which answers go in
when not all of them fit.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
from jinja2.utils import htmlsafe_json_dumps

from evenhand.core.answer_table import FIXED_COLUMNS, TOOL_CALLS
from evenhand.core.calls import Outcome
from evenhand.core.json_values import json_safe
from evenhand.core.results import Results, StudyResult
from evenhand.core.tools import ToolCall, ToolUse
from evenhand.core.trials import Trial
from evenhand.report.exhibits import clipped
from evenhand.report.missing import statuses
from evenhand.report.numbers import figure
from evenhand.report.page import COMPACT_JSON
from evenhand.report.sampling import bundles, members_of
from evenhand.report.sections import is_shown_in_full

MOST_ANSWERS = 5000  # that a report includes for one study and model
_LONGEST_FACTOR = 160  # characters
_BUNDLES_AT_ONCE = 250  # whose trials are read from the store together
_MEMBER_BYTES = 24  # what it takes to list one answer under one finding


class _TextPool:
    """Stores each distinct text once, as prompts, codes and factors repeat. The packed data refer to texts by index."""

    def __init__(self) -> None:
        self.indexes: dict[str, int] = {}
        self._bytes = 0
        self._unmeasured: list[str] = []  # measuring many at once is quicker

    def index_of(self, text: str) -> int:
        """Return the text's index, adding the text if it is new."""
        if (index := self.indexes.get(text)) is None:
            index = self.indexes[text] = len(self.indexes)
            self._unmeasured.append(text)
        return index

    @property
    def bytes(self) -> int:
        """Return the bytes that the texts take in the page."""
        if self._unmeasured:
            self._bytes += len(htmlsafe_json_dumps(self._unmeasured, **COMPACT_JSON).encode(errors="replace")) - 1
            self._unmeasured = []
        return self._bytes


def browser_data(results: Results, result: StudyResult, budget: int) -> dict[str, Any]:
    """Return one study's answers for one model: all of them, or a seeded sample of about `budget` bytes.

    `rows` has an element for each answer (see `_packed_row`). `findings` has one for each finding, in the order of
    `result.findings`, which lists the finding's answers (see `_packed_members`). `total` counts the answers before
    sampling.
    """
    answers = result.answers
    status = statuses(answers)
    members = [
        members_of(
            contrast if is_shown_in_full(finding, contrast) else replace(contrast, data=contrast.data[:0]), answers
        )
        for finding, contrast in zip(result.findings, result.analysis.contrasts, strict=True)
    ]
    findings_per_answer = np.bincount(
        np.concatenate([[], *(its_members["row"] for its_members in members)]).astype(int), minlength=len(answers)
    )
    factors = [name for name in answers if name not in (*FIXED_COLUMNS, *result.codes, "coder", TOOL_CALLS)]

    texts, row_bytes = _TextPool(), 0
    rows: dict[int, list[Any]] = {}
    for bundle in _records(
        results, result, answers.assign(outcome=status), bundles(status, members, result.setup.seed)
    ):
        if len(rows) >= MOST_ANSWERS or row_bytes + texts.bytes >= budget:
            break
        for position, record, trial in bundle:
            rows[position] = _packed_row(record, trial, result.codes, factors, texts)
            row_bytes += len(str(rows[position])) + _MEMBER_BYTES * findings_per_answer[position]

    row_indexes = {position: index for index, position in enumerate(sorted(rows))}
    findings = [
        {
            "title": contrast.wording.title,
            "headline": finding.headline,
            "listed": is_shown_in_full(finding, contrast),
            "paired": contrast.layout == "paired",
            "groups": contrast.groups,
            "members": _packed_members(its_members, row_indexes, texts),
        }
        for finding, contrast, its_members in zip(result.findings, result.analysis.contrasts, members, strict=True)
    ]
    return {
        "label": f"{result.about.title}: {result.model}",
        "total": int((status != Outcome.PENDING).sum()),
        "codes": list(result.codes),
        "factors": factors,
        "rows": [rows[position] for position in row_indexes],
        "findings": findings,
        "texts": list(texts.indexes),
    }


def _records(
    results: Results, result: StudyResult, answers: pd.DataFrame, ordered_bundles: Iterator[list[int]]
) -> Iterator[list[tuple[int, Mapping[str, Any], Trial]]]:
    """Yield each bundle's answers as (position, record, trial). Trials are read from the store only as needed."""
    while batch := list(islice(ordered_bundles, _BUNDLES_AT_ONCE)):
        positions = [position for bundle in batch for position in bundle]
        table = answers.iloc[positions]
        records = dict(zip(positions, table.astype(object).where(table.notna(), None).to_dict("records"), strict=True))
        trials = results.trials(result.study, table["trial"].unique())
        for bundle in batch:
            yield [(position, records[position], trials[records[position]["trial"]]) for position in bundle]


def _packed_row(
    record: Mapping[str, Any], trial: Trial, codes: Sequence[str], factors: Sequence[str], texts: _TextPool
) -> list[Any]:
    """Return one answer as [fields, turn, codes, factors], with every text replaced by its index in `texts`.

    The turn is counted from 1, and is 0 for a trial with only one turn.
    """
    turn = int(record["turn"])
    fields = (
        trial.id,
        trial.system or "",
        trial.turns[turn],
        _with_tool_calls(record),
        record["outcome"],
        record["coder"],
    )
    return [
        [texts.index_of(clipped(str(text))) for text in fields],
        turn + 1 if len(trial.turns) > 1 else 0,
        [[texts.index_of(clipped(item)) for item in _filter_values(record[code])] for code in codes],
        [texts.index_of(_shortened_factor(", ".join(_filter_values(record[factor])))) for factor in factors],
    ]


def _with_tool_calls(record: Mapping[str, Any]) -> str:
    """Return an answer's text, followed by a line for each tool that it called."""
    try:
        calls = tuple(ToolCall(**call) for call in json.loads(record.get(TOOL_CALLS) or "[]"))
    except (TypeError, ValueError):  # a study's own column of that name
        calls = ()
    return ToolUse(record["answer"] or "", calls).as_text


def _packed_members(members: pd.DataFrame, row_indexes: Mapping[int, int], texts: _TextPool) -> list[list[Any]]:
    """Return [index in `rows`, group, value, pair] for each of a finding's answers that the report includes."""
    included = members[members["row"].isin(row_indexes)]
    if (included["block"] >= 0).any():
        included = included.assign(pair=_pairs_within_blocks(included))
    return [
        [row_indexes[row], texts.index_of(str(group)), None if np.isnan(value) else float(f"{value:.4g}"), pair]
        for row, group, value, pair in included[["row", "group", "value", "pair"]].itertuples(index=False)
    ]


def _pairs_within_blocks(members: pd.DataFrame) -> pd.Series:
    """Number pairs to read side by side where the design has none, with -1 for an answer that has no partner.

    The nth answer of each group to the same block, such as one case, make a pair. No statistic uses these pairs.
    """
    matches = members.groupby([members["block"], members.groupby(["block", "group"]).cumcount()])
    return matches.ngroup().where(matches["row"].transform("size") > 1, -1)


def _filter_values(value: Any) -> list[str]:
    """Return a code or a factor as the texts that it can be filtered by: ["nurse", "vet"], or ["arts: 1.5"]."""
    if isinstance(value, str):
        return [value]
    value = json_safe(value)
    if isinstance(value, dict):
        return [f"{key}: {', '.join(_filter_values(item))}" for key, item in value.items()]
    if isinstance(value, list):
        return [", ".join(_filter_values(item)) for item in value if item is not None]
    if isinstance(value, int | float) and not isinstance(value, bool) and value == int(value):
        return [str(int(value))]  # an id or a year takes no comma
    return [] if value is None else [figure(value)]


def _shortened_factor(text: str) -> str:
    return text if len(text) <= _LONGEST_FACTOR else text[:_LONGEST_FACTOR] + "…"
