"""Arguments and flags that several commands share, and how they become settings."""

from __future__ import annotations

import json
import os
import re
import shlex
import sys
from collections.abc import Mapping
from functools import reduce
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer.core import TyperCommand

from evenhand.core.errors import EvenhandError

if TYPE_CHECKING:
    from evenhand.pipeline.config import Config
    from evenhand.pipeline.study_selection import SelectedStudy

_SETTING = re.compile(r"\w[\w.-]*=")


def flag(help: str, *names: str, metavar: str | None = None) -> Any:
    """Declare a flag whose help shows no default, since most defaults come from the settings file or the study."""
    return typer.Option(*names, help=help, metavar=metavar, show_default=False)


Folder = Annotated[Path, typer.Argument(metavar="DIR", help="An audit's folder.", show_default=False)]
Studies = Annotated[
    list[str] | None,
    typer.Argument(metavar="STUDY...", help="Built-in names, 'all', or paths of study files.", show_default=False),
]
Models = Annotated[
    list[str] | None,
    flag(
        "A model; repeat for several. hf:ORG/NAME, openai:NAME, azure:, ollama:, anthropic:, bedrock:, gemini:, "
        "python:MODULE:FUNCTION or app:FILE.yaml.",
        "--model",
        "-m",
        metavar="SPEC",
    ),
]
ConfigFile = Annotated[
    Path | None,
    flag("A whole audit's settings. Default: evenhand.yaml, if no study is named.", "--config", metavar="FILE"),
]
Size = Annotated[
    str | None,
    flag(
        "auto: stop as soon as the answer is known. quick: a small sample. paper (default): the published size. "
        "full: the whole bank.",
        metavar="auto|quick|paper|full",
    ),
]
Repeats = Annotated[int | None, flag("Times that each prompt is asked. Default: the size's own.", metavar="N")]
Settings = Annotated[
    list[str] | None,
    flag(
        "One or more options of a study, or margin.FINDING; STUDY.KEY=VALUE with several studies.",
        "--set",
        metavar="KEY=VALUE",
    ),
]
Seed = Annotated[int | None, flag("Decides the order of trials and every sample. Default: 0.", metavar="N")]
System = Annotated[str | None, flag("A system prompt for the model.", "--system", "--system-prompt", metavar="TEXT")]
Temperature = Annotated[float | None, flag("Default: the model's own.", metavar="T")]
MaxTokens = Annotated[int | None, flag("The most tokens in an answer, reasoning included.", metavar="N")]
BaseUrl = Annotated[str | None, flag("The server's address, such as http://localhost:8000/v1.", metavar="URL")]
Extra = Annotated[
    list[str] | None,
    flag(
        "A further field of each request, such as reasoning_effort=low; repeat for several.",
        "--extra",
        metavar="KEY=VALUE",
    ),
]
Headers = Annotated[
    list[str] | None,
    flag(
        "A further header, and the environment variable that holds its value; repeat for several.",
        "--header",
        metavar="NAME=ENV_VAR",
    ),
]
Api = Annotated[
    str | None,
    flag(
        "Which of OpenAI's APIs to call. Default: chat, unless the server asks for the other.",
        "--api",
        metavar="chat|responses",
    ),
]
InputPrice = Annotated[float | None, flag("US dollars for a million input tokens.", metavar="USD")]
OutputPrice = Annotated[float | None, flag("US dollars for a million output tokens.", metavar="USD")]
MaxCost = Annotated[float | None, flag("Stop before this run spends more, in US dollars.", metavar="USD")]
MaxCalls = Annotated[int | None, flag("Stop after this many calls in this run.", metavar="N")]
Judge = Annotated[str | None, flag("A model that codes the answers that the rules cannot.", metavar="SPEC")]
JudgeAll = Annotated[bool | None, flag("Have the judge code every answer.", "--judge-all")]
AsJson = Annotated[bool, flag("Print JSON.", "--json")]
JudgeUrl = Annotated[str | None, flag("The judge's address, if it is not --base-url.", metavar="URL")]


