"""Asks the running app over HTTP, or with none running, the same routes in this process."""

import http.client
import json
from functools import cache
from typing import TYPE_CHECKING, Any
from urllib.parse import urlencode

from nightshift_desktop.errors import ExitCode, NightshiftError
from nightshift_desktop.home import Home
from nightshift_desktop.language import set_language, tr

if TYPE_CHECKING:
    from nightshift_desktop.engine.service import Service

TIME_LIMIT_S = 180


def get(route: str, **given: Any) -> Any:
    return _ask("GET", route, given)


def post(route: str, **given: Any) -> Any:
    return _ask("POST", route, given)


def open_route(
    method: str, route: str, query: dict[str, Any], body: dict[str, Any] | None = None
) -> http.client.HTTPResponse | None:
    """None if the app is not running."""
    try:
        server = json.loads(Home.find().server_file.read_bytes())
        connection = http.client.HTTPConnection(server["url"].removeprefix("http://"), timeout=TIME_LIMIT_S)
        connection.connect()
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
    error = NightshiftError(refusal["error"])
    error.exit_code = ExitCode(refusal.get("exitCode", ExitCode.FAILED))
    raise error


@cache
def own_service() -> "Service":
    from nightshift_desktop.engine.service import Service
    from nightshift_desktop.engine.upkeep import recover_if_abandoned

    service = Service(Home.find())
    recover_if_abandoned(service.core)
    service.core.events.subscribe(lambda _: nudge())
    return service


def nudge() -> None:
    """Tells the app, should it be running or starting, that something changed without it."""
    home = Home.find()
    home.create()
    home.nudge_file.touch()


def _ask(method: str, route: str, given: dict[str, Any]) -> Any:
    given = {name: value for name, value in given.items() if value is not None}
    response = open_route(method, route, given) if method == "GET" else open_route(method, route, {}, given)
    if response is None:
        import asyncio

        from nightshift_desktop.api.routes import answer

        return asyncio.run(answer(own_service(), route, given))
    try:
        return json.load(response)
    except (OSError, ValueError, http.client.HTTPException):
        raise _no_answer() from None


def _no_answer() -> NightshiftError:
    return NightshiftError(
        tr("Nightshift did not answer."), tr("See with `nightshift list` whether it took effect.")
    )
