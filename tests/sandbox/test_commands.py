"""`allow` and `sandbox`, and the [sandbox] table."""

import pytest

from nightshift_desktop.contract.terms import Contract
from nightshift_desktop.errors import BadInput
from nightshift_desktop.settings.model import Settings
from nightshift_desktop.settings.toml_file import parse_model
from tests.support.app import cli, cli_json


def test_allow_stores_hosts_ports_and_paths_with_the_users_settings(config, home, folder, private_home):
    for name in (".git/objects", "src"):
        (folder / name).mkdir(parents=True)
    (folder / "src/data.db").touch()
    (private_home / ".npmrc").touch()
    things = ("https://Docs.Example.test/page", "5432", "localhost:6379", "~/.npmrc", "data.db")

    opened = cli_json("allow", *things, cwd=folder / "src")

    assert opened == {
        "project": str(folder),
        "hosts": ["docs.example.test"],
        "ports": [5432, 6379],
        "read": [str(private_home / ".npmrc")],
        "write": [str(folder / "src/data.db")],
    }
    assert "docs.example.test" in home.config.read_text(encoding="utf-8")
    assert not (folder / "nightshift.toml").exists()
    assert "Local port 5432" in cli("sandbox").stdout
    assert cli_json("allow", "--revoke", *things[1:], cwd=folder / "src")["ports"] == []
    assert cli_json("sandbox")["opened"][1]["hosts"] == ["docs.example.test"]
    before = home.config.read_bytes()
    for wrong, words in {
        "99999": "65535",
        "localhost": "port",
        "a b": "not a host",
        "./none": "exist",
    }.items():
        assert words in cli("allow", wrong, cwd=folder, expect=2).stderr
    assert home.config.read_bytes() == before


@pytest.mark.parametrize(
    ("model", "line", "words"),
    [
        (Settings, 'hosts = ["127.0.0.1"]', "give its port"),
        (Settings, "ports = [0]", "ports"),
        (Settings, 'read = ["data"]', "not a full path"),
        (Contract, "enabled = false", 'Unknown key "enabled"'),
    ],
)
def test_a_wrong_setting_is_named(model, line, words):
    with pytest.raises(BadInput, match=words):
        parse_model(f"[sandbox]\n{line}", model, "the file")
