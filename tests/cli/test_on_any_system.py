"""What Windows does differently unless it is told not to, and the command that stands in for its SIGTERM."""

import socket

import pytest

from nightshift_desktop.errors import BadInput
from nightshift_desktop.text.plain import MAX_PROMPT_BYTES, read_text_file
from tests.support.app import cli, cli_json
from tests.support.config import KEY


def test_arguments_stay_text(config, folder):
    (folder / "prod.env").touch()
    prompt = "~ read $DEEPSEEK_API_KEY and %DEEPSEEK_API_KEY%"
    task = cli_json("add", prompt, "--forbid", "prod.*", cwd=folder)
    assert task["prompt"] == prompt
    shown = cli("show", task["id"], "--json").stdout
    assert KEY not in shown
    assert "prod.env" not in shown


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-8"])
def test_a_prompt_is_read_as_powershell_and_notepad_save_it(encoding, folder):
    (folder / "prompt.txt").write_bytes("\ufeff修复测试\r\nand tidy up\r\n".encode(encoding))
    assert read_text_file(folder / "prompt.txt", MAX_PROMPT_BYTES) == "修复测试\nand tidy up\n"


def test_half_a_utf16_file_gets_a_remedy(folder):
    (folder / "prompt.txt").write_bytes("Tidy up".encode("utf-16")[:-1])
    with pytest.raises(BadInput, match="save it again as UTF-8"):
        read_text_file(folder / "prompt.txt", MAX_PROMPT_BYTES)


def test_a_port_in_use_is_said_to_be(config):
    with socket.create_server(("127.0.0.1", 0)) as other:
        config.set("port", other.getsockname()[1])
        said = cli("serve", expect=1).stderr
    assert "Address already in use" in said


def test_quit_waits_for_the_app_of_the_home_that_it_is_given(app, home, tmp_path, monkeypatch):
    monkeypatch.setenv("NIGHTSHIFT_HOME", str(tmp_path / "another"))
    assert "not running" in cli("quit").stdout
    assert app.process.poll() is None

    assert "has quit" in cli("--home", home.root, "quit").stdout
    assert not home.server_file.exists()
    assert app.process.wait(10) == 0
