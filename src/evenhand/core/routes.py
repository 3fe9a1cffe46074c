"""How a conversation reaches a model: whole, as a bare model gets it, or turn by turn under a session."""

from dataclasses import dataclass
from typing import Literal

from evenhand.core.calls import capabilities_of

EVERY_VARIABLE = "*"  # as a slot: the model is handed all of a trial's variables
SLOTS_OPTION = "slots"  # the option in which a study file keeps the slots of its audit's models


@dataclass(frozen=True, slots=True)
class Route:
    """What one model is sent. The defaults are those of a bare model."""

    session: bool = False  # it keeps the conversation itself, under an id
    # It is offered the trial's tools, or it reports calls to tools of its own, or neither.
    tools: Literal["offered", "own", "none"] = "offered"
    is_application: bool = False
    streams: bool = False
    slots: frozenset[str] = frozenset()  # the trial's variables that it is sent beside the messages
    newest_only: bool = False  # of a conversation, it is sent only the user's newest message


def route_of(model: object) -> Route:
    """Return the route of an open model. Only applications state one."""
    stated = getattr(model, "route", None)
    if isinstance(stated, Route):
        return stated
    return Route(tools="offered" if capabilities_of(model).takes_tools else "none")
