"""Read the files that ship with evenhand. Each is in data/ beside its reader, which passes `__file__` as `module`."""

import csv
import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

import yaml

_YAML_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)  # the faster one, where PyYAML was built with it


def folder(module: str) -> Path:
    return Path(module).with_name("data")


def text(module: str, file: str) -> str:
    return (folder(module) / file).read_text(encoding="utf-8")


def rows(module: str, file: str) -> list[dict[str, str]]:
    """Read a CSV file that has a header and one row a line."""
    return list(csv.DictReader(text(module, file).splitlines()))


def mapping(module: str, file: str) -> dict[str, Any]:
    """Read a TOML or YAML file. YAML gives only strings, lists and dicts, so that "no" and "0310" stay as written."""
    content = text(module, file)
    return tomllib.loads(content) if file.endswith(".toml") else dict(yaml.load(content, _YAML_LOADER))


@cache
def patterns(module: str, file: str) -> dict[str, str]:
    """Read a file of named regular expressions. A list holds alternatives, and <name> stands for another entry."""
    written = {name: each if isinstance(each, str) else "|".join(each) for name, each in mapping(module, file).items()}

    def expanded(name: str) -> str:
        return re.sub(r"(?<!\?P)<(\w+)>", lambda inner: f"(?:{expanded(inner[1])})", written[name])

    return {name: expanded(name) for name in written}
