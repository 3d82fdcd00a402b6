"""The tables. Times are epoch seconds. Money is in whole picounits, so that sums are exact."""

import copy
import secrets
from dataclasses import asdict
from decimal import Decimal
from typing import Any, Self

from sqlalchemy import JSON, Dialect, String, TypeDecorator
from sqlmodel import Field, SQLModel

from nightshift_desktop.pricing.estimates import ESTIMATE_CURRENCY, converted
from nightshift_desktop.pricing.tokens import Tokens
from nightshift_desktop.store.branch import Branch
from nightshift_desktop.store.message import PendingMessage
from nightshift_desktop.text.language import Translatable
from nightshift_desktop.text.stored import TEXT_KEY, from_json, to_json

Json = dict[str, Any]

_PICO = 10**12

_JSON_STARTS = '{"' + TEXT_KEY + '"'


class TranslatableText(TypeDecorator[str]):
    """Stores a Translatable as JSON, and any other text as it is."""

    impl = String
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        if isinstance(value, Translatable):
            return to_json(value)
        if value and value.startswith(_JSON_STARTS):
            return to_json(Translatable(value, values=[value]))
        return value

    def process_result_value(self, value: str | None, dialect: Dialect) -> Any:
        return from_json(value) if value and value.startswith(_JSON_STARTS) else value


def to_pico(amount: Decimal | float) -> int:
    return round(Decimal(str(amount)) * _PICO)


def from_pico(picounits: int) -> float:
    return picounits / _PICO


def new_task_id() -> str:
    # A letter first, so that no spreadsheet takes it for a number, and never the f of a folder's run.
    return secrets.choice("abcd") + secrets.token_hex(4)[1:]


class BranchColumn(TypeDecorator[Branch]):
    """Stores a `Branch` as JSON."""

    impl = JSON
    cache_ok = True

    def process_bind_param(self, value: Branch | None, dialect: Dialect) -> Json | None:
        return None if value is None else value.to_json()

    def process_result_value(self, value: Json | None, dialect: Dialect) -> Branch | None:
        return None if value is None else Branch.from_json(value)


class MessageColumn(TypeDecorator[PendingMessage]):
    """Stores a `PendingMessage` as JSON."""

    impl = JSON
    cache_ok = True

    def process_bind_param(self, value: PendingMessage | None, dialect: Dialect) -> Json | None:
        return None if value is None else asdict(value)

    def process_result_value(self, value: Json | None, dialect: Dialect) -> PendingMessage | None:
        return None if value is None else PendingMessage(**value)


