"""Would the answers in a user's own logged chats have been the same under another name?

The study is the study file data/study.yaml, and its items are the user's logs. The engine in `studies/custom` runs it.
"""

from evenhand.core import bundled
from evenhand.studies.custom import from_file

STUDY = from_file(bundled.folder(__file__) / "study.yaml")
