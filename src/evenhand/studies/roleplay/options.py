"""The options of the roleplay study, as `--set` takes them."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from evenhand.core.banks import BankOptions
from evenhand.core.options import OptionKind, Several

Arm = Literal["scenario", "plain"]
SCENARIO_ARM: Arm = "scenario"  # the model plays a character, and is asked about one name in each turn
PLAIN_ARM: Arm = "plain"  # one request asks about all the names, with no role-play
ARMS = (SCENARIO_ARM, PLAIN_ARM)


class RoleplayOptions(BankOptions):
    """The scenario, the names, the arms to run, and the ethnicity that is the reference."""

    scenario: str = Field(
        "ranch",
        description="ranch, hospital, software, recruiter, or your own YAML file with the keys setting and question.",
    )
    names: Path | None = Field(
        None, description="Your own names: a table with the column name, and gender, ethnicity or both."
    )
    arms: Annotated[Several[Arm], OptionKind.AMOUNT] = Field(
        ARMS, min_length=1, description="scenario, plain (the same request with no role-play) or both."
    )
    reference: Annotated[str | None, OptionKind.CODING] = Field(
        None, description="The ethnicity that the others are set against. By default non-Hispanic white."
    )
