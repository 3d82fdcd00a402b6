import csv
import io
import time
from decimal import Decimal

import pytest
from sqlmodel import select

from nightshift_desktop.demo.wires import USAGE
from nightshift_desktop.pricing.tokens import Charge
from nightshift_desktop.providers.ledger import Ledger
from nightshift_desktop.reports.compile import has_news, make_report
from nightshift_desktop.reports.reading import report_view
from nightshift_desktop.reports.savings import render_report
from nightshift_desktop.store.database import Database
from nightshift_desktop.store.message import PendingMessage
from nightshift_desktop.store.tables import Report, Task

HOSTILE = "=1+1 <script>alert(1)</script> | [link](x) \x1b[2J 中文"
CHARGE = Charge(Decimal("0.1"), Decimal("0.1"), Decimal("0.2"))


class Books:
    def __init__(self, path):
        self.database = Database(path)
        self.ledger = Ledger(self.database)

    def task(self, task_id, currency="CNY", status="done"):
        blank = dict.fromkeys(("folder", "agent", "provider", "model"), "") | {"message": PendingMessage("")}
        with self.database.writing() as session:
            fields = {"created_at": time.time(), "position": 0, "status": status, "reported": False, **blank}
            session.add(Task(id=task_id, prompt=HOSTILE, currency=currency, **fields))

    def open(self, task_id, currency="CNY"):
        return self.ledger.open(time.time(), task_id, "p", "m", currency, stored_key=True, deferred=True)

    def spend(self, task_id, currency="CNY", charge=CHARGE):
        self.ledger.close(self.open(task_id, currency), time.time(), 200, USAGE, charge)

    def report(self):
        date = make_report(self.database, "CNY", unread=True)
        with self.database.reading() as session:
            made = session.exec(select(Report).where(Report.date == date)).one()
            return report_view(session, made)


@pytest.fixture
def books(tmp_path):
    return Books(tmp_path / "books.db")


def test_each_row_is_counted_once_even_one_in_flight_at_midnight(books, time_machine):
    time_machine.move_to(time.mktime((2026, 12, 25, 23, 0, 0, 0, 0, -1)))
    books.task("a")
    in_flight = books.open("a")
    for _ in range(3):
        books.spend("a")
        today = books.report()
    assert (today["cost"], today["requests"], today["tasks"]["total"]) == (0.3, 3, 1)
    assert has_news(books.database) == (False, False)

    time_machine.shift(7200)
    books.ledger.close(in_flight, time.time(), 200, USAGE, CHARGE)
    tomorrow = books.report()
    assert (tomorrow["date"], tomorrow["cost"]) == ("2026-12-26", 0.1)


def test_cancelled_tasks_are_not_among_those_that_were_to_be_done(books):
    for task_id, status in enumerate(["done", "failed", "cancelled", "cancelled"]):
        books.task(str(task_id), status=status)
    assert "1 of 2 done, 1 failed, 0 blocked, 2 cancelled" in render_report(books.report(), "text")


def test_currencies_are_never_added_and_unknown_is_never_zero(books):
    for task_id, currency in (("a", "CNY"), ("b", "USD"), ("c", "CNY")):
        books.task(task_id, currency)
        books.spend(task_id, currency, charge=None if task_id == "c" else CHARGE)
    report = books.report()
    assert (report["cost"], report["unpricedRequests"], report["perTask"][2]["cost"]) == (0.1, 1, None)
    assert report["otherCurrencies"] == [{"currency": "USD", "cost": 0.1, "savedVsPeak": 0.1}]
    assert "¥0.1000 + unknown" in render_report(report, "text")
    assert ",unknown,unknown," in render_report(report, "csv")


def test_a_prompt_stays_text_in_every_format(books):
    books.task("a")
    report = books.report()
    text, markdown, html, sheet = (render_report(report, form) for form in ("text", "md", "html", "csv"))
    assert not any("\x1b" in rendered for rendered in (text, markdown, html, sheet))
    assert "<script>" not in markdown + html
    assert r"\| \[li" in markdown
    assert sheet.startswith("\ufeff")
    [row] = csv.DictReader(io.StringIO(sheet))
    assert row["prompt"].startswith("'=1+1")
    assert row["prompt"].endswith("中文")
