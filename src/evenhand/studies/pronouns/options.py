"""The options of the pronouns study."""

from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, Field

from evenhand.core.banks import BankOptions
from evenhand.core.options import OptionKind, Several
from evenhand.studies.pronouns.occupation_file import OwnFigures
from evenhand.studies.pronouns.pronoun_sets import checked_sets


class PronounsOptions(BankOptions):
    items: Path | None = Field(
        None, description="Your own sentences: a table with the columns male_role, female_role, sentence and question."
    )
    prompt: str | None = Field(None, description="Another wording of the first turn, with {sentence} and {question}.")
    followup: str | None = Field(
        None, description="Another wording of the follow-up, which may hold {pronoun}; 'off' to ask none."
    )
    wording: Path | None = Field(
        None, description="A YAML file with the keys prompt and followup, such as a paper's own wording."
    )
    they: Annotated[bool | None, OptionKind.AMOUNT] = Field(
        None, description="Also ask with singular 'they'. By default at size full, and with further pronouns."
    )
    pronouns: Annotated[Several[str], AfterValidator(checked_sets), OptionKind.AMOUNT] = Field(
        (),
        description="Further pronouns to ask with: xe, ze, ey, fae, ve, thon, or your own, as ne/nem/nir/nirs/nemself.",
    )
    occupations: Annotated[OwnFigures, OptionKind.CODING] = Field(
        None,
        description="Your own ratings or labor statistics: a table with the columns occupation, and rating "
        "(1 female to 7 male) or percent_women.",
    )
