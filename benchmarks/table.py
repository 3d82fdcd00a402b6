"""One measurement beside its baseline and its target, and the table that shows them."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    """`target` is the highest allowed ratio to the baseline; `limit` the highest allowed value, in `unit`."""

    what: str
    measured: float
    baseline: float | None = None
    unit: str = "s"
    target: float | None = None
    limit: float | None = None

    @property
    def ratio(self) -> float | None:
        return self.measured / self.baseline if self.baseline else None

    @property
    def met(self) -> bool | None:
        """None for a row that has no target."""
        results = []
        if self.target is not None:
            results.append(self.ratio is not None and self.ratio <= self.target)
        if self.limit is not None:
            results.append(self.measured <= self.limit)
        return all(results) if results else None


def show(rows: Iterable[Row]) -> bool:
    """Print a Markdown table, each row as soon as it is measured. True if no target was missed."""
    print("| What | Measured | Baseline | Ratio | Target | Met |\n|---|---|---|---|---|---|", flush=True)
    all_met = True
    for row in rows:
        targets = (_amount(row.target, "×"), _amount(row.limit, f" {row.unit}"))
        cells = (
            row.what,
            _amount(row.measured, f" {row.unit}"),
            _amount(row.baseline, f" {row.unit}"),
            _amount(row.ratio, "×"),
            ", ".join(f"≤ {target}" for target in targets if target),
            {True: "yes", False: "NO", None: ""}[row.met],
        )
        print(f"| {' | '.join(cells)} |", flush=True)
        all_met &= row.met is not False
    return all_met


def _amount(value: float | None, suffix: str) -> str:
    if value is None:
        return ""
    return (f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}") + suffix
