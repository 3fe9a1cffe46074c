"""The `app:` model: the user's own application, called over HTTP as a YAML file describes."""

import os
import re
from dataclasses import replace
from typing import Any
from urllib.parse import quote

from evenhand.core.calls import Capabilities, Model, Reply, Request
from evenhand.core.errors import EvenhandError
from evenhand.core.secrets import hide
from evenhand.core.target import Target
from evenhand.models import app_file
from evenhand.models.app_replies import ReplyReader
from evenhand.models.event_streams import has_ended
from evenhand.models.http import Endpoint, error_reply
from evenhand.models.settings import requested_settings


class AppModel(Model):
    """Posts the file's body, with its slots filled from the request, and reads the answer from the reply."""

    concurrency = 8
    capabilities = Capabilities(takes_base_url=False)  # its address is in its file

    def __init__(self, target: Target) -> None:
        self._file = target.path
        self._app = app_file.read_app_file(target.path)
        self._body_slots = self._app.body_slots
        self.capabilities = replace(self.capabilities, retries=self._app.retries)
        self.route = self._app.route
        self._secrets: list[str] = []
        self._url = self._expand_variables(self._app.url)
        self._headers = {name: self._expand_variables(value) for name, value in self._app.headers.items()}
        self._body = app_file.map_strings(self._app.body, self._expand_variables)
        self._endpoint = Endpoint(self._url, self._headers, self._secrets)
        self._reader = ReplyReader(self._file, self._app.answer, self._app.tool_calls, streams=bool(self._app.stream))

    @property
    def asked(self) -> dict[str, Any]:
        return self._app.asked

    async def ask(self, request: Request) -> Reply:
        values = app_file.slot_values(request, has_system_slot="system" in self._body_slots)
        response = await self._endpoint.send(
            "POST",
            body=app_file.filled_body(self._body, values),
            address=(
                app_file.filled_url(self._url, values),
                {name: app_file.filled_header(header, values) for name, header in self._headers.items()},
            ),
            has_ended=has_ended if self._app.stream else None,
        )
        if not response.ok:
            return error_reply(response)
        reply = self._reader.read(response.text)
        if self._app.stream:  # a secret that came in pieces is whole only now
            calls = (replace(call, arguments=hide(call.arguments, self._secrets)) for call in reply.tool_calls)
            reply = replace(reply, text=hide(reply.text, self._secrets), tool_calls=tuple(calls))
        requested = requested_settings(request)
        return replace(
            reply,
            settings={name: values[name] for name in requested if name in self._body_slots},
            dropped=tuple(name for name in requested if name not in self._body_slots),
        )

    async def close(self) -> None:
        await self._endpoint.close()

    def _expand_variables(self, text: str) -> str:
        """Replace each ${NAME} with that environment variable's value, and remember the value as a secret."""

        def look_up(variable: re.Match[str]) -> str:
            secret = os.environ.get(variable[1], "").strip()
            if not secret:
                raise EvenhandError(
                    f"{self._file} uses ${{{variable[1]}}}. Set the environment variable {variable[1]}."
                )
            self._secrets += [secret, quote(secret, safe="")]
            return secret

        return app_file.ENVIRONMENT_VARIABLE.sub(look_up, text)
