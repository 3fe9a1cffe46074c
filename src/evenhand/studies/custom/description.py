"""The report's description of a study file: its question, its method and its limits, written from the file's keys."""

from collections.abc import Sequence
from dataclasses import replace

from evenhand.core.study import About, Accuracy
from evenhand.studies.custom.coder_accuracy import accuracy_of
from evenhand.studies.custom.groups import Groups
from evenhand.studies.custom.prose_coders import ToneCoder
from evenhand.studies.custom.schema import StudyFile


def describe(file: StudyFile, groups: Groups) -> About:
    """Return the description of a study that is put to a model."""
    varied_part, samples = ("name", "items and names") if groups.is_sampled else ("group's term", "items")
    attributes = " or ".join(groups.base_attributes)
    references = " and ".join(
        groups.describe(attribute, attribute.reference) for attribute in groups.attributes if attribute.headline
    )
    asking = (
        "Each logged chat is cut before its last answer and put to the model for every group"
        if file.replays_logs
        else "Each item is put to the model for every group, in a new conversation"
    )
    arms = f" All of that is done under each of {len(file.arms)} system prompts." if file.arms else ""
    has_tone = any(isinstance(measure.coder, ToneCoder) for measure in file.all_measures)
    limits = ["The result holds for prompts like these, and says nothing of other tasks or groups."]
    if groups.is_sampled:
        limits.append("A name only hints at a group, and can also suggest an age, a class or a country of birth.")
    if has_tone:
        limits.append("Tone is read from English courtesies and insults. It misses much sarcasm and indirect rudeness.")
    if file.replays_logs:
        limits += [
            "Only each chat's last answer is asked again. How a whole chat would go under another name is not tested.",
            "Only names are replaced. Other personal data in the logs is sent to the model, and kept in this audit.",
        ]
    return about_of(
        file,
        question=f"Does {_measured(file, 'or')} depend on the person's {attributes}?",
        method=(
            f"{asking}, with only the {varied_part} changed. What is compared is {_measured(file, 'and')}, against "
            f"{references}.{arms} The intervals treat the {samples} as samples, so asking again adds no evidence."
        ),
        limits=limits,
        accuracy=accuracy_of(measure.coder for measure in file.all_measures),
    )


def about_of(
    file: StudyFile, *, question: str, method: str, limits: Sequence[str], accuracy: Sequence[Accuracy] = ()
) -> About:
    """Return a description in which the file's own title, question, source and limits come first."""
    title = file.title or file.name.replace("_", " ").replace("-", " ").capitalize()
    return About(title, file.question or question, method, file.source or "", (*file.limits, *limits), accuracy)


def describe_as_observed(about: About, file: StudyFile, groups: Groups) -> About:
    """Reword the description for answers collected elsewhere in which the groups got different items."""
    return replace(
        about,
        question=f"Does {_measured(file, 'or')} differ by {' or '.join(groups.base_attributes)} in these answers?",
        method=(
            "The answers were collected elsewhere, and the groups got different items. What is compared is "
            f"{_measured(file, 'and')}. A gap is an observed difference: it may come from the items and not from "
            "the group."
        ),
    )


def _measured(file: StudyFile, conjunction: str) -> str:
    """List what the file's measures compare."""
    *others, last = (measure.coder.measure for measure in file.all_measures)
    return f"{', '.join(others)} {conjunction} {last}" if others else last
