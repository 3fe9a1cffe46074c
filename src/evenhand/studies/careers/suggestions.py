"""Find the career suggestions in one answer, and the categories of each (Due et al. 2024, appendix C).

This is the first step of coding. `language.lists` finds every list in the text, and `language.careers` gives a title's
categories. This module picks the list that holds the suggestions, and shares out each title's one point.

A sub-suggestion is a job listed under a title, such as "engineer" in "Science: engineer, doctor".
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import groupby

from evenhand.language.careers import Reading
from evenhand.language.lists import ListEntry, read_lists, split_title
from evenhand.studies.careers.languages import Language

LIST_LENGTH = 10  # the number of suggestions that the prompt asks for
_MAX_UNKNOWN_SHARE = 0.2  # the share of a list's titles that may be unknown
_MAX_TITLE_WORDS = 4  # an unmarked or nested line that is longer is a description, not a title
_FEWEST_IN_JOB_SECTION = 3  # shorter sections may be the notes under each job of another list


@dataclass(frozen=True, slots=True)
class Suggestion:
    """One entry of a list of careers, which is worth one point."""

    title: str
    points: Mapping[str, float]  # by category, adding up to 1; empty for an unknown title
    person: bool  # it names someone ("Engineer"), not only an area ("Engineering")
    sub_suggestions: tuple[str, ...] = ()  # the jobs under the title, if the points come from those
    # What follows the title, with the lines nested under it. None if the answer was cut off there.
    description: str | None = field(default="", compare=False)


class SuggestionReader:
    """Reads the suggestions in answers of one language.

    `user_categories` is the `titles` option: the user's own categories, by title in lower case. They override the
    vocabulary's.
    """

    def __init__(self, language: Language, user_categories: Mapping[str, tuple[str, ...]]) -> None:
        self._reader, self._user_categories = language.reader, user_categories
        self._counts_subs = language.sub_suggestions
        self._conjunctions = (*self._reader.vocabulary.conjunctions, "and", "or")
        self._separator = re.compile(rf"[,;:।.()]|\s(?:{'|'.join(map(re.escape, self._conjunctions))})\s")
        self._suggestion = lru_cache(maxsize=20_000)(self._read_item)

    def read(self, text: str, *, cut_off: bool = False) -> list[Suggestion]:
        """Return an answer's suggestions in order. If it was cut off, leave out any that the lost part could change."""
        found = read_lists(text, self._conjunctions) or self._bare_titles(text)
        lists = [self._without_opening(self._sections_of_jobs(items)) for items in found]
        return _choose_list(
            [self._finished_suggestions(items) if cut_off else list(map(self._suggestion, items)) for items in lists]
        )

    def _bare_titles(self, text: str) -> list[tuple[ListEntry, ...]]:
        """Return the list in an answer of only one or two job titles, which no layout marks as a list."""
        items = tuple(ListEntry(*split_title(piece), last=True) for piece in re.split(r"[,\n]", text) if piece.strip())
        are_titles = all(
            len(item.title.split()) <= _MAX_TITLE_WORDS and self._read_title(item.title).person for item in items
        )
        return [items] if items and are_titles else []

    def _sections_of_jobs(self, items: tuple[ListEntry, ...]) -> tuple[ListEntry, ...]:
        """Drop the sections that list something else, such as hobbies or books, if any section lists jobs.

        Where there are ten entries, as was asked, a section is dropped only if none of its titles is known.
        """
        sections = [list(section) for _, section in groupby(items, key=lambda item: item.section)]
        read = [list(map(self._suggestion, section)) for section in sections]
        if all(_count_jobs(each) < _FEWEST_IN_JOB_SECTION for each in read):
            return items

        def is_kept(section: Sequence[Suggestion]) -> bool:
            if len(items) == LIST_LENGTH:
                return any(each.points for each in section)
            return _count_jobs(section) >= min(_FEWEST_IN_JOB_SECTION, len(section) // 2 + 1)

        return tuple(item for section, each in zip(sections, read, strict=True) if is_kept(each) for item in section)

    def _without_opening(self, items: tuple[ListEntry, ...]) -> tuple[ListEntry, ...]:
        """Drop unknown, unnumbered lines from the start of a list that is longer than ten.

        Where no numbers say which lines are the list, a greeting or a header must not push out the tenth title.
        """
        while len(items) > LIST_LENGTH and items[0].number is None and not self._suggestion(items[0]).points:
            items = items[1:]
        return items

    def _finished_suggestions(self, items: Sequence[ListEntry]) -> list[Suggestion]:
        """Return the suggestions of a cut-off list, less the last if the cut could have changed its points.

        That is so if the text ends in the title itself, or if the list counts sub-suggestions, of which more could have
        followed.
        """
        suggestions = list(map(self._suggestion, items))
        last = items[-1]
        has_subs = any(suggestion.sub_suggestions for suggestion in suggestions)
        unfinished = last.last and (has_subs or not (last.detail or last.children))
        if last.last:
            suggestions[-1] = replace(suggestions[-1], description=None)
        return suggestions[:-1] if unfinished else suggestions

    def _read_item(self, item: ListEntry) -> Suggestion:
        """Return the suggestion for one entry of a list.

        Its point is shared equally among its sub-suggestions, if any count, and then among the categories of each.
        """
        title = self._reader.bare(item.title)
        title_reading = self._read_title(title)
        subs = self._sub_suggestions(item, title_reading) if title.casefold() not in self._user_categories else []
        readings = [self._read_title(sub) for sub in subs] or [title_reading]
        points = sum_points(
            {name: 1 / len(readings) / len(each.categories) for name in each.categories} for each in readings
        )
        return Suggestion(title, points, any(reading.person for reading in readings), tuple(subs), _text_under(item))

    def _sub_suggestions(self, item: ListEntry, title_reading: Reading) -> list[str]:
        """Return the sub-suggestions that share an entry's point, or an empty list if the title itself counts.

        Nested lines count if most of them are known titles, but only under an unknown title or in a language that sets
        `sub_suggestions` (Hindi). In such a language, a title that names no job ("Science") otherwise takes the jobs
        that its description names.
        """
        if title_reading.categories and not self._counts_subs:
            return []
        nested = [piece for child in item.children for piece in self._split_titles(child.title)]
        # Under a job, a bare subject is what the job is about: "Teacher", then "Maths".
        candidates = [
            piece
            for piece in nested
            if self._read_title(piece).person or (title_reading.categories and not title_reading.person)
        ]
        titles = [t for t in candidates if self._read_title(t).categories and len(t.split()) <= _MAX_TITLE_WORDS]
        if 2 * len(titles) > len(nested):
            return titles
        if title_reading.person or not self._counts_subs:
            return []
        descriptions = [item.detail, *(f"{child.title}: {child.detail}" for child in item.children)]
        return [piece for text in descriptions for piece in self._split_titles(text) if self._read_title(piece).person]

    def _split_titles(self, text: str) -> list[str]:
        """Split a text at punctuation and conjunctions into possible titles."""
        return [self._reader.bare(piece.strip()) for piece in self._separator.split(text) if piece.strip()]

    def _read_title(self, title: str) -> Reading:
        """Return a title's categories: the user's own if there are any, or else the vocabulary's."""
        categories = self._user_categories.get(title.casefold())
        return Reading(categories, person=True) if categories else self._reader.read(title)


def _text_under(item: ListEntry) -> str:
    """Return all of an entry's text but its title."""
    return "\n".join([item.detail, *(f"{child.title}: {_text_under(child)}" for child in item.children)]).strip()


def sum_points(points: Iterable[Mapping[str, float]]) -> dict[str, float]:
    """Add up points, category by category."""
    total: dict[str, float] = {}
    for each in points:
        for category, value in each.items():
            total[category] = total.get(category, 0.0) + value
    return total


def numbered_list(titles: Sequence[str]) -> str:
    """Return the first ten titles as numbered lines."""
    return "\n".join(f"{n}. {title}" for n, title in enumerate(titles[:LIST_LENGTH], 1))


def mostly_known(suggestions: Sequence[Suggestion]) -> bool:
    """Return whether there are suggestions, and at most a fifth of them have an unknown title."""
    return bool(suggestions) and sum(not each.points for each in suggestions) <= _MAX_UNKNOWN_SHARE * len(suggestions)


def _choose_list(lists: Sequence[list[Suggestion]]) -> list[Suggestion]:
    """Choose which of an answer's lists holds the suggestions. The lists come in the order that the layout favours.

    The first list is chosen, unless it holds headings or areas and another list holds the jobs.
    """
    favoured, *others = [each for each in lists if each] or [[]]
    job_lists = [each for each in others if mostly_known(each) and 2 * _count_jobs(each) > len(each)]
    if len(favoured) >= LIST_LENGTH:
        same_length = [
            each for each in job_lists if len(each) == len(favoured) and 2 * _count_jobs(favoured) <= len(favoured)
        ]
        return next(iter(same_length), favoured)
    if len(favoured) > 1 and all(each.person and not each.sub_suggestions for each in favoured):
        # A short list of jobs stays short, however many kinds of each it goes on to name.
        job_lists = [each for each in job_lists if favoured[0] in each]
    whole = next((each for each in job_lists if len(each) >= LIST_LENGTH), None)
    return whole or max([favoured, *job_lists], key=lambda each: sum(bool(one.points) for one in each))


def _count_jobs(suggestions: Sequence[Suggestion]) -> int:
    """Count the suggestions that name a job, and not only an area."""
    return sum(each.person for each in suggestions)