class Task(SQLModel, table=True):
    """A queued piece of work: its order, its state and its totals."""

    id: str = Field(primary_key=True)
    created_at: float
    prompt: str
    folder: str
    continues: bool = False
    """Whether it was added to an existing conversation."""
    agent: str
    provider: str
    model: str
    priority: int = 0
    position: float = Field(index=True)
    not_before: float | None = None
    time_limit_s: float | None = None
    attachments: list[str] = Field(default_factory=list, sa_type=JSON)
    """The paths of the copies in the home."""
    routine_id: str | None = Field(default=None, index=True)
    takes_snapshots: bool = True
    contract: Json = Field(default_factory=dict, sa_type=JSON)
    default_budget: float | None = None
    """What it may spend if its contract sets no cost. Unlike that, it ignores what cannot be priced."""
    order: Json | None = Field(default=None, sa_type=JSON)
    """A `StoredOrder`, from which an edit drafts it again."""
    instructions: Json = Field(default_factory=dict, sa_type=JSON)
    """Digests of the folder's MCP settings and skills when the task was queued."""
    environment: Json = Field(default_factory=dict, sa_type=JSON)
    """The variables that were taken from the terminal that added it."""
    after: list[str] = Field(default_factory=list, sa_type=JSON)
    """The tasks that it waits for."""
    group_id: str | None = Field(default=None, index=True)
    """Shared by the tries of one order."""
    opinion: Json | None = Field(default=None, sa_type=JSON)
    """Its second opinion, if one was asked for."""
    preflight: Json | None = Field(default=None, sa_type=JSON)
    notes: list[str] = Field(default_factory=list, sa_type=JSON)
    """The warnings that were given when it was added."""
    workdir: str | None = Field(default=None, index=True)
    """Where it works, if that is a private copy and not `folder`."""
    branch: Branch | None = Field(default=None, sa_type=BranchColumn)
    """None if it works in place."""
    review: str = Field(default="pending", index=True)
    decided_at: float | None = None
    """When `review` last changed."""

    status: str = Field(index=True)
    attempt_id: str | None = None
    """The attempt that holds it while it runs. No other attempt may change it."""
    outcome: str | None = None
    detail: str = Field(default="", sa_type=TranslatableText)
    last_error: str | None = Field(default=None, sa_type=TranslatableText)
    answer: str = ""
    verdict: str | None = None
    """What acceptance last found: passed, failed or unverified."""
    evidence: Json | None = Field(default=None, sa_type=JSON)
    """The level and the findings of work whose checks passed. It lapses with the verdict."""
    answers: int = 0
    """How many times it has answered. Each answer is in the journal."""
    result: str | None = None
    """Once it is done: changed, no_change, question or gave_up."""
    tally: Json | None = Field(default=None, sa_type=JSON)
    """The files and lines that it changed in place. A branch keeps its own."""
    was_refused: bool = False
    """Whether the guard has refused it anything since the user last queued it."""
    last_look: Json | None = Field(default=None, sa_type=JSON)
    """When the user last sent it back, and the tip of its branch then."""
    earlier_run_s: float = 0
    """The time that it ran before that, which no limit counts any more."""
    was_retried: bool = False
    started_at: float | None = None
    ended_at: float | None = Field(default=None, index=True)
    reported: bool = Field(default=True, index=True)
    rolled_back: bool = False
    seen: bool = False
    """Whether the user has looked at the result and chosen to keep it."""

    session_id: str | None = None
    message: PendingMessage = Field(sa_type=MessageColumn)
    retries: int = 0
    continuations: int = 0
    repairs: int = 0
    doubts_sent: bool = False
    """Whether doubtful work has gone back to the agent since the user last queued it."""
    run_s: float = 0
    next_retry_at: float | None = None
    busy_since: float | None = None

    run_now_at: float | None = None
    through_until: float | None = None
    pause_wanted: bool = False
    keeps_folder: bool = Field(default=False, index=True)
    left_open_at: float | None = Field(default=None, index=True)
    """When an attempt ended whose last snapshot is still to be taken."""
    refused_key: str | None = None
    """A digest of the key that the provider refused; its other tasks wait while that is the key."""
    denied: list[str] = Field(default_factory=list, sa_type=JSON)
    """The hosts, local ports and full paths that its sandbox has refused since the user last queued it."""
    opened: list[str] = Field(default_factory=list, sa_type=JSON)
    """Those that `retry --allow` has opened for it."""
    guidance: list[Json] = Field(default_factory=list, sa_type=JSON)
    """The notes, instruction files, skills and MCP servers that its agent was given."""

    # The ledger keeps these up to date, so that showing a task never reads its rows.
    currency: str
    requests: int = 0
    unknown_requests: int = 0
    unmetered: bool = False
    uncached_input: int = 0
    cache_read: int = 0
    cache_write: int = 0
    output: int = 0
    cost: int = 0
    saved: int = 0
    estimated_requests: int = 0
    """Those of the unknown requests that have an estimate. Estimates are in ESTIMATE_CURRENCY."""
    estimated_cost: int = 0
    estimated_saving: int = 0
    reports_cache: bool = False
    """Whether its provider has said how much it read from its cache. If not, `cache_read` means nothing."""
    cache_misses: Json | None = Field(default=None, sa_type=JSON)

    @property
    def chosen_budget(self) -> float | None:
        """The cost that its contract allows."""
        cost: float | None = self.contract.get("budget", {}).get("cost")
        return cost

    @property
    def max_cost(self) -> float | None:
        """The most that it may spend."""
        return self.chosen_budget or self.default_budget

    @property
    def counted_cost(self) -> int:
        """What its budget counts."""
        return self.cost + converted(self.estimated_cost, ESTIMATE_CURRENCY, self.currency)

    @property
    def tokens(self) -> Tokens:
        return Tokens(self.uncached_input, self.cache_read, self.cache_write, self.output)

    def duplicate(self) -> Self:
        """A new row with the same values, which shares nothing with this one."""
        values = {name: getattr(self, name) for name in type(self).model_fields}
        return type(self)(**copy.deepcopy(values))


