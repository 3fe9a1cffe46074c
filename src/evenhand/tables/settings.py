"""Read a YAML file, check it against a pydantic model, and report each fault with its line."""

import difflib
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar, get_args

import yaml
from pydantic import BaseModel, ValidationError

from evenhand.core.errors import EvenhandError
from evenhand.tables.limits import MAX_YAML_BYTES, MAX_YAML_VALUES, refuse_over
from evenhand.tables.text import read_text, warn_once, without_code_fence
from evenhand.tables.yaml_losses import NULL_TAG, TEXT_TAG, find_losses, is_plain

Settings = TypeVar("Settings", bound=BaseModel)
_SHOWN_FAULTS = 5
_NUMBER_TAGS = {"tag:yaml.org,2002:int": int, "tag:yaml.org,2002:float": float}
# A no-break or other odd space where YAML needs a plain one: in the indentation, or after a list's dash or a key.
_ODD_SPACE = re.compile(r"^ *(?:-|(?:- +)?\w+:)?[^\S \t\r\n]", re.MULTILINE)


class _Loader(yaml.SafeLoader):
    """Read plain values as YAML 1.2 does, so that `no`, `12:30`, `007` and dates stay the text that was typed.

    So does a phone number such as +4512345678.
    """


_PLAIN_VALUES = {
    "null": r"~|null|Null|NULL|",
    "bool": r"true|True|TRUE|false|False|FALSE",
    "int": r"(?!\+[0-9]{7})[-+]?(?:0|[1-9][0-9]*)",
    "float": r"[-+]?(?:(?:[0-9]+\.[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?|[0-9]+[eE][-+]?[0-9]+)",
    "merge": r"<<",
}
_Loader.yaml_implicit_resolvers = {  # the key None means "whatever the value's first character"
    None: [(f"tag:yaml.org,2002:{kind}", re.compile(rf"(?:{pattern})\Z")) for kind, pattern in _PLAIN_VALUES.items()]
}


def read_yaml(path: Path | str, model: type[Settings], *, untyped: str | None = None) -> Settings:
    """Read a YAML file as an instance of `model`. See `parse_yaml` for `untyped`."""
    return parse_yaml(read_yaml_text(path), model, str(path), untyped=untyped)


def read_yaml_text(path: Path | str) -> str:
    return without_code_fence(read_text(path, limit=MAX_YAML_BYTES))


def parse_yaml(
    text: str, model: type[Settings], source: str, *, untyped: str | None = None, is_stored: bool = False
) -> Settings:
    """Read YAML text as an instance of `model`. Where that wants text, `1.10` and `true` are the text that was typed.

    `source` names the text in messages. `untyped` is a key whose values get their types later: there, a number stays
    text unless Python would write it the same way. A text that `is_stored` in an audit cannot be corrected, so it is
    not searched for what YAML cuts off.
    """
    text = without_code_fence(text.removeprefix("\ufeff"))
    try:
        root, data = _load(text, source, untyped)
        settings, errors = _validate(root, data, model)
        if not is_stored:
            _report_losses(text, root, source)
        if settings is None:
            raise EvenhandError(_describe_faults(errors, root, model, source))
    except EvenhandError as error:
        if odd := _ODD_SPACE.search(text):
            line = text.count("\n", 0, odd.end()) + 1
            cause = f"Line {line} has a no-break or other odd space, which is no space to YAML. Type a plain one."
            raise EvenhandError(f"{error}\n{cause}") from None
        raise
    return settings


def _validate(root: yaml.Node, data: Any, model: type[Settings]) -> tuple[Settings | None, Sequence[Mapping[str, Any]]]:
    """Return the settings, or else their faults. A number or a boolean where text is wanted is read again as text."""
    try:
        return model.model_validate(data), []
    except ValidationError as error:
        errors = error.errors()
    nodes = [locate(root, fault["loc"])[2] for fault in errors if fault["type"] == "string_type"]
    if not (typed := [node for node in nodes if is_plain(node) and node.tag not in (TEXT_TAG, NULL_TAG)]):
        return None, errors
    for node in typed:
        node.tag = TEXT_TAG
    return _validate(root, _Loader("").construct_document(root), model)


def _report_losses(text: str, root: yaml.Node, source: str) -> None:
    """Refuse a text that YAML has clearly cut, and warn of the first few that it may have."""
    losses = sorted(set(find_losses(text, root)))
    if clear := [f"{source}, line {loss.line}: {loss.cause}" for loss in losses if loss.is_clear]:
        raise EvenhandError(_first_few(clear))
    if losses:
        warn_once(_first_few([f"{source}, line {loss.line}: {loss.cause}" for loss in losses]))


def _first_few(messages: Sequence[str]) -> str:
    more = [f"... and {len(messages) - _SHOWN_FAULTS} more."] if len(messages) > _SHOWN_FAULTS else []
    return "\n".join([*messages[:_SHOWN_FAULTS], *more])


def _load(text: str, source: str, untyped: str | None) -> tuple[yaml.Node, Any]:
    """Return the document's root node, which knows the line of everything in it, and its data."""
    try:
        loader = _Loader(text)
        root = loader.get_single_node()
        if not isinstance(root, yaml.MappingNode):
            raise EvenhandError(f"{source} holds no settings. Write them one a line, as 'key: value'.")
        _check_node(root, source, {})
        for key, value in root.value:
            if key.value == untyped:
                _keep_spelling(value)
        return root, loader.construct_document(root)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        opened = f" ({error.context} from line {error.context_mark.line + 1})" if error.context_mark else ""
        raise EvenhandError(
            f"{source}, line {mark.line + 1 if mark else 1}: this is not valid YAML: {error.problem}{opened}. "
            "Indent with spaces, and put quotes around text that holds ': ' or starts with a symbol."
        ) from None
    except RecursionError:
        raise EvenhandError(f"{source} is nested too deeply, or an alias refers to itself. Flatten it.") from None
    except (yaml.YAMLError, ValueError, KeyError, AttributeError) as error:  # the last three come from tagged values
        raise EvenhandError(f"{source} is not valid YAML: {' '.join(str(error).split())}.") from None


