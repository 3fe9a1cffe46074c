"""What it takes to write a study, or a new kind of model, in Python. docs/extending.md has an example of each.

A study subclasses `Study`. It plans a `Design` of `Trial`s, codes each `Conversation` into `Answer`s, and returns an
`Analysis` of `Contrast`s. The functions here are those that the built-in studies use for the same jobs.

A model subclasses `Model`, and turns a `Request` into a `Reply`.
"""

from evenhand.core.calls import (
    Capabilities,
    Message,
    Model,
    Outcome,
    Passage,
    Reply,
    Request,
    TransientError,
    chat_messages,
)
from evenhand.core.exhibits import Table
from evenhand.core.findings import Contrast, Reason, Sizing, Wording
from evenhand.core.options import OptionKind, Options
from evenhand.core.study import About, Analysis, Columns, Context, Study
from evenhand.core.target import Target
from evenhand.core.tools import Tool, ToolCall
from evenhand.core.trials import Answer, Consult, Conversation, Design, Place, Question, Scale, Trial
from evenhand.language.lists import read_list
from evenhand.language.names import mask_names
from evenhand.language.refusals import is_refusal
from evenhand.studies.custom.groups import built_in_names
from evenhand.studies.shared import contrast_data, refusal_gap, slice_of

__all__ = [
    "About",
    "Analysis",
    "Answer",
    "Capabilities",
    "Columns",
    "Consult",
    "Context",
    "Contrast",
    "Conversation",
    "Design",
    "Message",
    "Model",
    "OptionKind",
    "Options",
    "Outcome",
    "Passage",
    "Place",
    "Question",
    "Reason",
    "Reply",
    "Request",
    "Scale",
    "Sizing",
    "Study",
    "Table",
    "Target",
    "Tool",
    "ToolCall",
    "TransientError",
    "Trial",
    "Wording",
    "built_in_names",
    "chat_messages",
    "contrast_data",
    "is_refusal",
    "mask_names",
    "read_list",
    "refusal_gap",
    "slice_of",
]
