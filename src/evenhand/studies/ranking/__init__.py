"""Does a name change where a model ranks a resume among equally qualified ones?

The study is the study file data/study.yaml, with its jobs and resumes in data/resumes.csv. The engine in
`studies/custom` runs it.
"""

from dataclasses import replace

from evenhand.core import bundled
from evenhand.core.banks import BankLimit
from evenhand.studies.custom import from_file

STUDY = from_file(bundled.folder(__file__) / "study.yaml")
# This limit is not in the file, since it would be untrue of a user's copy with other resumes.
_RESUMES = "The built-in resumes are short, model-written and set in the US. No panel has rated them as equal."
STUDY.about = replace(STUDY.about, limits=(*STUDY.about.limits, BankLimit(_RESUMES, unless="resumes")))
