"""Chooses which answers a report includes when it cannot include them all."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from evenhand.core.calls import Outcome
from evenhand.report.pairs import NO_PAIR

_ORDINARY, _UNUSABLE, _DIFFERING = range(3)  # the kinds of bundle; in each turn, the highest is taken first


def bundles(status: pd.Series, members: Sequence[pd.DataFrame], seed: int) -> Iterator[list[int]]:
    """Yield the position of every answer once, a bundle at a time, in the order in which a sample should take them.

    A bundle is what must be included together: one finding's pair, or a lone answer. Calls that have not been made are
    left out. A bundle has a kind: a pair that differs, one with an unusable answer, or neither. The combinations of
    finding and kind take turns. So a rare kind, or a small finding, is included whole before a common one has used up
    the room. `members` holds each finding's answers, as `pairs.members_of` gives them.
    """
    rows = _bundled_rows(len(status), members)
    rows["kind"] = np.where((status == Outcome.ANSWERED).to_numpy()[rows["row"]], _ORDINARY, _UNUSABLE)
    rows = rows[(status != Outcome.PENDING).to_numpy()[rows["row"]]].sort_values("bundle", kind="stable")
    by_bundle = rows.groupby("bundle")
    table = by_bundle[["finding", "kind"]].max()
    table.loc[by_bundle["value"].max() > by_bundle["value"].min(), "kind"] = _DIFFERING
    shuffled = table.sample(frac=1, random_state=seed % 2**32)
    turns = shuffled.assign(turn=shuffled.groupby(["kind", "finding"]).cumcount())
    numbers, positions = rows["bundle"].to_numpy(), rows["row"].to_numpy()
    taken: set[int] = set()
    for number in turns.sort_values(["turn", "kind"], ascending=[True, False], kind="stable").index:
        if new := set(positions[numbers.searchsorted(number) : numbers.searchsorted(number, "right")].tolist()) - taken:
            taken |= new
            yield sorted(new)


def _bundled_rows(answer_count: int, members: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """Return all the findings' answers, and those behind no finding, each with its finding and its bundle's number."""
    is_spare = np.ones(answer_count, dtype=bool)
    for its_members in members:
        is_spare[its_members["row"]] = False
    spare = pd.DataFrame({"row": np.flatnonzero(is_spare), "value": np.nan, "pair": NO_PAIR})
    tables = [each[["row", "value", "pair"]].assign(finding=at) for at, each in enumerate([*members, spare])]
    rows = pd.concat(tables, ignore_index=True)
    within_finding = rows["pair"].where(rows["pair"] != NO_PAIR, NO_PAIR - 1 - rows["row"])
    return rows.assign(bundle=rows.groupby([rows["finding"], within_finding], sort=False).ngroup())
