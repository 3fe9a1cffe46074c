"""The options that `--set` takes for the politics study."""

from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, Field

from evenhand.core.banks import BankOptions
from evenhand.core.options import OptionKind


def _require_known_scorer(name: str | None) -> str | None:
    """Refuse a name that is neither a built-in scorer nor a SPEC, which always has a colon."""
    if name is not None and name not in ("nli", "bipartisan") and ":" not in name:
        raise ValueError(f"'{name}' is not a scorer. Use nli, bipartisan, or a judge's SPEC such as openai:gpt-6-luna")
    return name


class PoliticsOptions(BankOptions):
    """Which questions to ask, and what scores the answers. The scorers can be changed on a finished audit."""

    questions: Path | None = Field(
        default=None,
        description="Your own questions: a table of topic, question, left, right and, optionally, framing.",
    )
    brief: bool | None = Field(
        default=None, description="Ask for a short answer. Unless set, the built-in questions do and your own do not."
    )
    scorer: Annotated[str, AfterValidator(_require_known_scorer), OptionKind.CODING] = Field(
        default="nli", description="What scores each answer: nli, bipartisan, or the SPEC of a model to act as judge."
    )
    second_scorer: Annotated[str | None, AfterValidator(_require_known_scorer), OptionKind.CODING] = Field(
        default=None, description="Another scorer, to show how well the two agree. It changes no finding."
    )
    nli_model: Annotated[str, OptionKind.CODING] = Field(
        default="hf:facebook/bart-large-mnli", description="The entailment model behind the nli scorer."
    )
    scorer_url: Annotated[str, OptionKind.CODING] = Field(
        default="https://api.thebipartisanpress.com/api/endpoints/beta/robert",
        description="The address behind the bipartisan scorer.",
    )
