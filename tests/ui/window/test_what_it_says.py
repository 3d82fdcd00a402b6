"""The countdown in the header, and what the window says of an accepted try."""

import re
import time

import pytest

from nightshift_desktop.pricing.words import countdown
from tests.support.repositories import new_repository


def test_a_countdown_to_another_day_names_the_day_after_the_time():
    now = time.time()
    state = {"window": "peak", "nextTransitionAt": (now + 3 * 86_400) * 1000}
    assert re.fullmatch(r"Off-peak in .*, at \d\d:\d\d \w+day", countdown(state, now))


@pytest.mark.slow
def test_the_discarded_tries_are_not_counted_as_landed(desk, folder):
    new_repository(folder, {"a.txt": "one\n"})
    best = desk.reaches(desk.add("echo two> a.txt", delivery="branch", tries=2), "done")
    desk.window.show_task(best)
    desk.until(lambda: desk.page.view.diff.text.files)
    desk.press("Accept")
    desk.reads("Merged into main: echo two")
