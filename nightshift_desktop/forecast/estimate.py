"""How long the waiting tasks will take and what they will cost, going by this user's own finished ones."""

import heapq
import statistics
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

# With fewer like it, a task is compared with a wider group of earlier ones.
_ENOUGH_SAMPLES = 3


@dataclass(frozen=True)
class Kind:
    """What makes two tasks likely to cost about the same."""

    agent: str
    provider: str
    model: str
    folder: str = ""
    routine: str = ""

    def groups(self) -> list[tuple[str, ...]]:
        """The groups of tasks to compare it with, from the most alike to the least."""
        widest = (self.agent, self.provider, self.model)
        groups = [(*widest, self.folder), widest]
        return [(*widest, self.folder, self.routine), *groups] if self.routine else groups


@dataclass(frozen=True)
class Sample:
    """A finished task."""

    kind: Kind
    seconds: float
    cost: float | None


@dataclass(frozen=True)
class Planned:
    """A task that is running or will run."""

    id: str
    kind: Kind
    earliest: float
    budget: float | None = None
    spent: float = 0
    seconds_run: float = 0
    is_under_way: bool = False
    """It runs now, or was told to, and so waits for no cheap hours."""
    lock: str | None = None
    """Tasks with the same lock run one at a time."""
    after: tuple[str, ...] = ()

    @property
    def budget_left(self) -> float | None:
        return None if self.budget is None else max(0, self.budget - self.spent)


@dataclass(frozen=True)
class Forecast:
    """When the tasks start and end, and what they cost. None is unknown."""

    starts_at: float | None = None
    ends_about: float | None = None
    cost: tuple[float, float] | None = None
    """From low to high, and still to be spent."""
    samples: int = 0


Opening = Callable[[Planned, float], float]
"""The first moment, from a given one, at which a task may start."""


class _History:
    """The samples, grouped so that a long queue costs one look at each kind."""

    def __init__(self, samples: Iterable[Sample]) -> None:
        self._seconds: dict[tuple[str, ...], list[float]] = defaultdict(list)
        self._costs: dict[tuple[str, ...], list[float]] = defaultdict(list)
        for sample in samples:
            for group in sample.kind.groups():
                self._seconds[group].append(sample.seconds)
                if sample.cost is not None:
                    self._costs[group].append(sample.cost)

    def usual_seconds(self, kind: Kind) -> float | None:
        seconds = _closest(self._seconds, kind)
        return statistics.fmean(seconds) if seconds else None

    def usual_cost(self, kind: Kind) -> tuple[float, float] | None:
        """The range that eight in ten fell into."""
        costs = sorted(_closest(self._costs, kind))
        outliers = len(costs) // 10
        return (costs[outliers], costs[-1 - outliers]) if costs else None


def forecast(planned: Sequence[Planned], samples: Sequence[Sample], slots: int, opening: Opening) -> Forecast:
    """Estimates the tasks from the samples. Each of `planned` must follow those that it waits for."""
    if not planned:
        return Forecast()
    history = _History(samples)
    kinds = {task.kind for task in planned}
    seconds = {kind: history.usual_seconds(kind) for kind in kinds}
    costs = {kind: history.usual_cost(kind) for kind in kinds}
    widest = {kind.groups()[-1] for kind in kinds}
    return Forecast(
        starts_at=min(opening(task, task.earliest) for task in planned),
        ends_about=_end_of(planned, seconds, slots, opening),
        cost=_cost_of(planned, costs),
        samples=sum(sample.kind.groups()[-1] in widest for sample in samples),
    )


def ceiling(planned: Sequence[Planned], daily_allowance: float | None) -> float | None:
    """The most that the tasks can still spend under their own budgets and the daily one, or None."""
    budgets = [task.budget_left for task in planned]
    limits = [] if daily_allowance is None else [daily_allowance]
    if None not in budgets:
        limits.append(sum(budget or 0 for budget in budgets))
    return min(limits, default=None)


def _closest(values: dict[tuple[str, ...], list[float]], kind: Kind) -> list[float]:
    *closer, widest = (values.get(group, []) for group in kind.groups())
    return next((found for found in closer if len(found) >= _ENOUGH_SAMPLES), widest)


def _cost_of(
    planned: Sequence[Planned], costs: dict[Kind, tuple[float, float] | None]
) -> tuple[float, float] | None:
    low = 0.0
    high = 0.0
    for task in planned:
        usual = costs[task.kind]
        if usual is None:
            return None
        limit = usual[1] if task.budget is None else task.budget
        low += max(0, min(usual[0], limit) - task.spent)
        high += max(0, min(usual[1], limit) - task.spent)
    return low, high


def _end_of(
    planned: Sequence[Planned], seconds: dict[Kind, float | None], slots: int, opening: Opening
) -> float | None:
    """Plays the queue through: each task takes the slot that is free first."""
    free_at = [0.0] * min(slots, len(planned))
    unlocked_at: dict[str | None, float] = {}
    ends: dict[str, float] = {}
    for task in planned:
        usual = seconds[task.kind]
        if usual is None:
            return None
        parents_end = max((ends.get(parent, 0) for parent in task.after), default=0)
        ready = max(task.earliest, heapq.heappop(free_at), unlocked_at.get(task.lock, 0), parents_end)
        ends[task.id] = opening(task, ready) + max(0, usual - task.seconds_run)
        heapq.heappush(free_at, ends[task.id])
        if task.lock is not None:
            unlocked_at[task.lock] = ends[task.id]
    return max(ends.values())
