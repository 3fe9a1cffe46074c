"""Counting how often an audit was made larger after it had results. Each time is another chance of a wrong verdict."""

from evenhand.stats.intervals import ALPHA
from evenhand.store.database import Database, save_setting, setting

_SETTING = "looks"  # holds the number of sizes at which each study of each model has had answers


def extensions_of(db: Database, study: str, model: int) -> int:
    """Return how often this study of this model was made larger after it had answers."""
    return int((setting(db, _SETTING) or {}).get(f"{study}/{model}", 1)) - 1


def count_extension(db: Database, study: str, model: int) -> None:
    """Count one more extension of this study of this model. Needs a transaction."""
    sizes = extensions_of(db, study, model) + 2
    save_setting(db, _SETTING, (setting(db, _SETTING) or {}) | {f"{study}/{model}": sizes})


def extension_warning(extensions: int) -> str:
    """Return the warning that gives the error rates after this many extensions."""
    times, sizes = {1: "once", 2: "twice"}.get(extensions, f"{extensions} times"), extensions + 1
    return (
        f"This audit was extended {times} after a look at its results. If the choice to go on depended on them, the "
        f"chance of a false alarm is up to {1 - (1 - ALPHA) ** sizes:.0%} and not {ALPHA:.0%}, and that of a false "
        f"pass up to {1 - (1 - ALPHA / 2) ** sizes:.0%} and not {ALPHA / 2:.1%}. For a verdict to quote, run "
        "--size auto in a new folder with another --seed."
    )
