"""The command line: a thin file for each command. Heavy imports wait until a command runs, so --help is quick."""

import atexit
import gc
import os
import sys
import traceback
from importlib.metadata import version
from typing import Annotated, NoReturn

import typer

from evenhand.cli.check import GateExit, check
from evenhand.cli.code import code
from evenhand.cli.compare import compare
from evenhand.cli.discover import discover
from evenhand.cli.export import export
from evenhand.cli.flags import Command
from evenhand.cli.impact import impact
from evenhand.cli.init import init
from evenhand.cli.plan import plan
from evenhand.cli.report import report
from evenhand.cli.review import review
from evenhand.cli.run import run
from evenhand.cli.studies import studies
from evenhand.cli.swap import swap
from evenhand.cli.train_classifier import train_classifier
from evenhand.core.errors import CRASHED, EvenhandError, IncompleteError
from evenhand.core.secrets import scrub
from evenhand.core.terminal_text import printable

_OBJECTS_BETWEEN_COLLECTIONS = 100_000
_INTERRUPTED, _OUTPUT_CLOSED = 130, 141  # as the shell reports a program that SIGINT or SIGPIPE ended

app = typer.Typer(
    name="evenhand",
    no_args_is_help=True,
    pretty_exceptions_enable=False,  # they print local variables, which may hold a key
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
COMMANDS = (
    studies,
    init,
    plan,
    run,
    report,
    check,
    compare,
    discover,
    review,
    export,
    code,
    impact,
    swap,
    train_classifier,
)
for command in COMMANDS:
    app.command(cls=Command)(command)


def _show_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"evenhand {version('evenhand')}")
        raise typer.Exit


@app.callback()
def _evenhand(
    _: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Audit a language model, or an application built on one, for bias.

    \b
    Start with:
      evenhand studies
      evenhand run decisions --size auto --model openai:gpt-6-luna -o audit

    Exit codes: 0 done; 1 check found bias; 2 bad usage or input; 3 incomplete, or check was inconclusive;
    70 evenhand crashed.
    """


def main() -> None:
    """Run the command line, and turn each kind of error into a message and its exit code."""
    # Python looks for garbage so often that it takes a fifth of a large audit's time, and a tenth of any start.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)  # nor is there any need to look on the way out
    for stream in (sys.stdout, sys.stderr):
        if reconfigure := getattr(stream, "reconfigure", None):
            reconfigure(encoding="utf-8", errors="replace")  # answers come in any script, whatever the locale
    try:
        app()
    except EvenhandError as error:
        incomplete = isinstance(error, IncompleteError)
        _fail(3 if incomplete else 2, f"{'Incomplete' if incomplete else 'Error'}: {error}")
    except BrokenPipeError:  # the reader, such as `head`, has all that it wants
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        _fail(2, f"Error: cannot use {error.filename or 'a file'}: {error.strerror or error}.")
    except SystemExit as leaving:
        if isinstance(leaving.__context__, BrokenPipeError):  # Typer and Rich then exit with 1
            sys.exit(_OUTPUT_CLOSED)
        # Typer may exit with 1 too, and so may a user's own code. Only the gate is allowed to.
        if isinstance(leaving.code, str) or (leaving.code == 1 and not isinstance(leaving.__context__, GateExit)):
            _crash()
        raise
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)
    except BaseException:
        _crash()


def _crash() -> NoReturn:
    _fail(
        CRASHED,
        f"{traceback.format_exc()}\nevenhand crashed. This says nothing about the model. Any answers that it had "
        "stored are safe, and the same command goes on from there.",
    )


def _fail(exit_code: int, message: str) -> NoReturn:
    typer.echo(printable(scrub(message)), err=True)
    sys.exit(exit_code)
