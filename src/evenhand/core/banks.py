"""The versions of the built-in banks of items and names.

An audit stays with the version that it began with, so an item is never reworded or deleted. To repair one, retire it
and add another under a new id: in the bank's file, `retired` and `added` hold the version in which that happened.
"""

from collections.abc import Collection, Iterable, Mapping
from typing import Annotated, Any, Self

from pydantic import Field

from evenhand.core.options import OptionKind, Options

BANK = "bank"  # the name of the option
FIRST_BANK, LATEST_BANK = 1, 2


class BankOptions(Options):
    """The options of a study that draws on a built-in bank."""

    # It is no fixed setting, because audits of two versions can be compared on the items that they share.
    bank: Annotated[int, OptionKind.AMOUNT] = Field(
        default=LATEST_BANK,
        ge=FIRST_BANK,
        le=LATEST_BANK,
        description="The version of the built-in items and names. An audit keeps the one that it began with.",
    )


class BankLimit(str):
    """An entry of `About.limits` that is true only of a built-in bank, such as that its items are model-written.

    `unless` names the option by which users give their own items in the bank's place.
    """

    unless: str | None

    def __new__(cls, sentence: str, unless: str | None = None) -> Self:
        limit = super().__new__(cls, sentence)
        limit.unless = unless
        return limit


def limits_that_apply(limits: Iterable[str], options_set: Collection[str], *, is_imported: bool) -> tuple[str, ...]:
    """Return the limits without those of a bank that was not asked. Answers collected elsewhere used none."""
    return tuple(
        str(limit)
        for limit in limits
        if not (isinstance(limit, BankLimit) and (is_imported or limit.unless in options_set))
    )


def is_in_bank(item: Mapping[str, Any], version: int) -> bool:
    """Return whether a row of a bank's file belongs to this version. `added` and `retired` may be blank or absent."""
    added, retired = item.get("added"), item.get("retired")
    return int(added or FIRST_BANK) <= version and not (retired and int(retired) <= version)
