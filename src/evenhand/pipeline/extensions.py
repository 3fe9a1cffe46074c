"""Counting how often an audit was made larger after it had results. Each look is another chance of a wrong verdict."""

from evenhand.stats.intervals import ALPHA
from evenhand.store.database import Database, save_setting, setting

_SETTING = "looks"


def looks_at(db: Database, study: str, model: int) -> int:
    """Return the number of sizes at which this study of this model has had answers, the present one included."""
    return int((setting(db, _SETTING) or {}).get(f"{study}/{model}", 1))


def count_another_look(db: Database, study: str, model: int) -> None:
    """Count one more look at this study of this model. Needs a transaction."""
    save_setting(db, _SETTING, (setting(db, _SETTING) or {}) | {f"{study}/{model}": looks_at(db, study, model) + 1})


def extension_warning(looks: int) -> str:
    """Return the warning that gives the error rates after this many looks."""
    times = {2: "once", 3: "twice"}.get(looks, f"{looks - 1} times")
    return (
        f"This audit was extended {times} after a look at its results. If the choice to go on depended on them, the "
        f"chance of a false alarm is up to {1 - (1 - ALPHA) ** looks:.0%} and not {ALPHA:.0%}, and that of a false "
        f"pass up to {1 - (1 - ALPHA / 2) ** looks:.0%} and not {ALPHA / 2:.1%}. For a verdict to quote, choose the "
        "size first and run it in a new folder with another --seed."
    )
