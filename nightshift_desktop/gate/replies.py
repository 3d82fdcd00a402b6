"""The client's end of a call: keep-alives, the provider's bytes, or an error in its wire's own shape."""

import json
import math
import time
from collections.abc import Mapping
from contextlib import suppress

from aiohttp import web

_ERROR_KINDS = {
    400: "invalid_request_error",
    401: "authentication_error",
    402: "billing_error",
    403: "permission_error",
    404: "not_found_error",
    413: "request_too_large",
    429: "rate_limit_error",
}


class Reply:
    """Writes to the client. That it has gone is no error: the provider's reply must still be metered."""

    def __init__(self, request: web.Request) -> None:
        self._request = request
        self.response = web.StreamResponse()
        self.kept_alive = False
        """From then on the status is 200, and an error can only be an event in the stream."""

    async def keep_alive(self) -> None:
        if not self.kept_alive:
            self.kept_alive = True
            await self.begin(200, {"Content-Type": "text/event-stream", "Cache-Control": "no-cache"})
        await self.write(b": keep-alive\n\n")

    async def begin(self, status: int, headers: Mapping[str, str]) -> None:
        self.response = web.StreamResponse(status=status, headers=headers)
        with suppress(ConnectionError):
            await self.response.prepare(self._request)

    async def write(self, data: bytes) -> None:
        if self._request.transport is not None:
            with suppress(ConnectionError):
                await self.response.write(data)

    def break_off(self) -> None:
        """Closes the connection, so that the client cannot take a cut reply for a whole one."""
        if self._request.transport is not None:
            self._request.transport.close()

    async def error(self, status: int, message: str, retry_at: float | None = None) -> web.StreamResponse:
        kind = _ERROR_KINDS.get(status, "api_error")
        # Both makers' clients read this one shape; Responses also wants the fields at the top.
        error = {"type": "error", "error": {"type": kind, "code": kind, "message": message}}
        if self.kept_alive:
            if self._request.path.endswith("/responses"):
                error |= {"code": kind, "message": message}
            await self.write(f"event: error\ndata: {json.dumps(error)}\n\n".encode())
            return self.response
        headers = {} if status == 502 else {"x-should-retry": "false"}
        if retry_at is not None:
            headers["Retry-After"] = str(max(1, math.ceil(retry_at - time.time())))
        self.response = web.json_response(error, status=status, headers=headers)
        return self.response
