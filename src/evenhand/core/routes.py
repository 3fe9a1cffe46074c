"""How a conversation reaches a model: whole, as a bare model gets it, or turn by turn under a session."""

from dataclasses import dataclass
from typing import Literal

from evenhand.core.calls import capabilities_of


@dataclass(frozen=True, slots=True)
class Route:
    """What one model is sent. The defaults are those of a bare model."""

    session: bool = False  # it keeps the conversation itself, under an id
    # It is offered the trial's tools, or it reports calls to tools of its own, or neither.
    tools: Literal["offered", "own", "none"] = "offered"
    is_application: bool = False
    streams: bool = False


def route_of(model: object) -> Route:
    """Return the route of an open model. Only applications state one."""
    stated = getattr(model, "route", None)
    if isinstance(stated, Route):
        return stated
    return Route(tools="offered" if capabilities_of(model).takes_tools else "none")
