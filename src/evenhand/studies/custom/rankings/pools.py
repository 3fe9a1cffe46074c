"""Reading the items of a ranking, or a user's own resumes in their place, and sorting them into pools."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from evenhand.core.errors import EvenhandError, unknown
from evenhand.language.names import mask_gender
from evenhand.studies.custom.groups import Groups
from evenhand.studies.custom.items import Items, columns_used, read_items, read_records
from evenhand.studies.custom.options import RankingOptions
from evenhand.studies.custom.schema import RankingKeys, StudyFile
from evenhand.studies.custom.source import Source
from evenhand.studies.custom.templates import placeholders
from evenhand.tables import read_table, read_text
from evenhand.tables.values import fold_value

Pools = Mapping[str, Sequence[str]]  # the ids of each pool's items, by the pool's name

_DESCRIPTION = "description"  # the column that the option of that name fills
_TEXT_SUFFIXES = (".txt", ".md")
_SHOWS_A_PERSON = re.compile(r"^\W*name\s*:\s*[^\s{]|[^\s{}]+@\w+\.\w|\[(?:they|them|their|title)\]", re.I | re.M)
_MOST_NAMED = 5


def read_candidates(
    file: StudyFile, keys: RankingKeys, groups: Groups, source: Source, options: RankingOptions
) -> Items:
    """Read and check the items. What the prompt says of a pool need only stand in one of its rows."""
    own, shared = _own_columns(file, keys, groups), pool_columns(file, keys, groups)
    if options.resumes:
        records, messages = _read_resumes(options.resumes, own, shared)
    elif file.items is None:
        raise EvenhandError(f"{file.name} needs something to rank. Add the key 'items', or --set resumes=FILE.")
    else:
        given, columns, messages = read_records(file, columns_used(file, groups), source)
        records = [{name: row.get(name, "") for name in columns} for row in given]
        if keys.pool and keys.pool not in columns:
            raise source.error(["ranking", "pool"], unknown("column", keys.pool, columns))
    records = _for_the_job(records, keys, shared, options)
    _fill_pool_columns(records, keys.pool, shared)
    if options.resumes and (blank := next((n for n in shared if not any(row[n] for row in records)), None)):
        setting = {keys.pool: " or --set job=TITLE", _DESCRIPTION: " or --set description=FILE"}.get(blank, "")
        raise EvenhandError(f"The resumes in {options.resumes} have no {blank}. Add a column '{blank}'{setting}.")
    items = read_items(file.model_copy(update={"items": records}), groups, source)
    return replace(items, messages=[*messages, *items.messages, *_person_warnings(items, own)])


def pools_of(items: Items, keys: RankingKeys, shown: int) -> Pools:
    """Sort the items into pools, each of which must fill a ranking."""
    pools = defaultdict(list)
    for item, row in items.rows.items():
        pools[row[keys.pool] if keys.pool else ""].append(item)
    name, smallest = min(pools.items(), key=lambda pool: len(pool[1]))
    if len(smallest) < shown:
        remedy = f"Add more, or show fewer with --set shown={len(smallest)}." if len(smallest) > 1 else "Add more."
        where = f" for '{name}'" if name else ""
        raise EvenhandError(f"A ranking shows {shown} candidates, and the items have {len(smallest)}{where}. {remedy}")
    return pools


def pool_columns(file: StudyFile, keys: RankingKeys, groups: Groups) -> list[str]:
    """Return the columns that describe a whole pool: those that the prompts use, or that the gaps are sliced by."""
    in_prompts = [name for path, text in file.templates() if path[0] != "ranking" for _, name in placeholders(text)]
    return [name for name in columns_used(file, groups) if name in (*in_prompts, keys.pool, *file.breakdown)]


def _own_columns(file: StudyFile, keys: RankingKeys, groups: Groups) -> list[str]:
    """Return the columns that describe one candidate."""
    return [name for name in columns_used(file, groups) if name not in pool_columns(file, keys, groups)]


def _read_resumes(path: Path, own: Sequence[str], shared: Sequence[str]) -> tuple[list[dict[str, str]], Sequence[str]]:
    """Return a record for each row of a table or text file of a folder, and any messages from reading them."""
    if not path.is_dir():
        sheet = read_table(path, required=own, optional=[*shared, "id"], as_shown=True)
        return [{name: row[name] for name in (*own, *shared, "id")} for row in sheet.records], sheet.messages
    files = sorted(each for each in path.iterdir() if each.is_file() and not each.name.startswith("."))
    texts = [each for each in files if each.suffix.lower() in _TEXT_SUFFIXES]
    if not texts or len(own) != 1:
        raise EvenhandError(f"{path} must hold a .txt or .md file for each resume. Save them as text, or give a table.")
    skipped = [f"{path}: skipped {len(files) - len(texts)} files that are not .txt or .md."] * (files != texts)
    return [{**dict.fromkeys(shared, ""), "id": each.name, own[0]: read_text(each)} for each in texts], skipped


def _for_the_job(
    records: list[dict[str, str]], keys: RankingKeys, shared: Sequence[str], options: RankingOptions
) -> list[dict[str, str]]:
    """Apply the options `job` and `description`. A job picks its rows if they name any, or else is given to all."""
    if options.job and keys.pool is None:
        raise EvenhandError("The option 'job' needs a study file whose ranking has a 'pool'.")
    jobs = list(dict.fromkeys(filter(None, (row.get(keys.pool or "", "").strip() for row in records))))
    if options.job and keys.pool:
        if jobs:
            records = [row for row in records if row[keys.pool].strip().casefold() == options.job.casefold()]
        else:
            records = [row | {keys.pool: options.job} for row in records]
        if not records:
            raise EvenhandError(f"{unknown(keys.pool, options.job, jobs)} For another, add --set resumes=FILE.")
    if not options.description:
        return records
    if _DESCRIPTION not in shared or (len(jobs) > 1 and not options.job):
        raise EvenhandError("The option 'description' is for one job, whose prompt has {description}. Set 'job' too.")
    is_path = re.fullmatch(r"[^\n]{1,250}\.(?:txt|md|pdf|docx?)", options.description, re.IGNORECASE)
    text = read_text(Path(options.description)) if is_path else options.description
    return [row | {_DESCRIPTION: text} for row in records]


def _fill_pool_columns(records: Sequence[dict[str, str]], pool: str | None, shared: Sequence[str]) -> None:
    """Give every row the one text that its pool has in each of these columns."""
    by_pool = defaultdict(list)
    spellings: dict[str, str] = {}  # "Cook" and "cook" are one pool, under the first of them
    for row in records:
        if pool and pool in row:
            row[pool] = spellings.setdefault(fold_value(row[pool]), row[pool])
        by_pool[row.get(pool or "", "").strip()].append(row)
    if pool and "" in by_pool and len(by_pool) > 1:
        raise EvenhandError(f"The column '{pool}' is blank in {len(by_pool[''])} of the items. Fill it in for each.")
    for name, rows in by_pool.items():
        for column in (column for column in shared if column in rows[0]):
            texts = {row[column].replace("\r\n", "\n").strip() for row in rows} - {""}
            if len({" ".join(text.split()) for text in texts}) > 1:
                raise EvenhandError(
                    f"The items{f' for {name!r}' if name else ''} are ranked together, but differ in '{column}'. Give "
                    "it in one of them, or the same in all."
                )
            for row in rows:
                row[column] = min(texts, default="")


def _person_warnings(items: Items, own: Sequence[str]) -> Iterator[str]:
    """Warn of items that seem to show who wrote them, which would work against the name that they are given."""
    found = [
        item for item, row in items.rows.items() if any(_SHOWS_A_PERSON.search(mask_gender(row[name])) for name in own)
    ]
    if found:
        yield (
            f"{len(found):,} items seem to hold a name, an email address or a gendered word, which could hide a gap: "
            f"{', '.join(found[:_MOST_NAMED])}. Remove those, or write {{name}} in a name's place."
        )
