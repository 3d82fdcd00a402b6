"""Reads a client's request, and writes the one that goes to the provider."""

import hashlib
import re
from collections.abc import Mapping
from contextlib import suppress
from urllib.parse import urlsplit

import msgspec
from aiohttp import web
from yarl import URL

from nightshift_desktop.gate.added_fields import AddedFields
from nightshift_desktop.gate.calls import Call, Grant, Kind, kind_of
from nightshift_desktop.gate.upstream import Exchange, end_to_end
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import headline

_KEY_HEADERS = ("Authorization", "x-api-key", "api-key")
# These document only a bearer token, even on the Anthropic wire.
_BEARER_ONLY_HOSTS = ("ollama.com", "openrouter.ai")
_LEAVES_BASE = re.compile(r"(^|/)\.\.(/|$)|\\")


class Refused(Exception):
    """The gate's own answer to a request that it does not send."""

    def __init__(self, status: int, message: str, retry_at: float | None = None) -> None:
        super().__init__(message)
        self.status = status
        self.retry_at = retry_at


class _InputItem(msgspec.Struct):
    tools: list[msgspec.Raw] | None = None


class _Fields(msgspec.Struct):
    """All that the gate reads of a request. msgspec skips the rest, ten times faster than parsing it."""

    model: str = ""
    stream: bool | None = None
    tools: list[msgspec.Raw] | None = None
    input: msgspec.Raw = msgspec.Raw()

    @property
    def has_tools(self) -> bool:
        """Whether the request offers tools.

        Codex lists them in an item of the Responses API's input, for some models.
        """
        if self.tools:
            return True
        try:
            items = msgspec.json.decode(self.input, type=list[_InputItem])
        except (msgspec.DecodeError, RecursionError):
            return False
        return any(item.tools for item in items)


def credentials_in(request: web.Request) -> list[str]:
    values = [value for name in _KEY_HEADERS for value in request.headers.getall(name, ())]
    return [value.split()[-1] for value in values if value.strip()]


async def body_of(request: web.Request, max_bytes: int) -> bytes:
    if (request.content_length or 0) <= max_bytes:
        with suppress(web.HTTPRequestEntityTooLarge):
            return await request.read()
    raise Refused(413, tr("The request is larger than {limit} MB.").format(limit=max_bytes // 1024**2))


def call_of(request: web.Request, body: bytes, grant: Grant | None, credential: str) -> Call:
    fields = _Fields()
    with suppress(msgspec.DecodeError, ValueError, RecursionError):
        fields = msgspec.json.decode(body, type=_Fields)
    label = grant.label if grant else headline(request.headers.get("User-Agent", "?"))
    provider = request.match_info["provider"].lower()
    path = request.match_info["path"]
    return Call(
        provider=provider,
        path=path,
        model=fields.model[:200],
        streamed=bool(fields.stream),
        has_tools=fields.has_tools,
        conversation=request.headers.get("x-deepseek-harness-session-id"),
        grant=grant,
        client=hashlib.sha256(f"{provider} {label} {credential}".encode(errors="replace")).hexdigest(),
        label=label,
        kind=kind_of(request.method, path),
        wire=request.match_info["wire"],
    )


def has_moved(before: Mapping[str, str], now: Mapping[str, str]) -> bool:
    """Whether a provider now has a URL on a server that it did not have before."""
    if before == now:
        return False
    servers = {urlsplit(url)[:2] for url in before.values()}
    return any(urlsplit(url)[:2] not in servers for url in now.values())


def url_of(request: web.Request, urls: Mapping[str, str]) -> URL:
    wire = request.match_info["wire"]
    if wire not in urls:
        message = tr("The provider {provider} has no {wire}_url in config.toml.")
        raise Refused(404, message.format(provider=request.match_info["provider"], wire=headline(wire)))
    if _LEAVES_BASE.search(request.match_info["path"]):
        raise Refused(400, tr("The path is outside the provider's base URL."))
    return url_under(urls[wire], "/".join(request.rel_url.raw_parts[4:]), request.rel_url.raw_query_string)


def url_under(base: str, rest: str, query: str = "") -> URL:
    if base.endswith("/v1"):
        rest = rest.removeprefix("v1/")
    return URL(f"{str(URL(base)).rstrip('/')}/{rest}{'?' if query else ''}{query}", encoded=True)


def exchange_of(request: web.Request, url: URL, extras: AddedFields, call: Call) -> Exchange:
    headers = end_to_end(request.headers)
    # aiohttp has already decompressed the body.
    headers.popall("Content-Encoding", None)
    key = call.grant.key if call.grant else None
    if call.grant:
        for name in _KEY_HEADERS:
            if headers.popall(name, None) and key:
                headers[name] = f"Bearer {key}" if name == "Authorization" else key
    if key and url.host in _BEARER_ONLY_HOSTS:
        headers["Authorization"] = f"Bearer {key}"
    return Exchange(
        request.method,
        url,
        headers,
        extras.body,
        key,
        expects_answer=call.kind is Kind.MODEL,
        may_be_repeated=call.second_chance is not None,
        extras=extras,
    )
