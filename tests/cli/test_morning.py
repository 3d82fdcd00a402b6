"""The marker with which an agent asks or gives up is left out of a digest."""

import pytest

from nightshift_desktop.cli.morning import _ending_of


@pytest.mark.parametrize(
    ("answer", "shown"),
    [
        ("Renamed it.\nNEEDS ANSWER: Keep the alias?", "Renamed it. Keep the alias?"),
        ("NEEDS ANSWER：用哪个", "用哪个"),
        ("> **COULD NOT FINISH:** no network\n", "no network"),
        ("The form needs answer: yes", "The form needs answer: yes"),
    ],
)
def test_the_digest_has_the_question_alone(answer, shown):
    assert _ending_of(answer) == shown
