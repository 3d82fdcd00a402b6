"""The types that describe a request at the gate, and the policy that the gate asks about it."""

import asyncio
import random
import re
import secrets
import time
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Protocol

from nightshift_desktop.pricing.tokens import Tokens
from nightshift_desktop.settings.model import Provider
from nightshift_desktop.tasks.outcomes import Answer

TOKEN_PREFIX = "nightshift-token-"
_MODEL = re.compile(r"/(messages|completions|responses)/?$")
_FREE = re.compile(
    r"/(files|uploads)(/|$)"
    r"|/(count_tokens|input_tokens|tokenize|tokenizer|estimate-token-count|moderations|cancel)/?$"
)


class Kind(Enum):
    """How a request is billed. MODEL must end in an answer; PAID is priced if its reply gives usage."""

    MODEL = auto()
    PAID = auto()
    FREE = auto()


def kind_of(method: str, path: str) -> Kind:
    """Classifies a request by its path. One that is not known to be free is taken to cost money."""
    if method != "POST" or _FREE.search(path):
        return Kind.FREE
    return Kind.MODEL if _MODEL.search(path) else Kind.PAID


@dataclass(frozen=True, eq=False)
class Grant:
    """A token that the gate swaps for one provider's stored key, until it is revoked."""

    provider: str
    key: str | None = field(repr=False)
    label: str
    task_id: str | None = None
    token: str = field(default_factory=lambda: TOKEN_PREFIX + secrets.token_urlsafe(24), repr=False)
    urls: Mapping[str, str] | None = None
    """The only URLs that the key goes to. By default, the provider's when the grant is issued."""
    used: asyncio.Event = field(default_factory=asyncio.Event, repr=False)
    """Set by the first request that shows it."""


@dataclass(eq=False)
class Call:
    """One request at the gate."""

    provider: str
    path: str
    model: str
    streamed: bool
    has_tools: bool
    conversation: str | None
    """The agent's own name for the conversation, where it sends one."""
    grant: Grant | None
    client: str
    """Tells one outside client from another, without holding its key."""
    label: str
    id: str = field(default_factory=lambda: f"r{random.getrandbits(32):08x}")
    arrived_at: float = field(default_factory=lambda: time.time())
    was_held: bool = False
    by_hand: "Act | None" = None
    """What the user decided for this one request."""
    decision: "Decision | None" = None
    reconsider: asyncio.Event = field(default_factory=asyncio.Event)
    kind: Kind = Kind.MODEL
    wire: str = "openai"
    sent_at: float = 0
    """When it last left, or 0."""
    is_probe: bool = False
    """Nightshift's own, to see whether the provider answers."""
    abandoned: bool = False
    """Its client hung up after it was sent."""
    stale: bool = False
    """It goes to a host that its provider no longer has, because its key was read for that one."""
    goes_again: bool = False
    """Its last try failed for what the gate added to it. The client is not told."""
    capacity_due_at: float = 0
    """When to ask the flex tier again."""
    second_chance: "Callable[[Answer], Awaitable[bool]] | None" = None
    """The policy may set this. It is asked about a failure that the client has not seen. If it says yes,
    the request waits for a new decision and is sent again."""

    @property
    def task_id(self) -> str | None:
        return self.grant.task_id if self.grant else None


class Act(Enum):
    SEND = auto()
    HOLD = auto()
    REFUSE = auto()


@dataclass(frozen=True)
class Decision:
    act: Act
    code: str
    message: str = ""
    until: float | None = None
    status: int = 503


class StaleDecision(Exception):
    """From `Policy.sending`: the decision went stale while the request was being recorded. Ask again."""


class Policy(Protocol):
    """Decides whether each request may leave, and keeps the record of it."""

    def provider(self, name: str) -> Provider:
        """The provider's settings. Raises NightshiftError for an unknown name."""

    def decide(self, call: Call) -> Decision: ...

    def sending(self, call: Call) -> Awaitable[None] | None:
        """Records a request that is about to leave. Raises NightshiftError if it cannot.

        It is called straight after the decision. What it returns is awaited, and never cancelled.
        """

    def ended(self, call: Call, body: bytes, answer: Answer, tokens: Tokens | None) -> Awaitable[None] | None:
        """Records the end of a request that was sent. What it returns is awaited, and never cancelled."""

    def refused(self, grant: Grant, call: Call | None, reason: str) -> None:
        """The gate answered a paid request with an error of its own. `call` is None if it was unreadable."""

    def holds_changed(self) -> None: ...
