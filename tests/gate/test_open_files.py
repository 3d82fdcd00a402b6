import sys

import pytest

from tests.gate.test_outside_clients import everything_from, raw_request
from tests.support.app import NIGHTSHIFT
from tests.support.checks import assert_ledger_equals_log


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such limit")
@pytest.mark.slow
def test_more_held_requests_than_could_be_sent_at_once_are_all_served(stopped_app, config, provider):
    config.peak()
    app = stopped_app.start(["sh", "-c", 'ulimit -n 256; exec "$@"', "sh", *NIGHTSHIFT, "serve"])
    connections = [raw_request(app, "@slow 0.2\n@say served", stream=False) for _ in range(150)]
    app.held(150)
    config.off_peak()
    assert all("served" in everything_from(connection) for connection in connections)
    assert_ledger_equals_log(app, provider)
