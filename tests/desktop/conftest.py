import sys

import pytest

from tests.support.app import NIGHTSHIFT
from tests.support.desktop import XDesktop
from tests.support.waiting import eventually

collect_ignore_glob = [] if sys.platform == "linux" else ["test_*.py"]


@pytest.fixture
def desktop(stopped_app):
    with XDesktop() as started:
        yield started
        # Before its display goes.
        if stopped_app.process and stopped_app.process.poll() is None:
            assert stopped_app.stop() == 0


@pytest.fixture
def launch(desktop, stopped_app):
    """Starts the tray app, and returns it once its icon is docked."""

    def start(*arguments):
        app = stopped_app.start([*NIGHTSHIFT, *arguments], env=desktop.environment)
        eventually(lambda: desktop.docked_icon(app.process.pid))
        return app

    return start
