"""The policy as data, and what the systems that cannot be run here make of it."""

import sys
from pathlib import Path

import pytest

from nightshift_desktop.sandbox import bubblewrap, enforcement, seatbelt
from nightshift_desktop.sandbox.agents import note_for_agent
from nightshift_desktop.sandbox.enforcement import SEATBELT, Enforcement, NoSandbox, Protection
from nightshift_desktop.sandbox.policy import Access, Kind, Rule, covers_host, file_with, make_policy, paths
from nightshift_desktop.sandbox.sandbox import Sandbox
from nightshift_desktop.settings.sandbox import SandboxSettings

needs_links = pytest.mark.skipif(sys.platform == "win32", reason="It needs links, and Unix's paths")

ON_A_MAC = Enforcement(SEATBELT, (Protection.LOOPBACK,))


def test_the_deepest_rule_decides():
    policy = make_policy(
        paths(Kind.READ, ["/home/me/project/.venv", "/home/me/.nvm", "/usr"])
        | paths(Kind.PROTECTED, ["/home/me/project/.git/hooks", "/home/me/hooks"])
        | paths(Kind.WRITE, ["/home/me/project"])
        | paths(Kind.HIDDEN, ["/home"])
    )
    assert policy.lets_write(Path("/home/me/project/.venv/bin"))
    assert not policy.lets_write(Path("/home/me/project/.git/hooks/pre-commit"))
    assert not policy.lets_write(Path("/usr/lib"))
    hidden = [
        name for name in (".nvm/node", ".ssh", "hooks", "project2") if policy.hides(Path("/home/me", name))
    ]
    assert hidden == [".ssh", "hooks", "project2"]


@pytest.mark.parametrize(
    ("host", "is_covered"),
    [("a.test", True), ("x.a.test", False), ("x.y.b.test", True), ("b.test", False), ("xb.test", False)],
)
def test_only_a_star_covers_subdomains(host, is_covered):
    assert covers_host(["a.test", "*.b.test"], host) is is_covered


@needs_links
def test_the_seatbelt_profile_and_home(private_home, tmp_path):
    project = private_home / 'my "project"'
    for folder in (project / ".git/hooks", private_home / ".nvm"):
        folder.mkdir(parents=True)
    (private_home / ".npmrc").write_text("_auth=made-up")
    access = (
        paths(Kind.SCRATCH, [private_home])
        | paths(Kind.WRITE, [project])
        | paths(Kind.PROTECTED, [project / ".git/hooks"])
        | paths(Kind.READ, [private_home / ".nvm"])
        | file_with(private_home / ".npmrc", b"registry=x")
        | Access((Rule(private_home / ".npm", Kind.CACHE, tmp_path / "cache"),))
    )

    with Sandbox(ON_A_MAC, access).confine(project, {"HOME": str(private_home)}) as confined:
        home = Path(confined.environment["HOME"])
        assert (home / ".npmrc").read_text() == "registry=x"
        assert (home / ".nvm").resolve() == private_home / ".nvm"
        assert (home / ".npm").resolve() == tmp_path / "cache"

    program, _, profile = confined.prefix
    quoted = str(project).replace('"', '\\"')
    in_order = [
        "(deny default)",
        "com.apple.trustd.agent",
        '(allow network-outbound (remote ip "localhost:*"))',
        f'(deny file-read* file-write* (subpath "{private_home}"))',
        f'(allow file-read* (subpath "{private_home}/.nvm"))',
        f'(allow file-read* file-write* network-bind network-outbound (subpath "{quoted}"))',
        f'(deny file-write* (subpath "{quoted}/.git/hooks"))',
    ]
    places = [profile.index(line) for line in in_order]
    assert places == sorted(places)
    assert profile.count("remote ip") == 1
    assert profile.count("(") == profile.count(")")
    assert program == seatbelt.PROGRAM
    assert confined.environment["https_proxy"].startswith("http://127.0.0.1:")
    assert (private_home / ".npmrc").read_text() == "_auth=made-up"
    assert not home.exists()


def test_an_agreement_covers_only_what_was_missing_then():
    agreed = SandboxSettings(agreed=("loopback",))
    ON_A_MAC.require_agreement(agreed)
    with pytest.raises(NoSandbox, match="read all your files"):
        Enforcement().require_agreement(agreed)


def test_windows_lacks_everything(monkeypatch):
    monkeypatch.setattr(enforcement, "child_environment", lambda: {"PATH": "on Windows"})
    monkeypatch.setattr(sys, "platform", "win32")
    found = enforcement.find_enforcement()
    assert (found.kind, found.missing) == (None, tuple(Protection))
    assert "bubblewrap" not in found.problem


@pytest.mark.skipif(sys.platform != "linux", reason="about bubblewrap")
def test_ubuntu_is_given_the_apparmor_profile(tmp_path, monkeypatch):
    (tmp_path / "switch").write_text("1\n")
    monkeypatch.setattr(bubblewrap, "_APPARMOR_SWITCH", tmp_path / "switch")
    (tmp_path / "bwrap").write_text("#!/bin/sh\nexit 1\n")
    (tmp_path / "bwrap").chmod(0o755)
    monkeypatch.setattr(enforcement, "child_environment", lambda: {"PATH": str(tmp_path)})
    problem = enforcement.find_enforcement().problem
    assert f"profile bwrap {tmp_path}/bwrap flags=(unconfined) {{ userns, }}" in problem
    assert "sudo apparmor_parser -r" in problem


def test_the_agent_is_told_what_it_can_reach():
    note = note_for_agent(Sandbox(ON_A_MAC, Access(hosts=("docs.test",), ports=(5432,))))
    assert "docs.test" in note
    assert "5432" in note
    assert note_for_agent(Sandbox(Enforcement(), Access())) == ""