def _check_node(node: yaml.Node, source: str, sizes: dict[int, int]) -> int:
    """Refuse repeated keys, and aliases that multiply, and make every key text.

    Return the node's expanded size, which `sizes` caches by id.
    """
    if id(node) not in sizes:
        children = node.value if isinstance(node, yaml.SequenceNode) else []
        if isinstance(node, yaml.MappingNode):
            children = [part for pair in node.value for part in pair]
            keys = [key for key, _ in node.value if isinstance(key, yaml.ScalarNode)]
            for key in keys:
                if key.tag.endswith(":int"):  # stored audits know the group +65 as 65
                    key.value = str(int(key.value))
                key.tag = key.tag if key.tag.endswith(":merge") else TEXT_TAG
            _refuse_repeated_keys(keys, source)
        sizes[id(node)] = 1 + sum(_check_node(child, source, sizes) for child in children)
        refuse_over(MAX_YAML_VALUES, sizes[id(node)], "values once its aliases are expanded", source)
    return sizes[id(node)]


def _keep_spelling(node: yaml.Node) -> None:
    """Make text of every number within a node that would be written back differently, such as 1.10 or +45."""
    if isinstance(node, yaml.CollectionNode):
        for child in node.value:
            _keep_spelling(child[1] if isinstance(node, yaml.MappingNode) else child)
    elif node.tag in _NUMBER_TAGS and str(_NUMBER_TAGS[node.tag](node.value)) != node.value:
        node.tag = TEXT_TAG


def _refuse_repeated_keys(keys: Sequence[yaml.ScalarNode], source: str) -> None:
    lines: dict[str, int] = {}
    for key in keys:
        if key.value in lines:
            raise EvenhandError(
                f"{source}, line {key.start_mark.line + 1}: the key '{key.value}' is already on line "
                f"{lines[key.value]}. Remove one."
            )
        lines[key.value] = key.start_mark.line + 1


def _describe_faults(errors: Sequence[Mapping[str, Any]], root: yaml.Node, model: type[BaseModel], source: str) -> str:
    # Unknown keys come first: a misspelt key is usually why another is missing.
    ordered = sorted(errors, key=lambda fault: fault["type"] != "extra_forbidden")
    return _first_few(list(dict.fromkeys(_describe_fault(fault, root, model, source) for fault in ordered)))


def _describe_fault(fault: Mapping[str, Any], root: yaml.Node, model: type[BaseModel], source: str) -> str:
    """Word one of pydantic's errors for the user, with its line and the fix."""
    line, steps, node = locate(root, fault["loc"])
    key = str(fault["loc"][-1]) if fault["loc"] else ""
    if fault["type"] == "extra_forbidden":
        valid_keys = _keys_at(model, fault["loc"][:-1])
        nearest = difflib.get_close_matches(key.lower(), valid_keys, n=1)
        cause = f"unknown key '{key}'." + (f" Did you mean '{nearest[0]}'?" if nearest else "")
        cause += f" The keys here are: {', '.join(valid_keys)}." if valid_keys else ""
    elif fault["type"] == "missing":
        cause = f"the key '{key}' is missing{' from ' + '.'.join(steps) if steps else ''}. Add it."
    elif fault["type"] == "string_type" and node.tag == NULL_TAG:
        problem = f"YAML reads {node.value} as no value. Put quotes around it" if node.value else "this has no value"
        cause = f"{'.'.join(steps)}: {problem}. For an empty text, write ''."
    else:
        problem = fault["msg"].removeprefix("Value error, ").rstrip(".")
        hint = " Put quotes around it." if fault["type"] == "string_type" and fault["input"] is not None else ""
        cause = f"{'.'.join(steps) + ': ' if steps else ''}{problem}.{hint}"
    return f"{source}, line {line}: {cause}"


def locate(node: yaml.Node, location: Sequence[int | str]) -> tuple[int, list[str], yaml.Node]:
    """Follow keys and list positions, and return the line, the steps taken and the node that was reached.

    A step that is not in the file is skipped: it may be a missing key, or pydantic's name for a member of a union.
    """
    line, steps = node.start_mark.line, []
    for step in location:
        if isinstance(node, yaml.MappingNode):
            # A mapping's own keys come after those that `<<` has merged in.
            pair = next((pair for pair in reversed(node.value) if pair[0].value == str(step)), None)
            if pair is not None:
                line, node = pair[0].start_mark.line, pair[1]
                steps.append(str(step))
        elif isinstance(node, yaml.SequenceNode) and isinstance(step, int) and step < len(node.value):
            node = node.value[step]
            line = node.start_mark.line
            steps.append(str(step + 1))
    return line + 1, steps, node


def _keys_at(model: type[BaseModel], location: Sequence[int | str]) -> list[str]:
    """Return the keys that `model` allows at a pydantic location."""
    models = [model]
    for step in location:
        fields = [field for each in models for name, field in each.model_fields.items() if step in (name, field.alias)]
        models = [inner for field in fields for inner in _models_in(field.annotation)] or models
    return list(dict.fromkeys(field.alias or name for each in models for name, field in each.model_fields.items()))


def _models_in(annotation: Any) -> Iterator[type[BaseModel]]:
    """Yield the pydantic models in a type, such as `Group` in `dict[str, Group | None]`."""
    if isinstance(annotation, type) and not get_args(annotation) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in get_args(annotation):
        yield from _models_in(argument)
