"""What bootstrap.py decides. Installing for real needs the network, and .ci/run begins with it."""

import os
import subprocess
import sys

import pytest

import bootstrap

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="System packages and launchers are Linux's")


@pytest.fixture
def bare_machine(tmp_path, monkeypatch):
    """Returns a function that puts a program on its PATH. Each notes how it was run in `ran`."""
    monkeypatch.setenv("PATH", str(tmp_path))

    def provide(name, then="exit 0"):
        (tmp_path / name).write_text(f'#!/bin/sh\necho {name} "$@" >> "{tmp_path}/ran"\n{then}\n')
        (tmp_path / name).chmod(0o755)

    return provide


def test_an_unknown_command_shows_the_usage():
    result = subprocess.run([sys.executable, bootstrap.__file__, "go"], capture_output=True, text=True)
    assert result.returncode == 2
    assert "bootstrap.py run" in result.stderr


@linux_only
def test_missing_packages_are_installed_by_sudo(bare_machine, tmp_path, monkeypatch):
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    bare_machine("apt-get")
    bare_machine("sudo")

    assert bootstrap.install_system_packages(for_tests=True)
    last = (tmp_path / "ran").read_text().splitlines()[-1].split()
    assert last[0] == "sudo"
    assert {"apt-get", "install", "bubblewrap", "xvfb", "trayer"} <= set(last)


@linux_only
def test_without_root_the_exact_line_is_named(bare_machine, monkeypatch, capsys):
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    bare_machine("apt-get")

    assert not bootstrap.install_system_packages(for_tests=False)
    assert (
        "sudo apt-get install --yes --no-install-recommends bubblewrap xdg-utils\n" in capsys.readouterr().err
    )


@linux_only
def test_without_apt_what_is_missing_is_named(bare_machine, capsys):
    assert not bootstrap.install_system_packages(for_tests=False)
    assert "bwrap, xdg-open" in capsys.readouterr().err


@linux_only
def test_install_adds_a_command_and_a_launcher_entry(private_home, monkeypatch):
    monkeypatch.setattr(bootstrap, "SCRIPTS", bootstrap.Path(sys.executable).parent)

    assert bootstrap.install([]) == bootstrap.install([]) == 0
    assert b"Nightshift" in subprocess.check_output([private_home / ".local/bin/nightshift", "--version"])
    assert (private_home / ".local/share/applications/nightshift.desktop").is_file()
    assert (private_home / ".local/share/icons/hicolor/48x48/apps/nightshift.png").is_file()


@linux_only
def test_only_the_slow_tests_install_their_programs(bare_machine, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(bootstrap, "become", lambda *command: command)
    bare_machine("bash")

    bootstrap.test([])
    assert not (tmp_path / "ran").exists()

    assert bootstrap.test(["--all"])[-1] == "--all"
    assert (tmp_path / "ran").read_text() == "".join(
        f"bash .ci/install-{name}\n" for name in ("agents", "package-managers", "wayland")
    )
