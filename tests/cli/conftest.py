import pytest
from click.testing import CliRunner

from nightshift_desktop.cli import client, nightshift


@pytest.fixture
def run(config, folder, monkeypatch):
    """Runs a command in this process, and returns what it printed."""

    def run(*arguments):
        result = CliRunner().invoke(nightshift, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout

    monkeypatch.chdir(folder)
    client.own_service.cache_clear()
    yield run
    client.own_service.cache_clear()
