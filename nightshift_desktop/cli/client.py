"""Asks the running app over HTTP, or with none running, the same routes in this process."""

from __future__ import annotations

import http.client
import inspect
import json
from functools import cache
from typing import TYPE_CHECKING, Any, ParamSpec, TypeVar, cast
from urllib.parse import urlencode

from nightshift_desktop.api.routes import Route, field_name
from nightshift_desktop.api_types.errors import error_from
from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.home import Home
from nightshift_desktop.text.language import set_language, tr

if TYPE_CHECKING:
    from nightshift_desktop.engine.service import Service
    from nightshift_desktop.settings.model import Settings

TIME_LIMIT_S = 180

P = ParamSpec("P")
R = TypeVar("R")


def call(route: Route[P, R], /, *args: P.args, **kwargs: P.kwargs) -> R:
    """Calls a route with its own parameters. One that is None is left out."""
    _service, *names = inspect.signature(route.handler).parameters
    arguments = dict(zip(names, args, strict=False)) | kwargs
    given = {field_name(name): value for name, value in arguments.items() if value is not None}
    if route.method == "GET":
        response = open_route("GET", route.path, given)
    else:
        response = open_route("POST", route.path, {}, given)
    if response is None:
        import asyncio

        from nightshift_desktop.api.dispatch import answer

        return asyncio.run(answer(own_service(), route, given))
    try:
        return cast(R, json.load(response))
    except (OSError, ValueError, http.client.HTTPException):
        raise _no_answer() from None


def open_route(
    method: str, route: str, query: dict[str, Any], body: dict[str, Any] | None = None
) -> http.client.HTTPResponse | None:
    """Sends a request to the running app, and gives its open response. None if the app is not running."""
    try:
        server = json.loads(Home.find().server_file.read_bytes())
        connection = http.client.HTTPConnection(server["url"].removeprefix("http://"), timeout=TIME_LIMIT_S)
        connection.connect()
        if method == "POST":
            # An order may run checks, a push or a rollback, and would take effect after we had given up.
            connection.sock.settimeout(None)
    except (OSError, ValueError, KeyError):
        return None
    set_language(server.get("language", "en"))
    headers = {"Authorization": f"Bearer {server['token']}", "Content-Type": "application/json"}
    path = f"/api/nightshift/{route}?{urlencode(query, errors='replace')}"
    try:
        connection.request(method, path, None if body is None else json.dumps(body).encode(), headers)
        response = connection.getresponse()
        # After a crash, another program may have taken the port.
        if response.status == 401 or response.getheader("Content-Type", "").startswith("text/html"):
            return None
        if response.status == 200:
            return response
        refusal = json.load(response)
    except (OSError, ValueError, http.client.HTTPException):
        raise _no_answer() from None
    raise error_from(refusal, response.status)


@cache
def own_service() -> Service:
    from nightshift_desktop.engine.service import Service

    service = Service(Home.find())
    service.recover_if_abandoned()
    service.subscribe(lambda _: nudge())
    return service


def nudge() -> None:
    """Tells the app, should it be running or starting, that something changed without it."""
    home = Home.find()
    home.create()
    home.nudge_file.touch()


def _no_answer() -> NightshiftError:
    return NightshiftError(
        tr("Nightshift did not answer."), tr("Run `nightshift list` to see whether the command took effect.")
    )


def own_settings() -> Settings:
    """Reads config.toml, without opening the database."""
    from nightshift_desktop.settings.config_file import ConfigFile

    return ConfigFile(Home.find().config).settings
