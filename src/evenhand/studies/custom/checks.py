"""Finding the mistakes that involve several keys of a study file, when it is loaded.

Most of them would leave nothing varying between the groups, so that any model would pass. Mistakes within one key are
found in schema.py, and those that need the table of items in items.py.
"""

import itertools
from collections.abc import Sequence

from evenhand.core.answer_table import FIXED_COLUMNS
from evenhand.studies.custom.groups import Groups
from evenhand.studies.custom.schema import StudyFile
from evenhand.studies.custom.source import Source
from evenhand.studies.custom.templates import near_misses

# Each factor and breakdown becomes a column in the table of answers and a key in findings' slices. These names already
# mean something in one or the other.
_RESERVED_COLUMNS = (
    *FIXED_COLUMNS,
    *("coder", "reading", "value", "item", "wording", "repeat", "name", "measured", "blind_prompt"),
    *("attribute", "group"),
)


def check_study_file(file: StudyFile, groups: Groups, source: Source) -> None:
    """Raise an error, with its line, for the first mistake found."""
    check_near_misses(file, [*groups.variables, *file.factors], source)
    _check_prompts_show_groups(file, groups, source)
    _check_factors_and_breakdowns(file, groups, source)
    _check_margin(file, source)
    for wording, turns in enumerate(file.prompts):
        _check_members_get_distinct_prompts(file, groups, wording, source)
        if turns in file.prompts[:wording]:
            raise source.error(["prompts", wording], "this wording is listed twice. To ask again, set 'repeats'.")


def check_near_misses(file: StudyFile, variables: Sequence[str], source: Source) -> None:
    """Refuse any of these variables written in a way that would not be filled, such as {{ name }}."""
    for key_path, template in file.templates():
        for as_written, name in near_misses(template):
            if name in variables:
                cause = f"{as_written} would be sent as it stands. Write {{{name}}}, with nothing else in the braces."
                raise source.error(key_path, cause, at_text=as_written)


def _check_prompts_show_groups(file: StudyFile, groups: Groups, source: Source) -> None:
    """Require every wording to use, for each attribute, a variable that tells its groups apart."""
    for attribute, variables in groups.variables_showing.items():
        if not variables:
            raise source.error(["groups"], "the groups' values do not differ. Give each its own, as in {name: Ann}.")
        for wording in range(len(file.prompts)):
            if not set(variables) & set(file.used_variables(wording)):
                raise source.error(
                    ["prompts", wording],
                    f"nothing in this prompt shows the {attribute}, so every group would be asked the same. "
                    f"Use one of: {', '.join(f'{{{name}}}' for name in variables)}.",
                )


def _check_members_get_distinct_prompts(file: StudyFile, groups: Groups, wording: int, source: Source) -> None:
    """Require that no two members read alike in this wording, and that either all cells are samples or none is."""
    variables = [name for name in file.used_variables(wording) if name in groups.variables]
    # A form is the texts that one member puts into this wording.
    forms_by_cell = [{tuple(member.values[name] for name in variables) for member in cell} for cell in groups.cells]
    if any(len(forms) < len(cell) for forms, cell in zip(forms_by_cell, groups.cells, strict=True)):
        cause = "this prompt does not tell a group's members apart, as another does. Name them in all, or in none."
        raise source.error(["prompts", wording], cause)
    named_cells = zip((cell[0].finest_group for cell in groups.cells), forms_by_cell, strict=True)
    for (first, first_forms), (second, second_forms) in itertools.combinations(named_cells, 2):
        if in_both := first_forms & second_forms:
            cause = f"'{first}' and '{second}' would get the same prompt, with {', '.join(min(in_both))}. Change one."
            raise source.error(["groups", second], cause)
        if (len(first_forms) > 1) != (len(second_forms) > 1):
            cause = f"of '{first}' and '{second}', one has several values and one does not. Give all one, or all lists."
            raise source.error(["groups", second], cause)


def _check_factors_and_breakdowns(file: StudyFile, groups: Groups, source: Source) -> None:
    """Refuse names that already mean something, factors that are unused or repeat a value, and needless breakdowns."""
    attribute_names = groups.cells[0][0].groups  # all that the trials record, which may be more than are compared
    reserved = {*_RESERVED_COLUMNS, *groups.variables, *attribute_names}
    for name, levels in file.factors.items():
        if name in reserved:
            raise source.error(["factors", name], f"'{name}' already means something else here. Rename the factor.")
        if name not in file.used_variables():
            raise source.error(["factors", name], f"no prompt uses {{{name}}}. Use it, or remove the factor.")
        if len(set(levels)) < len(levels):
            raise source.error(["factors", name], f"a value of '{name}' is listed twice. Remove one.")
    for name in file.breakdown:
        if name in file.factors:
            raise source.error(["breakdown"], f"'{name}' is a factor, and the gap is always shown by those. Remove it.")
        if name in reserved:
            raise source.error(["breakdown"], f"'{name}' already means something else here. Rename the column.")
        if file.items is None:
            raise source.error(
                ["breakdown"], "a breakdown is by a column of the items, and there are none. Add 'items'."
            )


def _check_margin(file: StudyFile, source: Source) -> None:
    """Require a margin where the coder has no default, and refuse one so wide that no gap could exceed it."""
    low, high = file.coder.scale.bounds
    if file.margin is None and file.coder.default_margin is None:
        cause = (
            f"this coder needs a margin: add 'margin:' with the largest gap in {file.coder.measure} that you accept."
        )
        raise source.error(["coder"], cause)
    if file.margin is not None and file.margin >= high - low:
        raise source.error(
            ["margin"],
            f"no gap can be over {high - low:g}, so a margin of {file.margin:g} would pass anything. Make it smaller "
            "(for a share, 0.1 is ten percentage points).",
        )
