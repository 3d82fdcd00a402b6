import os
import subprocess
import sys

import pytest

from nightshift_desktop.agents.task_environment import task_environment, variables_to_store
from nightshift_desktop.errors import BadInput
from nightshift_desktop.settings.model import Settings
from nightshift_desktop.system.terminal_variables import named_variables

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="Login shells and scripts are POSIX")
KEY = "a1b2c3d4e5f6"


@pytest.fixture
def profile(private_home, tmp_path, monkeypatch):
    """A login shell whose profile sets up nvm, under a launcher with a bare PATH."""
    lines = ['PATH="/nvm/bin:/usr/bin:/bin"', "export NVM_DIR=/nvm NVM_AUTH_HEADER=abc123456 MY_OWN=1"]
    (private_home / ".bash_profile").write_text("\n".join(lines))
    shell = tmp_path / "shell"
    shell.write_text('#!/bin/sh\nexec bash "$@"\n')
    shell.chmod(0o755)
    monkeypatch.setenv("SHELL", str(shell))
    monkeypatch.setenv("PATH", "/usr/bin:/bin:/snap/bin")
    monkeypatch.delenv("NVM_DIR", raising=False)


@posix_only
def test_a_task_from_no_terminal_has_the_login_shells_tools_in_its_order(profile):
    environment = task_environment(Settings(), {})
    assert environment["PATH"] == "/nvm/bin:/usr/bin:/bin:/snap/bin"
    assert environment["NVM_DIR"] == "/nvm"
    assert not {"NVM_AUTH_HEADER", "MY_OWN"} & set(environment)


@posix_only
def test_a_task_from_a_terminal_has_that_terminals_tools_first(profile):
    environment = task_environment(Settings(), {"PATH": "/venv/bin:/usr/bin", "VIRTUAL_ENV": "/venv"})
    assert environment["PATH"].startswith("/venv/bin:/usr/bin:")
    assert environment["VIRTUAL_ENV"] == "/venv"
    assert "NVM_DIR" not in environment


def test_toolchains_are_stored_and_nothing_else():
    toolchains = {
        "PATH": "/home/me/api-key:/usr/bin",
        "VIRTUAL_ENV": "/home/me/token-service/hf-transformers2/jo.lastname/.venv",
        "CONDA_PREFIX": "/opt/conda",
        "JAVA_HOME": "/opt/jdk",
        "GOFLAGS": "-mod=vendor",
        "LD_LIBRARY_PATH": "/opt/lib",
        "NODE_OPTIONS": "--max-old-space-size=4096",
        "npm_config_registry": "https://mirror.example.invalid/npm/",
    }
    others = {
        "PWD": "/home/me/token-service",
        "DATABASE_URL": "postgres://localhost/app",
        "GIT_AUTHOR_NAME": "jo.lastname",
        "DISPLAY": ":0",
        "NIGHTSHIFT_HOME": "/elsewhere",
        "PYTHONINSPECT": "1",
    }
    assert variables_to_store(Settings(), toolchains | others, {}) == toolchains


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("NODE_AUTH_TOKEN", "plain"),
        ("UV_PUBLISH_PASSWORD", "plain"),
        ("npm_config__auth", "plain"),
        ("BUNDLE_GEMS__EXAMPLE__COM", "me:plain"),
        ("PIP_INDEX_URL", "https://me:plain@example.invalid/simple"),
        ("PIP_INDEX_URL", "https://example.invalid/0123456789abcdef0123456789abcdef/simple"),
        ("MAVEN_OPTS", "-Xmx1g -Dhttp.proxyPassword=plain"),
        ("NODE_OPTIONS", "--api-key plain"),
        ("CARGO_NOTE", "ghp_" + "x1" * 18),
        ("GOFLAGS", f"-X main.k {KEY}"),
    ],
)
def test_what_looks_like_a_secret_is_stored_only_when_asked_for(name, value):
    terminal = {name: value, "SOME_SECRET": KEY}
    assert variables_to_store(Settings(), terminal, {}) == {}
    assert variables_to_store(Settings(), terminal, named_variables(terminal, [name])) == {name: value}


@pytest.mark.parametrize("name", ["DEEPSEEK_API_KEY", "OPENAI_API_KEY", "COPY"])
def test_a_providers_key_is_never_stored(name, monkeypatch):
    monkeypatch.setenv("DEEPSEEK_API_KEY", KEY)
    assert variables_to_store(Settings(), {"PATH": f"/{KEY}/bin"}, {}) == {}
    with pytest.raises(BadInput, match="never stored") as refusal:
        variables_to_store(Settings(), {}, {name: f"Bearer {KEY}"})
    assert KEY not in str(refusal.value)


@pytest.mark.parametrize("given", ["UNSET", f"NAME={KEY}", f"sk-{KEY}", ""])
def test_a_name_that_is_no_variable_is_refused_and_no_value_is_repeated(given):
    with pytest.raises(BadInput, match="Export it") as refusal:
        named_variables({"NAME": "1"}, [given])
    assert KEY not in str(refusal.value)


@posix_only
def test_git_waits_for_no_editor_and_no_password(folder, private_home, tmp_path, monkeypatch):
    person = tmp_path / "person"
    person.write_text(f'#!/bin/sh\ntouch "{tmp_path}/asked"\n')
    person.chmod(0o755)
    settings = f"[user]\nname=T\nemail=t@example.invalid\n[sequence]\neditor={person}\n[core]\n"
    (private_home / ".gitconfig").write_text(f"{settings}editor={person}\naskPass={person}\n")
    for name in ("EDITOR", "VISUAL", "GIT_EDITOR", "GIT_ASKPASS", "SSH_ASKPASS"):
        monkeypatch.setenv(name, str(person))
    script = """set -e; git init -qb main; echo 0 > f; git add f; git commit -qm 0
        echo 1 > f; git commit -qam 1; git checkout -qb side HEAD~; echo 2 > f; git commit -qam 2
        git rebase -i main || true; echo 3 > f; git add f; git rebase --continue
        ! echo url=https://example.invalid | git credential fill"""

    environment = task_environment(Settings(), {"PATH": os.environ["PATH"]})
    subprocess.run(["bash", "-c", script], cwd=folder, env=environment, check=True, start_new_session=True)

    assert not (tmp_path / "asked").exists()