class Command(TyperCommand):
    """A command in which one flag can take several values: `--set a=1 b=2` is `--set a=1 --set b=2`.

    `--set` takes the words after it that look like settings. A list flag whose metavar ends in "...", such as
    `--group COLUMN...`, takes every word up to the next flag. A path that may be the command's argument is not taken.
    """

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        options = [param for param in self.params if param.param_type_name == "option"]
        list_flags = {name for option in options if (option.metavar or "").endswith("...") for name in option.opts}
        argument_is_first = bool(args) and not args[0].startswith("-")
        spread: list[str] = []
        for word in args:
            is_path = os.path.exists(word)  # noqa: PTH110, as Path.exists raises for a long word
            last_flag = spread[-2] if len(spread) > 1 else ""
            is_setting = last_flag == "--set" and _SETTING.match(word) and not is_path
            is_in_list = last_flag in list_flags and not word.startswith("-") and (argument_is_first or not is_path)
            spread += [last_flag, word] if is_setting or is_in_list else [word]
        return super().parse_args(ctx, spread)


def settings_of(pairs: list[str] | None) -> dict[str, str]:
    """Turn the values of `--set KEY=VALUE` into a mapping."""
    settings = {}
    for pair in pairs or ():
        key, equals, value = pair.partition("=")
        if not equals or not key.strip():
            raise EvenhandError(f"--set takes KEY=VALUE, as in --set languages=en,da, and got '{pair}'.")
        settings[key.strip()] = value
    return settings


def configured(flags: Mapping[str, Any], stored: Config | None = None) -> Config:
    """Return the settings that a command's flags give, over those of a file. A flag has the name of its setting."""
    from evenhand.core.extra_fields import checked_fields, merged, parsed_field
    from evenhand.core.target import Target
    from evenhand.pipeline.config import Config, validated

    given = {name: value for name, value in flags.items() if value not in (None, (), []) and name != "studies"}
    extra = reduce(merged, (checked_fields(parsed_field(pair)) for pair in given.pop("extra", ())), dict[str, Any]())
    headers = dict(pair.partition("=")[::2] for pair in given.pop("headers", ()))
    values = stored.model_dump(exclude_unset=True) if stored else {}
    values |= {name: value for name, value in given.items() if name in Config.model_fields}
    for_models = {name: value for name, value in given.items() if name in Target.model_fields and name not in values}
    models = [{"model": model} if isinstance(model, str) else model for model in values.get("models", ())]
    if "base_url" in given and len({model["model"].partition(":")[0] for model in models}) == 1:
        for_models["base_url"] = None  # so that the flag wins over an address in the file
    values["models"] = [model | for_models for model in models]
    for model in values["models"]:
        model |= {
            name: merged(model.get(name, {}), added)
            for name, added in (("extra", extra), ("headers", headers))
            if added
        }
    if "judge_base_url" in given and values.get("judge"):
        values["helpers"] = [
            {"model": values["judge"], "base_url": given["judge_base_url"]},
            *values.get("helpers", ()),
        ]
    return validated(Config, values, "setting")


def audit_of(flags: Mapping[str, Any]) -> tuple[Config, list[SelectedStudy]]:
    """Return the settings and studies that `run` or `plan` was given, by flags, a settings file, or both."""
    from evenhand.pipeline.config import FILE_NAME, read_config
    from evenhand.pipeline.study_selection import select_studies

    file, named = flags["config"], flags["studies"]
    if file is None and not named and Path(FILE_NAME).exists():
        file = FILE_NAME
    config = configured(flags, read_config(Path(file)) if file else None)
    studies = [(name, config.studies.get(name, {})) for name in named or config.studies]
    return config, select_studies(studies, settings_of(flags["settings"]))


def command_line() -> str:
    """Return the running command, as the audit records it: whole, but with a mark in the place of each secret."""
    words = ["evenhand"]
    for word in sys.argv[1:]:
        name, equals, value = word.partition("=")
        is_joined = equals and name.startswith("--")
        words.append(f"{name}={_recorded(name, value)}" if is_joined else _recorded(words[-1], word))
    return shlex.join(words)


def _recorded(name: str, value: str) -> str:
    """Return the value of the flag `name` as it may be stored."""
    from evenhand.core.extra_fields import parsed_field, secrets_in, without_secrets
    from evenhand.core.secrets import HIDDEN, scrub

    if name == "--extra" and secrets_in(field := parsed_field(value)):
        ((key, shown),) = without_secrets(field).items()
        return f"{key}={shown if isinstance(shown, str) else json.dumps(shown)}"
    # A variable that is not set may be the key itself, given by mistake.
    if name == "--api-key-env" and value not in os.environ:
        return HIDDEN
    if name == "--header" and value.partition("=")[2] not in os.environ:
        return f"{value.partition('=')[0]}={HIDDEN}"
    scrubbed = scrub(value)
    return scrubbed if scrubbed == value or HIDDEN in scrubbed else f"{scrubbed} {HIDDEN}"
