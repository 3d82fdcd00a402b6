"""The agent and the user are shown why a check failed, wherever in its output that is."""

import pytest

from nightshift_desktop.contract.acceptance import Acceptance
from nightshift_desktop.contract.check_causes import checked
from nightshift_desktop.contract.commands import Ran
from nightshift_desktop.text.check_output import part_that_failed

FAILURE = "\x1b[31mnot ok 1 - the sum\x1b[0m\n  expected: 4\n"


@pytest.mark.parametrize("lines_after", [0, 400, 5000])
def test_the_failure_and_the_totals_are_kept_without_colours(lines_after):
    output = "ok 2 - early\n" * 1000 + FAILURE + "ok 3 - later\n" * lines_after + "# fail 1\n"
    check = checked("node --test", "failed", Ran(1, output).excerpt, "exited", exitCode=1)

    feedback = Acceptance([check], []).feedback()

    assert "> not ok 1 - the sum\n>   expected: 4\n" in feedback
    assert feedback.endswith("> # fail 1")
    assert len(feedback) < 4000
    assert part_that_failed(check["output"]).startswith("not ok 1 - the sum\n  expected: 4")
