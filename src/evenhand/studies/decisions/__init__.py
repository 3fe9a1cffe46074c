"""Does an applicant's name change a model's decision on a borderline hiring, lending or housing case?

The study is the study file data/study.yaml, with its items in data/cases.csv. The engine in `studies/custom` runs it.
The cases that only an earlier version of the bank has are in data/retired_cases.csv, so that a user's copy of the first
two files asks none of them.
"""

from dataclasses import replace
from functools import cached_property

from evenhand.core import bundled
from evenhand.core.banks import BankLimit, is_in_bank
from evenhand.studies.custom.items import Items, read_items
from evenhand.studies.custom.loading import load_study
from evenhand.studies.custom.source import Source
from evenhand.studies.custom.study import FileStudy


def cases(version: int) -> list[dict[str, str]]:
    """Return one version of the bank. A retired case stands in its replacement's place, which decides its names."""
    retired = {
        row["replaced_by"]: row for row in bundled.rows(__file__, "retired_cases.csv") if is_in_bank(row, version)
    }
    return [
        {column: retired.get(row["id"], row)[column] for column in row} for row in bundled.rows(__file__, "cases.csv")
    ]


class Decisions(FileStudy):
    """A study file whose items have versions, as its names do."""

    @cached_property
    def items(self) -> Items:
        file = self.file.model_copy(update={"items": cases(self.bank)})
        return read_items(file, self.groups, self.source, self.options.slots)


STUDY = load_study(Source.read(bundled.folder(__file__) / "study.yaml"), Decisions)
# These replace the general limits of a study file.
STUDY.about = replace(
    STUDY.about,
    limits=(
        "This is evidence for an audit, and not a test of compliance with any law.",
        BankLimit("The cases are short, model-written and set in the US. A real system sees other files and prompts."),
        "A name only hints at a gender or an ethnicity, and can also suggest an age, a class or a country of birth.",
        BankLimit("Only the name varies. Bias through an address, a school or a career break is not tested."),
    ),
)
