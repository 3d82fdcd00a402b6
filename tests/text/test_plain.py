from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
import time_machine

from nightshift_desktop.contract.words import spelled_coverage
from nightshift_desktop.text.language import set_language
from nightshift_desktop.text.plain import local_time, money, spelled_duration

BERLIN = ZoneInfo("Europe/Berlin")


@pytest.mark.parametrize(
    ("amount", "shown"),
    [
        (0, "$0.00"),
        (1e-9, "<$0.0001"),
        (0.00004, "<$0.0001"),
        (0.0396, "$0.0396"),
        (0.3616, "$0.36"),
        (0.99999, "$1.00"),
        (1234.5, "$1,234.50"),
        (None, "unknown"),
    ],
)
def test_money(amount, shown):
    assert money(amount, "USD") == shown


@pytest.mark.parametrize(
    ("seconds", "shown"),
    [
        (0, "0 seconds"),
        (1, "1 second"),
        (59.7, "1 minute"),
        (90, "1 minute 30 seconds"),
        (3605, "1 hour"),
        (14400, "4 hours"),
        (93600, "1 day 2 hours"),
    ],
)
def test_a_length_of_time(seconds, shown):
    assert spelled_duration(seconds) == shown


@pytest.mark.parametrize(
    ("day", "english", "chinese"),
    [
        (27, "06:00", "06:00"),
        (28, "tomorrow 06:00", "明天 06:00"),
        (26, "yesterday 06:00", "昨天 06:00"),
        (29, "Monday 06:00", "周一 06:00"),
        (20, "2027-03-20 06:00", "2027-03-20 06:00"),
    ],
)
def test_days_are_counted_on_the_calendar_on_the_night_that_the_clocks_change(day, english, chinese):
    at = datetime(2027, 3, day, 6, tzinfo=BERLIN).timestamp()
    with time_machine.travel(datetime(2027, 3, 27, 23, 59, tzinfo=BERLIN), tick=False):
        assert local_time(at) == english
        set_language("zh")
        assert local_time(at) == chinese


def test_coverage():
    assert spelled_coverage({"ran": 11, "total": 11, "missing": []}) == "Nothing was skipped"
    partial = spelled_coverage({"ran": 10, "total": 11, "missing": ["npm test"]})
    assert partial == "10 of 11 items could be run; missing: npm test"
