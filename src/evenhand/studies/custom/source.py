"""A study file's text, kept so that an error found after parsing can still name its line."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import cast

import yaml

from evenhand.core.errors import EvenhandError
from evenhand.tables.settings import locate, read_yaml_text

KeyPath = Sequence[str | int]  # the keys and list positions that lead to a value: ["prompts", 0] is the first wording


@dataclass(frozen=True, slots=True)
class Source:
    """The text of a study file, and where it came from."""

    text: str
    name: str  # what error messages call the file
    folder: Path | None  # where its table of items is looked for; None for the text stored in an audit

    @classmethod
    def read(cls, path: Path) -> "Source":
        return cls(read_yaml_text(path), str(path), path.absolute().parent)

    def error(self, key_path: KeyPath, cause: object, *, at_text: str = "") -> EvenhandError:
        """Return an error that names the file and the line of the value at `key_path`.

        A step that is not in the file is skipped, so the line is then that of the value around it. In a value of
        several lines, such as a long prompt, the line is the one that holds `at_text`.
        """
        root = cast(yaml.Node, yaml.compose(self.text, yaml.SafeLoader))  # never None: the text has been parsed before
        line, _, node = locate(root, key_path)
        if at_text and (offset := self.text.find(at_text, node.start_mark.index, node.end_mark.index)) >= 0:
            line = self.text.count("\n", 0, offset) + 1
        return EvenhandError(f"{self.name}, line {line}: {cause}")