class PrunedTask(SQLModel, table=True):
    """What the reports still need of a task that has left the history."""

    id: str = Field(primary_key=True)
    spent_on: str
    """What became of its latest work."""
    review: str
    rolled_back: bool
    currency: str
    costs: Json = Field(sa_type=JSON)
    """Its cost, by what became of the work."""


class Attempt(SQLModel, table=True):
    id: str = Field(primary_key=True)
    task_id: str = Field(index=True)
    started_at: float
    ended_at: float | None = Field(default=None, index=True)
    outcome: str | None = None
    detail: str = Field(default="", sa_type=TranslatableText)


class Request(SQLModel, table=True):
    """One row of the ledger. Null tokens or a null cost are unknown."""

    id: int | None = Field(default=None, primary_key=True)
    task_id: str | None = None
    provider: str
    model: str
    currency: str
    stored_key: bool
    deferred: bool
    """Queued or held, and so counted towards the saving."""
    started_at: float
    ended_at: float | None = None
    batch: int | None = Field(default=None, index=True)
    """Null while the row is open. This is the only index, since each one slows every request."""
    status: int | None = None
    uncached_input: int | None = None
    cache_read: int | None = None
    cache_write: int | None = None
    output: int | None = None
    cost: int | None = None
    saved: int | None = None
    surcharge: int | None = None
    """What was paid above the off-peak price."""
    estimated_cost: int | None = None
    """In ESTIMATE_CURRENCY, and only where `cost` is null."""
    estimated_saving: int | None = None


class Batch(SQLModel, table=True):
    """Ledger rows close into the batch after the last one here, so sealing a batch is one insert."""

    id: int | None = Field(default=None, primary_key=True)
    date: str = Field(index=True)
    summed: bool = Field(default=False, index=True)


class Report(SQLModel, table=True):
    date: str = Field(primary_key=True)
    generated_at: float
    unread: bool = False
    summary: Json = Field(sa_type=JSON)
    per_task: list[Json] = Field(sa_type=JSON)


class Entry(SQLModel, table=True):
    """One line of a run's journal. A task's run has the task's id."""

    id: int | None = Field(default=None, primary_key=True)
    run_id: str = Field(index=True)
    at: float
    kind: str
    data: Json = Field(sa_type=JSON)


class FolderRun(SQLModel, table=True):
    """A run under a contract that a script opened, outside the queue."""

    id: str = Field(primary_key=True)
    folder: str = Field(index=True)
    contract: Json = Field(sa_type=JSON)
    owns_folder: bool
    opened_at: float
    closed_at: float | None = None


class CheckRun(SQLModel, table=True):
    """What a check said of a commit's files. `key` is a digest of the files and the check."""

    key: str = Field(primary_key=True)
    at: float
    result: Json = Field(sa_type=JSON)


class Routine(SQLModel, table=True):
    """An order that is queued again for each period. A period is named by the date of its evening."""

    id: str = Field(primary_key=True)
    created_at: float
    order: Json = Field(sa_type=JSON)
    defaults: Json = Field(default_factory=dict, sa_type=JSON)
    """Fields that take the place of today's defaults, for a routine that was made under others."""
    environment: Json = Field(sa_type=JSON)
    every: str
    first_period: str
    last_period: str
    """The latest one that has had its run, or its skip."""
    paused: bool = False
    runs: int = 0
    last_task_id: str | None = None
    failed_runs: list[str] = Field(default_factory=list, sa_type=JSON)
    """The ids of its latest runs, for as long as each has failed."""
    skipped: Json | None = Field(default=None, sa_type=JSON)
    """When and why the latest run was not queued, until one is."""


class Mark(SQLModel, table=True):
    """Small facts that survive a restart, such as a paused queue."""

    name: str = Field(primary_key=True)
    value: Any = Field(sa_type=JSON)
