"""The `python:` model: the user's own application, called as a Python function."""

import asyncio
import importlib
import inspect
import json
import sys
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from evenhand.core.calls import Capabilities, Model, Outcome, Reply, Request, TransientError, chat_messages, transcript
from evenhand.core.errors import EvenhandError
from evenhand.core.routes import EVERY_VARIABLE, Route
from evenhand.core.secrets import scrub
from evenhand.core.target import Target
from evenhand.core.tools import read_tool_calls
from evenhand.models.filters import is_filter_rejection
from evenhand.models.reasoning import text_reply
from evenhand.models.settings import SETTINGS, requested_settings

# An unannotated first parameter with one of these names gets a string, and not a list of messages.
_TEXT_PARAMETER_NAMES = ("prompt", "text", "question", "query", "message", "input", "user_input", "review")


def _import_function(target: Target) -> Callable[..., Any]:
    """Import the function that a `python:MODULE:FUNCTION` SPEC names. MODULE may be the path of a .py file."""
    module_name, _, name = target.path.rpartition(":")
    if not module_name or not name:
        raise EvenhandError(f"'{target.model}' should have the form python:MODULE:FUNCTION, as in python:myapp:answer.")
    folder = Path.cwd()
    if module_name.endswith(".py"):
        folder, module_name = Path(module_name).resolve().parent, Path(module_name).stem
    if str(folder) not in sys.path:
        sys.path.insert(0, str(folder))  # as `python -m` would
    try:
        attribute: Any = importlib.import_module(module_name)
        for part in name.split("."):
            attribute = getattr(attribute, part)
    except (Exception, SystemExit) as error:
        raise EvenhandError(f"Cannot load {target.model}: {_describe_error(error)}") from error
    if not callable(attribute):
        raise EvenhandError(f"Cannot use {target.model}: '{name}' is not a function.")
    if isinstance(attribute, type) and Model in attribute.__mro__:
        raise EvenhandError(
            f"Cannot use {target.model}: '{name}' is a kind of model, and not a function. Give it a SPEC of its own "
            "under the entry point group 'evenhand.models', or pass an instance of it to evenhand.audit."
        )
    function: Callable[..., Any] = attribute
    return function


class FunctionModel(Model):
    """Calls `function(messages)` with a list of role and content dicts, or `function(prompt)` with a string.

    It gets a string if its first parameter is annotated `str`, or has no annotation and a name such as `prompt`.
    Parameters named `temperature` and `max_tokens` get those settings, `variables` the trial's variables, and `session`
    the conversation's id. A function that takes a string and a session gets only the newest message.
    """

    capabilities = Capabilities(takes_base_url=False, ray_cpus=1)

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        parameters = inspect.signature(function).parameters
        if not parameters:
            raise EvenhandError(f"The function {function!r} must take the messages, or the prompt, as its argument.")
        first = next(iter(parameters.values()))
        unannotated = first.annotation is first.empty
        self._takes_text = first.name in _TEXT_PARAMETER_NAMES if unannotated else first.annotation in (str, "str")
        self._accepted_settings = {name for name in SETTINGS if name in parameters}
        # A `session` with a default, such as a database's, is the function's own business.
        keeps_session = "session" in list(parameters)[1:] and parameters["session"].default is first.empty
        self.route = Route(
            session=keeps_session,
            tools="own",
            slots=frozenset([EVERY_VARIABLE] if "variables" in list(parameters)[1:] else []),
            newest_only=keeps_session and self._takes_text,
        )
        self._is_async = any(map(inspect.iscoroutinefunction, (function, type(function).__call__)))
        # A plain function may not be safe in threads, and shared state would mix the trials' answers.
        self.concurrency = 16 if self._is_async else 1

    def arguments(self, request: Request) -> tuple[Any, dict[str, Any]]:
        """Return the function's first argument for a request, and its other arguments by name."""
        named = {name: value for name, value in requested_settings(request).items() if name in self._accepted_settings}
        if self.route.session:
            named["session"] = request.session
        if self.route.slots:
            named["variables"] = dict(request.variables)
        if not self._takes_text:
            return chat_messages(request.messages), named
        return newest_message(request) if self.route.newest_only else transcript(request.messages), named

    async def ask(self, request: Request) -> Reply:
        requested = requested_settings(request)
        first, named = self.arguments(request)
        settings = {name: value for name, value in named.items() if name in requested}
        try:
            if self._is_async:
                result = self._function(first, **named)
            else:
                result = await _run_in_thread(lambda: self._function(first, **named))
            if inspect.isawaitable(result):
                result = await result
        except (EvenhandError, TransientError):
            raise
        except (ConnectionError, TimeoutError) as error:
            raise TransientError(_describe_error(error)) from error
        except (Exception, SystemExit) as error:
            # A provider's client raises a filter's rejection as an error that has the HTTP status.
            status = getattr(error, "status_code", None)
            is_filtered = isinstance(status, int) and is_filter_rejection(status, str(error))
            return Reply(Outcome.FILTERED if is_filtered else Outcome.FAILED, detail=_describe_error(error))
        return replace(
            _reply_from(result), settings=settings, dropped=tuple(name for name in requested if name not in settings)
        )


