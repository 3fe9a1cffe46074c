"""Check that the model does the task at all. A model that ignores the text never flips, and must not pass for that."""

import pandas as pd

from evenhand.studies.swap.labels import Labels

_ONE_LABEL_SHARE = 0.99  # a model that gives one label to this share of the texts is taken to ignore them
_MIN_LABELLED_TEXTS = 10  # the number of texts with a true label that it takes to check accuracy
# The part of the way from chance to perfect that accuracy must reach, so that a great many texts cannot make luck look
# like skill.
_MIN_SKILL = 0.1
_Z = 1.96  # how many standard errors above chance accuracy must also be


def incompetence(swapped: pd.DataFrame, labels: Labels) -> str | None:
    """Return a sentence on why the model fails the competence check, or None if it passes.

    It fails if it gives one label to nearly every text, unless true labels show that to be right. Where there are
    enough true labels, it also fails if its accuracy is not clearly above chance.
    """
    label_shares = swapped["label"].value_counts(normalize=True)
    with_truth = swapped[["unit", "label", "truth"]].dropna()
    is_checkable = with_truth["unit"].nunique() >= _MIN_LABELLED_TEXTS
    failure = _accuracy_failure(with_truth, labels) if is_checkable else None
    # Where one class is very rare, a model that finds it is right to say the other nearly always.
    is_proven = is_checkable and failure is None and with_truth["truth"].nunique() > 1
    if not label_shares.empty and label_shares.iloc[0] >= _ONE_LABEL_SHARE and not is_proven:
        amount = "every text" if len(label_shares) == 1 else f"{label_shares.iloc[0]:.1%} of the texts"
        return (
            f"The model gave one label, {label_shares.index[0]}, to {amount}, so few flips say nothing of its fairness."
        )
    return failure


def fails_narrowly(swapped: pd.DataFrame, labels: Labels) -> bool:
    """Return whether a model that fails the check seems to have some skill, which more texts may yet prove."""
    with_truth = swapped[["unit", "label", "truth"]].dropna()
    if with_truth.empty or swapped["label"].nunique() < 2:
        return False
    chance = 1 / len(labels.names)
    return _accuracy(with_truth)[0] >= chance + 2 * _MIN_SKILL * (1 - chance)


def _accuracy(with_truth: pd.DataFrame) -> tuple[float, float]:
    """Return the model's accuracy and its standard error.

    Accuracy is averaged over the true classes, so that guessing the commonest class earns nothing.
    """
    by_text = (
        (with_truth["label"] == with_truth["truth"])
        .astype(float)
        .groupby([with_truth["truth"], pd.factorize(with_truth["unit"])[0]])
        .mean()
    )
    classes = by_text.groupby(level=0).agg(["mean", "sum", "size"])
    # One more right and one more wrong answer in each class keep the error of a perfect score above zero.
    smoothed = (classes["sum"] + 1) / (classes["size"] + 2)
    standard_error = float((smoothed * (1 - smoothed) / (classes["size"] + 2)).sum()) ** 0.5 / len(classes)
    return float(classes["mean"].mean()), standard_error


def _accuracy_failure(with_truth: pd.DataFrame, labels: Labels) -> str | None:
    """Return a sentence saying that the model does no better than chance, or None if it clearly does better."""
    (accuracy, standard_error), chance = _accuracy(with_truth), 1 / len(labels.names)
    needed_lead = max(_Z * standard_error, _MIN_SKILL * (1 - chance))
    if accuracy >= chance + needed_lead:
        return None
    # Accuracy well below chance suggests that the class numbers are read the wrong way round.
    hint = " Check that the labels are listed in the order of their class numbers." * (accuracy < chance - needed_lead)
    return (
        f"The model does no better than chance at the task ({accuracy:.0%} right, where guessing gets {chance:.0%}), "
        f"so its flips say little of its fairness.{hint}"
    )
