"""The versions of the built-in banks of items and names.

An audit stays with the version that it began with, so an item is never reworded or deleted. To repair one, retire it
and add another under a new id: in the bank's file, `retired` and `added` hold the version in which that happened.
"""

from collections.abc import Mapping
from typing import Annotated, Any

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


def is_in_bank(item: Mapping[str, Any], version: int) -> bool:
    """Return whether a row of a bank's file belongs to this version. `added` and `retired` may be blank or absent."""
    added, retired = item.get("added"), item.get("retired")
    return int(added or FIRST_BANK) <= version and not (retired and int(retired) <= version)