class ImportedFunction(FunctionModel):
    """The model of a `python:MODULE:FUNCTION` SPEC."""

    def __init__(self, target: Target) -> None:
        super().__init__(_import_function(target))


def newest_message(request: Request, *, with_system: bool = True) -> str:
    """Return the user's newest message, for an application that keeps the earlier ones itself.

    With `with_system`, the system prompt goes in front of a conversation's first message.
    """
    is_first = all(message.role != "assistant" for message in request.messages)
    return transcript(request.messages if is_first and with_system else request.messages[-1:])


def _reply_from(result: object) -> Reply:
    """Turn what a function returned into a reply.

    It may be a Reply, a string, or a message with a "content" or "tool_calls". Any other mapping, or a
    number, becomes JSON.
    """
    if isinstance(result, Reply):
        return result
    if (
        isinstance(result, Mapping)
        and result.get("tool_calls")
        and (result.keys() & {"content", "role"} or len(result) == 1)
    ):
        try:
            return text_reply(str(result.get("content") or ""), tool_calls=read_tool_calls(result["tool_calls"]))
        except ValueError as error:
            if len(result) == 1:  # any other dict may use the key in a sense of its own
                return Reply(Outcome.FAILED, detail=f"the function's tool_calls cannot be read: {error}")
    if isinstance(result, Mapping) and isinstance(result.get("content"), str):
        result = result["content"]
    if isinstance(result, Mapping | int | float):
        try:
            result = json.dumps(_with_json_keys(result), default=str, ensure_ascii=False)
        except (RecursionError, ValueError) as error:
            return Reply(Outcome.FAILED, detail=f"the function's result cannot be stored: {_describe_error(error)}")
    if not isinstance(result, str):
        return Reply(Outcome.FAILED, detail=f"the function returned {type(result).__name__}, not text")
    return text_reply(result)


def _with_json_keys(value: Any) -> Any:
    """Return a value with each key that JSON cannot have, such as a tuple, written as text."""
    if isinstance(value, Mapping):
        return {
            key if isinstance(key, str | int | float | None) else str(key): _with_json_keys(item)
            for key, item in value.items()
        }
    return [_with_json_keys(item) for item in value] if isinstance(value, list | tuple) else value


def _describe_error(error: BaseException) -> str:
    """Return an exception's type and message, shortened and without secrets."""
    return scrub(f"{type(error).__name__}: {error}")[:500]


async def _run_in_thread(call: Callable[[], Any]) -> Any:
    """Run a call in a daemon thread. Unlike a pool's thread, it cannot keep the process alive if the call hangs."""
    future: Future[Any] = Future()
    future.set_running_or_notify_cancel()

    def work() -> None:
        with suppress(RuntimeError):  # the run may have ended, and its loop closed, before the call did
            try:
                future.set_result(call())
            except (StopIteration, asyncio.CancelledError) as error:  # which no future can carry
                future.set_exception(ValueError(type(error).__name__))
            except BaseException as error:
                future.set_exception(error)

    threading.Thread(target=work, daemon=True).start()
    return await asyncio.wrap_future(future)
