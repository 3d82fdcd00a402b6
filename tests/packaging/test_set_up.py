"""What set-up says: on a system that is too old, while pip works, and when pip fails."""

import platform
import sys
import sysconfig

import pytest

import bootstrap

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="Its stand-in programs are shell scripts")


def pretend(monkeypatch, system, kind, version):
    monkeypatch.setattr(platform, "mac_ver", lambda: (version, ("", "", ""), kind))
    monkeypatch.setattr(platform, "libc_ver", lambda: ("glibc" if version else "", version))
    monkeypatch.setattr(platform, "version", lambda: version)
    monkeypatch.setattr(platform, "machine", lambda: kind)
    monkeypatch.setattr(sysconfig, "get_platform", lambda: kind)
    monkeypatch.setattr(sys, "platform", system)


@pytest.mark.parametrize(
    ("system", "kind", "version", "words"),
    [
        ("darwin", "arm64", "13.7.8", "macOS 14 or newer, and this is 13.7.8"),
        ("linux", "x86_64", "2.31", "glibc 2.34 or newer"),
        ("linux", "x86_64", "2.5", "glibc 2.34 or newer"),
        ("linux", "aarch64", "2.36", "glibc 2.39 or newer"),
        ("linux", "x86_64", "", "Alpine"),
        ("linux", "armv7l", "2.41", "64-bit"),
        ("win32", "win-arm64", "10.0.26100", "the x64 build of Python"),
        ("win32", "win32", "10.0.26100", "the x64 build of Python"),
        ("win32", "win-amd64", "6.3.9600", "Windows 10 version 1809"),
        ("freebsd14", "amd64", "", "Linux, macOS or Windows"),
    ],
)
def test_a_system_that_cannot_run_it_is_told_so_at_once(monkeypatch, capsys, system, kind, version, words):
    with monkeypatch.context() as patch:
        pretend(patch, system, kind, version)
        patch.setattr(bootstrap, "install_system_packages", lambda _: pytest.fail("It went on"))
        assert bootstrap.main("run") == 1
    assert words in capsys.readouterr().err


@pytest.mark.parametrize(
    ("system", "kind", "version"),
    [
        ("darwin", "arm64", "14.0"),
        ("darwin", "x86_64", "10.16"),
        ("linux", "x86_64", "2.34"),
        ("linux", "aarch64", "2.39"),
        ("win32", "win-amd64", "10.0.17763"),
    ],
)
def test_the_oldest_systems_are_let_through(monkeypatch, system, kind, version):
    with monkeypatch.context() as patch:
        pretend(patch, system, kind, version)
        need = bootstrap.unmet_need()
    assert need is None


@pytest.fixture
def program(tmp_path, monkeypatch):
    """Returns a function that makes a program, in a folder that is both the PATH and the environment's."""
    for name in ("VENV", "SCRIPTS"):
        monkeypatch.setattr(bootstrap, name, tmp_path)
    monkeypatch.setattr(bootstrap, "LOG", tmp_path / "setup.log")
    monkeypatch.setenv("PATH", str(tmp_path))

    def make(name, prints="", exit_code=0):
        (tmp_path / name).write_text(f"#!/bin/sh\nprintf '%s' '{prints}'\nexit {exit_code}\n")
        (tmp_path / name).chmod(0o755)

    make("pip")
    return make


@posix_only
def test_pip_s_log_goes_to_a_file_and_only_the_long_waits_are_told(program, capsys):
    log = (
        "Collecting click>=8.2\n"
        "  Downloading aiohttp-3.14.5-cp311-cp311-manylinux_2_28_x86_64.whl (1.8 MB)\n"
        "  Downloading pyside6_essentials-6.12.1-cp310-abi3-manylinux_2_34_x86_64.whl (80.1 MB)\n"
        "Installing collected packages: click, aiohttp, PySide6-Essentials\n"
    )
    program("python", log)
    bootstrap.install_project(for_tests=False)

    assert capsys.readouterr().err.splitlines()[1:] == [
        "bootstrap: Downloading pyside6_essentials (80 MB)",
        "bootstrap: Unpacking 3 packages",
        "bootstrap: Nightshift is set up.",
    ]
    assert bootstrap.LOG.read_text().endswith(log)


@posix_only
@pytest.mark.parametrize(
    ("reason", "blames_the_network"),
    [("OSError: [Errno 28] No space left on device", False), ("WARNING: Retrying (Retry(total=0))", True)],
)
def test_a_failure_shows_pip_s_reason(program, capsys, reason, blames_the_network):
    program("python", "Collecting\n" * 200 + reason, exit_code=1)
    with pytest.raises(SystemExit) as stop:
        bootstrap.install_project(for_tests=False)

    assert ("network" in stop.value.code) is blames_the_network
    shown = capsys.readouterr().err
    assert reason in shown
    assert str(bootstrap.LOG) in shown
    assert shown.count("\n") < 30


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems come with a Chinese font")
@pytest.mark.parametrize(
    ("locale", "config", "fonts", "installs"),
    [
        ("zh_CN.UTF-8", "", "", True),
        ("en_US.UTF-8", 'language = "zh"', "", True),
        ("zh_CN.UTF-8", "language = [", "", True),
        ("zh_CN.UTF-8", "", "wqy-microhei.ttc", False),
        ("zh_CN.UTF-8", 'language = "en"', "", False),
        ("en_US.UTF-8", "", "", False),
    ],
)
def test_a_chinese_font_is_installed_where_one_is_needed(
    program, home, monkeypatch, locale, config, fonts, installs
):
    monkeypatch.setenv("LANG", locale)
    home.create()
    home.config.write_text(config)
    program("fc-list", fonts)

    assert ("fonts-noto-cjk" in bootstrap.missing_from_system(for_tests=False).values()) is installs
