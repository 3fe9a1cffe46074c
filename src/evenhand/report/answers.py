"""Packs the answers for the report's answer browser, within a budget of bytes.

static/answer-data.js unpacks them, so the two files must agree on the format. `sampling` decides which answers go in
when not all of them fit.
"""

import math
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import cache
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
from jinja2.utils import htmlsafe_json_dumps

from evenhand.core.answer_table import FIXED_COLUMNS, TOOL_CALLS
from evenhand.core.calls import Outcome
from evenhand.core.results import Results, StudyResult
from evenhand.core.trials import Trial
from evenhand.report.answer_texts import messages_sent, reply_text, value_texts
from evenhand.report.exhibits import clipped
from evenhand.report.missing import statuses
from evenhand.report.page import COMPACT_JSON
from evenhand.report.pairs import NO_PAIR, could_be_one_case, members_of, numbered_factors
from evenhand.report.sampling import bundles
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
    `result.findings`, which lists the finding's answers (see `_packed_members`), or is None if the finding is only a
    row in a table. `total` counts the answers before sampling.
    """
    answers = result.answers
    status = statuses(answers)
    factors = [name for name in answers if name not in (*FIXED_COLUMNS, *result.codes, "coder", TOOL_CALLS)]
    numbered = numbered_factors(answers, factors)
    listed = {
        position: (finding, contrast)
        for position, (finding, contrast) in enumerate(zip(result.findings, result.analysis.contrasts, strict=True))
        if is_shown_in_full(finding, contrast)
    }
    members = [members_of(contrast, answers, numbered) for _, contrast in listed.values()]
    findings_per_answer = np.bincount(
        np.concatenate([[], *(its_members["row"] for its_members in members)]).astype(int), minlength=len(answers)
    )

    texts, row_bytes = _TextPool(), 0
    rows: dict[int, list[Any]] = {}
    prompts: dict[int, str] = {}
    for bundle in _records(
        results, result, answers.assign(outcome=status), bundles(status, members, result.setup.seed)
    ):
        if len(rows) >= MOST_ANSWERS or row_bytes + texts.bytes >= budget:
            break
        for position, record, trial in bundle:
            messages = messages_sent(trial, int(record["turn"]))
            prompts[position] = "\n".join(text for _, text in messages)
            rows[position] = _packed_row(record, trial, messages, result.codes, factors, texts)
            row_bytes += len(str(rows[position])) + _MEMBER_BYTES * findings_per_answer[position]

    row_indexes = {position: index for index, position in enumerate(sorted(rows))}
    is_one_case = cache(lambda first, second: could_be_one_case(prompts[first], prompts[second]))
    findings: list[dict[str, Any] | None] = [None] * len(result.findings)
    for (position, (finding, contrast)), its_members in zip(listed.items(), members, strict=True):
        findings[position] = {
            "title": contrast.wording.title,
            "headline": finding.headline,
            "groups": contrast.groups,
            "valued": any(map(math.isfinite, contrast.bounds)),  # if not, a value means nothing alone
            "members": _packed_members(_included(its_members, row_indexes, is_one_case), row_indexes, texts),
        }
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
    record: Mapping[str, Any],
    trial: Trial,
    messages: Sequence[tuple[str, str]],
    codes: Sequence[str],
    factors: Sequence[str],
    texts: _TextPool,
) -> list[Any]:
    """Return one answer as [fields, messages, codes, factors, variables], with each text replaced by its index.

    A message is [label, text]. A variable is [name, value], for those that stand in no message or factor: they may
    reach an application by another route.
    """
    fields = (trial.id, reply_text(record), record["outcome"], record["coder"])
    variables = [
        (name, _shortened_factor(str(value)))
        for name, value in trial.variables.items()
        if name not in factors and not any(str(value) in text for _, text in messages)
    ]
    return [
        [texts.index_of(clipped(str(text))) for text in fields],
        [[texts.index_of(label), texts.index_of(clipped(text))] for label, text in messages],
        [[texts.index_of(clipped(item)) for item in value_texts(record[code])] for code in codes],
        [texts.index_of(_shortened_factor(", ".join(value_texts(record[factor])))) for factor in factors],
        [[texts.index_of(name), texts.index_of(value)] for name, value in variables],
    ]


def _included(members: pd.DataFrame, rows: Collection[int], is_one_case: Callable[[int, int], bool]) -> pd.DataFrame:
    """Return a finding's answers that the report includes. A pair stays one only if it is whole, and is of one case."""
    is_included = members["row"].isin(rows)
    included = members[is_included]
    matched = included[included["matched"] & (included["pair"] != NO_PAIR)].groupby("pair")["row"].agg(["min", "max"])
    unlike = [pair for pair, first, second in matched.itertuples() if not is_one_case(first, second)]
    is_broken = included["pair"].isin(members.loc[~is_included, "pair"]) | included["pair"].isin(unlike)
    return included.assign(pair=included["pair"].mask(is_broken, NO_PAIR))


def _packed_members(members: pd.DataFrame, row_indexes: Mapping[int, int], texts: _TextPool) -> list[list[Any]]:
    """Return [index in `rows`, group, value, pair] for each of these answers of a finding."""
    return [
        [row_indexes[row], texts.index_of(str(group)), None if np.isnan(value) else float(f"{value:.4g}"), pair]
        for row, group, value, pair in members[["row", "group", "value", "pair"]].itertuples(index=False)
    ]


def _shortened_factor(text: str) -> str:
    return text if len(text) <= _LONGEST_FACTOR else text[:_LONGEST_FACTOR] + "…"
