"""The smallest request that shows whether a provider's models answer. Its list of models proves nothing."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from multidict import CIMultiDict

from nightshift_desktop.gate.calls import Call, Grant, Kind
from nightshift_desktop.gate.replies import Reply
from nightshift_desktop.gate.requests import url_under
from nightshift_desktop.gate.upstream import Exchange
from nightshift_desktop.pricing.estimates import FLEX
from nightshift_desktop.settings.model import Provider

# The fewest that every wire allows.
_OUTPUT_TOKENS = 16
_PROMPT = "Say OK."
_USUAL_PATHS = {"anthropic": "/v1/messages", "openai": "/chat/completions"}
_CONVERSATION_PATHS = ("/messages", "/chat/completions", "/responses")


@dataclass(frozen=True)
class Probe:
    """A test request to the endpoint that failed, since one endpoint can be down alone."""

    wire: str
    path: str
    model: str
    streamed: bool
    met_no_capacity: bool = False

    @classmethod
    def like(cls, failed: Call) -> Self:
        if failed.kind is Kind.MODEL and failed.path.endswith(_CONVERSATION_PATHS):
            return cls(failed.wire, failed.path, failed.model, failed.streamed, bool(failed.capacity_due_at))
        return cls(failed.wire, _USUAL_PATHS[failed.wire], "", False)

    def prepare(self, provider: Provider, key: str | None) -> tuple[Call, Exchange]:
        """Builds the request, for the provider's own model: a task's broken one must stop no other task."""
        wire = self.wire if self.wire in provider.urls else next(iter(provider.urls))
        path = self.path if wire == self.wire else _USUAL_PATHS[wire]
        model = provider.model or self.model
        grant = Grant(provider.name, key, "Nightshift")
        call = Call(provider.name, path, model, self.streamed, False, None, grant, "", grant.label, wire=wire)
        call.is_probe = True
        url = url_under(provider.urls[wire], path.lstrip("/"))
        body = {"model": model, "stream": self.streamed, **self._question(path, url.host)}
        # The standard tier may well answer while the flex tier, which tasks use, has no room.
        if provider.flex and wire == "openai" and self.met_no_capacity:
            body["service_tier"] = FLEX
        headers = CIMultiDict({"Content-Type": "application/json"})
        if wire == "anthropic":
            headers["anthropic-version"] = "2023-06-01"
        if key:
            headers["Authorization"] = f"Bearer {key}"
        if key and wire == "anthropic":
            headers["x-api-key"] = key
        return call, Exchange("POST", url, headers, json.dumps(body).encode(), key, expects_answer=True)

    def _question(self, path: str, host: str | None) -> dict[str, Any]:
        if path.endswith("/responses"):
            return {"input": _PROMPT, "max_output_tokens": _OUTPUT_TOKENS}
        # OpenAI's reasoning models refuse the older name, which is the only one that all others know.
        limit = "max_completion_tokens" if host == "api.openai.com" else "max_tokens"
        question = {"messages": [{"role": "user", "content": _PROMPT}], limit: _OUTPUT_TOKENS}
        if self.streamed and path.endswith("/completions"):
            question["stream_options"] = {"include_usage": True}
        return question


class DiscardedReply(Reply):
    """The reply to a request of Nightshift's own, for which no client waits."""

    def __init__(self) -> None:
        self.kept_alive = False

    async def begin(self, status: int, headers: Mapping[str, str]) -> None:
        pass

    async def write(self, data: bytes) -> None:
        pass

    def break_off(self) -> None:
        pass
