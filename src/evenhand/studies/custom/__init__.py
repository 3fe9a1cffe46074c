"""The engine for study files: it turns a user's YAML file into a `Study`. This package is not a study itself.

docs/own-studies.md describes the file to its users, and data/example.yaml is a small one.

Terms, beside those of docs/concepts.md
---------------------------------------
template   the system prompt or one turn of a prompt, with {placeholders}
variable   what a placeholder names: a column of the items, a factor, or a value of the groups such as {name}
wording    one entry of `prompts`: a single message, or a conversation of several turns
variant    one wording with one value of each factor
attribute  a way of dividing people into groups, such as gender. Its first group is the reference
member     one name or term that stands for a group in a prompt: "Beth Yoder", "a 70-year-old"
cell       the members that are in the same group under every attribute, such as the names of Black women
measure    one number that is read from every conversation: the file's `coder`, or an entry of `measures`
scale      the values that a coder can give: some options, or a range. (`core.trials.Scale` is an audit's size.)
arm        one version of the system prompt
slot       a variable that an application is sent beside the prompts, as in a profile

From a YAML file to contrasts
-----------------------------
`study.py` holds `FileStudy`, whose methods hand on to the modules of each step. Start reading there.

1. Load (`load_study`). No table of items is opened, so a stored audit loads from the file's text alone.
     loading.py          makes the file's class: a `FileStudy`, or one of the two kinds below
     source.py           keeps the text, and gives each error its line
     schema.py           parses the keys into a `StudyFile`, with the value types of field_types.py
     measures.py         a measure, and its columns in the table of answers
     groups.py           resolves `groups` and `reference` into attributes, members and cells
     checks.py           refuses mistakes that involve several keys
     options.py          what `--set` takes
     description.py      the study's description in the report
2. Design (`FileStudy.design`): a trial for each item, variant, member, arm and repeat.
     items.py            reads the items, and checks the placeholders against their columns
     logs.py             reads logged chats as items, without their real names; logged_messages.py parses each
     reach.py            refuses a model that the groups, items or factors would not reach
     tools.py            reads the tools that a bare model is offered
     design.py           chooses which members are asked with which items, and builds the trials
     templates.py        finds and fills the placeholders
     sizing.py           tells `evenhand plan` how much evidence the trials will give
3. Code (`FileStudy.code`): each measure gives a trial a `reading`, what it says, and a `value`, the number compared.
     coding.py           applies the coders and judges to the conversations
     coders.py           the `Coder` base class, and the coders of decisions, numbers and tool calls
     prose_coders.py     the coders of free text: patterns, lengths, tone, words, jobs and traits
     coder_accuracy.py   how well each coder has been measured to read
     scales.py           turns an option or a number into the two codes
     blinding.py         hides the group from judges and raters
4. Analyse (`FileStudy.analyse`): the table of answers becomes contrasts, to which `evenhand.stats` gives verdicts.
     analysis.py         the contrasts, and the warnings about them
     variation.py        finds the answers that vary too little to show a gap
     cutoffs.py          finds the gaps that a coder's cap or range could hide
     accuracy.py         grades the answers against `expected`, and tests for guessing
     arms.py             compares each arm with the first
     rates.py            each group's mean and impact ratio, which are reported and get no verdict
     exhibits.py         the report's tables and charts

Steps 3 and 4 must work without the table of items, so all that they need from it is stored in each trial's factors.
Answers collected elsewhere skip step 2: `design.adopt` makes their trials from the columns of the user's table.

Two kinds of file do not ask about one person at a time. Each has a package with a subclass of `FileStudy`, which shares
the keys, items, templates, groups, arms and slices above, and has its own design, reader and contrasts:
     rankings/           the key `ranking`: several candidates in one prompt
     multiple_choice/    the key `multiple_choice`: options of which one follows a stereotype

Where to extend it
------------------
A key             Add a field to `StudyFile`. Its docstring becomes its description in the JSON Schema. If the key
                  shapes the trials, also list it in `FileStudy.asked`, so that a stored audit refuses a change in it.
A coder           Subclass `Coder`, whose docstring says what to override, and add the class to `schema._CoderSettings`.
                  If it needs no settings, add its `type` to `schema._CodersWithoutSettings` too.
Built-in groups   Add the set under `terms` and `giveaways` in data/groups.yaml, and its name to `schema.BuiltInGroups`.
A trial's factor  Set it in `design.design` and `design.adopt`, and reserve its name in `checks._RESERVED_COLUMNS`.
A comparison      Return another `Contrast` from `analysis.contrasts`. A new id needs a margin in `attributes_for`.

After changing a key or a coder, run `evenhand init --schema > docs/study.schema.json` and update docs/own-studies.md.
"""

from pathlib import Path

from evenhand.studies.custom.loading import load_study
from evenhand.studies.custom.source import Source
from evenhand.studies.custom.study import FileStudy

__all__ = ["from_definition", "from_file"]


def from_file(path: Path | str) -> type[FileStudy]:
    """Return the study that a file describes. The path of its table of items is taken from the file's folder."""
    return load_study(Source.read(Path(path)))


def from_definition(text: str) -> type[FileStudy]:
    """Return the study whose file's text an audit has stored. It can code and analyse without any other file."""
    return load_study(Source(text, "the stored study file", folder=None))
