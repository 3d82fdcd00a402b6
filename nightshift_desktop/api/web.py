"""The HTTP face of the routes, the gate and the guard: who may call, and how errors look."""

import asyncio
import json
import logging
import secrets
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Any

from aiohttp import web

from nightshift_desktop.api.dispatch import answer
from nightshift_desktop.api.routes import ROUTES, Route
from nightshift_desktop.api.streams import Streams
from nightshift_desktop.api_types.errors import error_json
from nightshift_desktop.engine.running import RunningEngine
from nightshift_desktop.engine.service import Service
from nightshift_desktop.errors import BadInput, Forbidden, NightshiftError, TooLarge
from nightshift_desktop.gate import relay
from nightshift_desktop.text.language import tr

PREFIX = "/api/nightshift/"
MAX_BODY_BYTES = 1024**2

_OWN_HOSTS = ("127.0.0.1", "localhost", "[::1]")
_Handler = Callable[[web.Request], Awaitable[web.StreamResponse]]


class Unauthorized(NightshiftError):
    http_status = 401


def application(service: Service, runtime: RunningEngine, streams: Streams, token: str) -> web.Application:
    def with_token(handler: _Handler) -> _Handler:
        async def checked(request: web.Request) -> web.StreamResponse:
            if not secrets.compare_digest(_bearer(request).encode(errors="replace"), token.encode()):
                raise Unauthorized(tr("The token is missing or wrong."), tr("Send the one in server.json."))
            return await handler(request)

        return checked

    async def call(route: Route[..., Any], request: web.Request) -> web.Response:
        given = dict(request.query) if request.method == "GET" else await _body(request, MAX_BODY_BYTES)
        # Shielded, so that an order whose client hangs up is still carried out whole.
        return _json(await asyncio.shield(answer(service, route, given)))

    async def gate(request: web.Request) -> web.StreamResponse:
        # If the day's spending cannot be read, the ledger cannot be written either, and the gate says so.
        with suppress(NightshiftError):
            await runtime.catch_up()
        return await runtime.gate.handle(request)

    async def guard(request: web.Request) -> web.Response:
        supervisor = runtime.supervisor_for(_bearer(request))
        if supervisor is None:
            raise Unauthorized(tr("The token is missing or wrong."))
        told = await _body(request, relay.MAX_BODY_BYTES)
        # Shielded, so that an agent that dies in mid-question leaves the journal whole.
        return _json(await asyncio.shield(supervisor.hear(request.match_info["step"], told)))

    app = web.Application(middlewares=[_local_only], client_max_size=relay.MAX_BODY_BYTES)
    app.router.add_route("*", relay.ROUTE, gate)
    app.router.add_post("/guard/{step:hello|before|after}", guard)
    for route in ROUTES:
        app.router.add_route(route.method, PREFIX + route.path, with_token(partial(call, route)))
    app.router.add_get(PREFIX + "events", with_token(streams.events))
    app.router.add_post(PREFIX + "exec", with_token(streams.exec_grant))
    return app


@web.middleware
async def _local_only(request: web.Request, handler: _Handler) -> web.StreamResponse:
    """Refuses web pages, and turns errors into JSON.

    A web page can reach a loopback port, but only with an Origin header or under its own host name.
    """
    try:
        host = request.headers.get("Host", "").lower()
        name, _, port = host.rpartition(":")
        if "Origin" in request.headers or (name if port.isdigit() else host) not in _OWN_HOSTS:
            raise Forbidden(tr("Only programs on this computer may call Nightshift. Web pages may not."))
        return await handler(request)
    except NightshiftError as error:
        return _json(error_json(error), error.http_status)
    except web.HTTPException as error:
        return _json({"ok": False, "error": error.reason}, error.status)
    except Exception as error:
        logging.getLogger("nightshift").exception("%s %s failed", request.method, request.path)
        return _json({"ok": False, "error": repr(error)}, 500)


def _bearer(request: web.Request) -> str:
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


async def _body(request: web.Request, max_bytes: int) -> dict[str, Any]:
    if (request.content_length or 0) <= max_bytes:
        with suppress(web.HTTPRequestEntityTooLarge):
            return _parsed(await request.clone(client_max_size=max_bytes + 1).read())
    raise TooLarge(tr("The request is larger than {limit} MB.").format(limit=max_bytes // 1024**2))


def _parsed(body: bytes) -> dict[str, Any]:
    with suppress(ValueError, RecursionError):
        if isinstance(value := json.loads(body or b"{}"), dict):
            return value
    raise BadInput(tr("The request's body is not a JSON object."), tr("Correct it and try again."))


def _json(value: Any, status: int = 200) -> web.Response:
    return web.json_response(value, status=status, headers={"Cache-Control": "no-store"})
