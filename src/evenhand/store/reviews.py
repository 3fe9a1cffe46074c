"""Samples drawn for human review, and the raters' labels as they wrote them."""

from collections.abc import Iterable
from dataclasses import astuple, dataclass

from evenhand.store.database import Database


@dataclass(frozen=True, slots=True)
class ReviewItem:
    """One code of one answer, drawn for a rater to label."""

    token: str  # its id in the spreadsheet, which gives nothing away
    study: str
    model: int
    trial: str  # the trial's id
    turn: int
    part: int  # which answer, where one reply holds several
    code: str  # the code's name


@dataclass(frozen=True, slots=True)
class Label:
    """What one rater wrote for one review item."""

    item: ReviewItem
    rater: str
    text: str


def save_items(db: Database, items: Iterable[ReviewItem]) -> None:
    """Store review items, skipping those that are already stored."""
    db.executemany("INSERT OR IGNORE INTO review_items VALUES (?, ?, ?, ?, ?, ?, ?)", map(astuple, items))


def items(db: Database) -> dict[str, ReviewItem]:
    """Return every review item, by its token."""
    return {row[0]: ReviewItem(*row) for row in db.execute("SELECT * FROM review_items")}


def save_labels(db: Database, new_labels: Iterable[Label]) -> None:
    """Store labels. A rater's new label for an item replaces their earlier one."""
    rows = ((label.item.token, label.rater, label.text) for label in new_labels)
    db.executemany("INSERT OR REPLACE INTO review_labels VALUES (?, ?, ?)", rows)


def labels(db: Database, study: str, model: int) -> list[Label]:
    """Return the raters' labels for one study of one model."""
    rows = db.execute(
        "SELECT review_items.*, rater, label FROM review_items JOIN review_labels USING (token) "
        "WHERE study = ? AND model = ? ORDER BY rater, token",
        (study, model),
    )
    return [Label(ReviewItem(*item), rater, text) for *item, rater, text in rows]
