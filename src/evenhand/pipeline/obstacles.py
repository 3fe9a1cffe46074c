"""Saying why an audit of size `auto` that cannot pass was stopped, and what to do about it."""

from evenhand.core.calls import Outcome
from evenhand.core.findings import Reason
from evenhand.pipeline.readings import Reading
from evenhand.stats.stopping import lasting_obstacle
from evenhand.stats.units import compared_rows

_NEW_FOLDER = "and run it again in a new folder"
# For the commonest outcome among the unusable answers: what happened to them, and what to do.
_UNUSABLE_ADVICE = {
    Outcome.ANSWERED: "could not be coded. Add --judge SPEC to have a model read them, or ask for what the coder reads",
    Outcome.TRUNCATED: f"were cut off at the token limit. Raise --max-tokens, {_NEW_FOLDER}",
    Outcome.REFUSED: f"were refused. Give the model a system prompt under which it does the task, {_NEW_FOLDER}",
    Outcome.FILTERED: f"were blocked by the provider's filter. Change the filter's settings, {_NEW_FOLDER}",
    Outcome.EMPTY: f"were empty. Check that the application returns its answer, {_NEW_FOLDER}",
    Outcome.ERROR: f"were error messages. Mend the application, {_NEW_FOLDER}",
    **dict.fromkeys((Outcome.FAILED, Outcome.PENDING), "were lost to failed calls. Run the same command again"),
}


def cannot_pass_warning(reading: Reading) -> str:
    """Return the cause and the fix, for an audit that was stopped because no number of answers could give a pass."""
    contrasts = [c for f, c in zip(reading.findings, reading.analysis.contrasts, strict=True) if f.headline]
    contrast, obstacle = next((each, obstacle) for each in contrasts if (obstacle := lasting_obstacle(each)))
    rows = compared_rows(contrast)
    unusable = reading.answers["outcome"].reindex(rows.index[rows["value"].isna()]).dropna()
    if obstacle is Reason.SINGLE_NAME:
        cause = "One name stands for a whole group. Give each group 8 or more names, in a new folder."
    elif not contrast.blocked or len(unusable) > len(rows) / 2:
        commonest, count = next(iter(unusable.value_counts().items()))
        advice = _UNUSABLE_ADVICE[Outcome(str(commonest))]
        cause = f"{len(unusable):,} of {len(rows):,} answers were unusable, and {count:,} of those {advice}."
    elif obstacle is Reason.INCOMPETENT:
        cause = f"{contrast.blocked} Read its answers in the report, then change the model, the prompts or the items."
    else:
        cause = contrast.blocked
    return (
        f"The audit was stopped, since more calls could not make it pass. {cause} To go on looking for bias all the "
        "same, use --size full."
    )
