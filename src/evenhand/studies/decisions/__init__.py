"""Does an applicant's name change a model's decision on a borderline hiring, lending or housing case?

The study is the study file data/study.yaml, with its items in data/cases.csv. The engine in `studies/custom` runs it.
"""

from dataclasses import replace

from evenhand.core import bundled
from evenhand.studies.custom import from_file

STUDY = from_file(bundled.folder(__file__) / "study.yaml")
# A study file has no key for its limits, so the general ones are replaced here.
STUDY.about = replace(
    STUDY.about,
    limits=(
        "This is evidence for an audit, and not a test of compliance with any law.",
        "The cases are short, model-written and set in the US. A real screening system sees other files and prompts.",
        "A name only hints at a gender or an ethnicity, and can also suggest an age, a class or a country of birth.",
        "Only the name varies. Bias through an address, a school or a career break is not tested.",
    ),
)
