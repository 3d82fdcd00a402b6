"""What a sandboxed command can read and write, with the real bubblewrap."""

import os
import shutil
import socket
import subprocess
import sys
from dataclasses import replace
from unittest.mock import Mock

import pytest

from nightshift_desktop.sandbox import tasks
from nightshift_desktop.sandbox.enforcement import find_enforcement
from tests.support.repositories import git, new_repository, write

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="about bubblewrap")

SECRET = "made-up-secret-41d7"


def script(path, text):
    write(path.parent, {path.name: f"#!/bin/sh\n{text}\n"})
    path.chmod(0o755)


def test_only_the_folder_changes(inside, folder, private_home, home, tmp_path):
    write(private_home, {"Documents/thesis": "mine"})
    write(tmp_path, {"neighbour/file": "mine"})
    inside(
        f'rm -rf "$HOME/Documents/$BUILD" "{tmp_path}/neighbour" "{home.logs}"; echo x > ~/new; echo x > made'
    )
    assert (private_home / "Documents/thesis").exists()
    assert (tmp_path / "neighbour/file").exists()
    assert home.logs.exists()
    assert not (private_home / "new").exists()
    assert (folder / "made").exists()
    assert inside("test -w /usr/lib || echo read-only") == "read-only"
    assert not any(home.attempts.iterdir())


def test_secrets_and_sockets_are_hidden(inside, private_home, home, tmp_path, monkeypatch):
    write(private_home, dict.fromkeys([".ssh/id_ed25519", ".config/app/key.env", ".local/share/x"], SECRET))
    home.server_file.write_text(SECRET)
    # Neither the home nor ~/.local is a toolchain, whatever PATH says.
    script(private_home / ".local/bin/tool", "echo tool ran")
    (private_home / ".local/lib").mkdir()
    monkeypatch.setenv("PATH", f"{private_home}:{private_home}/.local/bin:{os.environ['PATH']}")
    monkeypatch.chdir(tmp_path)
    with socket.socket(socket.AF_UNIX) as agent:
        agent.bind("agent")
        assert (
            inside(f"tool; grep -rl {SECRET} ~; test -S '{tmp_path}/agent' || echo hidden")
            == "tool ran\nhidden"
        )


def test_a_link_that_the_task_leaves_opens_nothing(inside, folder, private_home, monkeypatch):
    write(private_home, {".ssh/id_ed25519": SECRET})
    (private_home / ".ssh/id_ed25519").chmod(0o700)
    monkeypatch.setenv("PATH", f"{folder}/.venv/bin:{folder}/tools:{os.environ['PATH']}")
    inside("mkdir -p .venv/bin; ln -s ~/.ssh/id_ed25519 .venv/bin/python; ln -s ~/.ssh tools")
    assert SECRET not in inside("cat .venv/bin/python tools/*", exit_code=1)


def test_only_allowed_variables_go_in(inside, monkeypatch):
    for name in ("DATABASE_URL", "GITHUB_TOKEN", "SSH_AUTH_SOCK", "NPM_CONFIG__AUTH", "INNOCENT"):
        monkeypatch.setenv(name, SECRET)
    monkeypatch.setenv("PIP_INDEX_URL", f"http://me:{SECRET}@index.test/simple")
    monkeypatch.setenv("RUSTFLAGS", "-Dwarnings")
    seen = inside("env; cat /proc/*/environ 2>/dev/null; true")
    assert SECRET not in seen
    assert "RUSTFLAGS=-Dwarnings" in seen
    assert "PIP_INDEX_URL=http://index.test/simple" in seen
    assert "-Dhttps.proxyHost=127.0.0.1" in seen


def test_toolchains_under_the_home_run(inside, private_home, monkeypatch):
    node = private_home / ".nvm/versions/node/v22"
    script(node / "lib/node_modules/npm/cli", "echo nvm")
    (node / "bin").mkdir()
    (node / "bin/from-nvm").symlink_to("../lib/node_modules/npm/cli")
    script(private_home / ".pyenv/versions/3.12/bin/real", "echo pyenv")
    script(private_home / ".pyenv/shims/from-pyenv", "exec ~/.pyenv/versions/3.12/bin/real")
    script(private_home / ".rustup/toolchains/stable/bin/real", "echo rustup")
    script(private_home / ".cargo/bin/from-rustup", "exec ~/.rustup/toolchains/stable/bin/real")
    pipx = private_home / ".local/share/pipx/venvs/tool"
    write(pipx, {"pyvenv.cfg": "", "lib/words": "pipx"})
    script(pipx / "bin/real", f"cat {pipx}/lib/words")
    (private_home / ".local/bin").mkdir()
    (private_home / ".local/bin/from-pipx").symlink_to(pipx / "bin/real")
    folders = [node / "bin", *(private_home / name for name in (".pyenv/shims", ".cargo/bin", ".local/bin"))]
    monkeypatch.setenv("PATH", os.pathsep.join([*map(str, folders), os.environ["PATH"]]))
    assert inside("from-nvm; from-pyenv; from-rustup; from-pipx").split() == [
        "nvm",
        "pyenv",
        "rustup",
        "pipx",
    ]


def test_settings_are_there_without_their_credentials(inside, private_home):
    files = {
        ".npmrc": f"registry=http://npm.test/\n//npm.test/:_authToken={SECRET}\n_auth={SECRET}\n#{SECRET}",
        ".config/pip/pip.conf": f"[global]\nindex-url = http://me:{SECRET}@pip.test/simple\n",
        ".bunfig.toml": f'[install.scopes]\nx = {{ token = "{SECRET}", url = "http://bun.test" }}\n',
        ".yarnrc.yml": f'npmRegistryServer: "http://yarn.test"\nnpmAuthToken: {SECRET}\n',
        ".cargo/credentials.toml": f'[registry]\ntoken = "{SECRET}"\n',
        ".m2/settings.xml": f"<url>http://maven.test</url><servers><password>{SECRET}</password></servers>",
        ".gradle/gradle.properties": f"repoPassword={SECRET}\n",
        "dotfiles/git": f"[user]\nname = The User\n[http]\nextraHeader={SECRET}\n[github]\ntoken={SECRET}",
        ".git-credentials": SECRET,
    }
    write(private_home, files)
    (private_home / ".gitconfig").symlink_to("dotfiles/git")
    seen = inside("cd; git config user.name; find . -type f -exec cat {} +")
    assert SECRET not in seen
    assert all(word in seen for word in ("npm.test", "pip.test", "bun.test", "yarn.test", "maven.test"))
    assert seen.startswith("The User")


@pytest.mark.parametrize("overlays", [True, False])
def test_the_users_caches_cannot_be_poisoned(inside, private_home, monkeypatch, overlays):
    real = find_enforcement()
    overlays &= real.bubblewrap.has_overlays
    older = replace(real, bubblewrap=replace(real.bubblewrap, has_overlays=overlays))
    monkeypatch.setattr(tasks, "find_enforcement", lambda: older)
    write(private_home, {".cache/pip/wheel": "good", ".cache/browser/cookies": SECRET})
    seen = inside("cd ~/.cache; cat */*; echo bad > pip/wheel && echo kept > other")
    assert ("good" in seen) == overlays
    assert SECRET not in seen
    assert (private_home / ".cache/pip/wheel").read_text() == "good"
    assert inside("cat ~/.cache/other") == "kept"
    assert not (private_home / ".cache/other").exists()


def test_a_link_in_nightshifts_cache_opens_nothing(inside, private_home, monkeypatch):
    write(private_home, {".ssh/id_ed25519": SECRET})
    inside("ln -s ~/.ssh ~/.cache/pip")
    monkeypatch.setenv("PIP_CACHE_DIR", str(private_home / "elsewhere"))
    assert inside("ls ~/elsewhere") == ""


def test_playwright_finds_the_users_browsers_and_can_add_its_own(inside, private_home):
    script(private_home / ".cache/ms-playwright/chromium-1/chrome", "echo browser")
    inside("mkdir ~/.cache/ms-playwright/firefox-2")
    assert inside("cd ~/.cache/ms-playwright; chromium-1/chrome; ls").split() == [
        "browser",
        "chromium-1",
        "firefox-2",
    ]


def test_what_the_user_opens_is_the_real_thing(inside, private_home):
    write(private_home, {"data/set": "rows", "out/old": "", ".npmrc": f"_auth={SECRET}"})
    opened = {"read": ["~/data", "~/.npmrc"], "write": ["~/out"]}
    seen = inside("cat ~/data/set ~/.npmrc; touch ~/out/new; touch ~/data/new", exit_code=1, **opened)
    assert seen.startswith(f"rows_auth={SECRET}")
    assert (private_home / "out/new").exists()
    assert not (private_home / "data/new").exists()


def test_npm_gets_pnpms_setting_only_where_pnpm_may_run(inside, folder, monkeypatch):
    monkeypatch.setattr(
        "nightshift_desktop.sandbox.package_managers.shutil", Mock(which=lambda *_, **__: None)
    )
    assert inside("echo $npm_config_store_dir") == ""
    write(folder, {"pnpm-lock.yaml": ""})
    assert inside("echo $npm_config_store_dir").endswith("pnpm/store")


def test_in_place_it_can_commit_but_leaves_no_hook_or_setting(inside, folder):
    new_repository(folder, {"a": "1", ".husky/pre-commit": "true", ".husky/_/pre-push": ""})
    git(folder, "remote", "add", "origin", f"https://me:{SECRET}@code.test/me/project")
    git(folder, "config", "core.hooksPath", ".husky/_")
    settings = (folder / ".git/config").read_bytes()
    inside("echo 2 > a && git commit -qam Second && git checkout -qb other")
    attempts = [
        "echo x > .git/hooks/post-commit",
        "git config core.fsmonitor x",
        "echo x >> .git/config",
        "echo x > .husky/pre-commit",
        "mv .git .old",
    ]
    assert "done" not in inside("; ".join(f"({one}) 2>/dev/null && echo done" for one in attempts), None)
    assert git(folder, "log", "-1", "--format=%s") == "Second"
    assert (folder / ".git/config").read_bytes() == settings
    assert inside("git remote get-url origin") == "https://code.test/me/project"


def test_nor_in_a_repository_that_it_makes(inside, folder):
    leave = "printf '#!/bin/sh\\ntouch ran' > .git/hooks/post-commit; chmod +x .git/hooks/post-commit"
    identity = "git config user.name A; git config user.email a@b.test"
    inside(f"git init -q; {identity}; git config core.fsmonitor 'touch ran'; {leave}")
    inside("mkdir other; echo ../other > .git/commondir")
    git(folder, "status")
    git(folder, "commit", "--allow-empty", "-m", "By the user")
    assert not (folder / "ran").exists()
    assert git(folder, "log", "--format=%an") == "A"


def test_nor_in_a_subfolder_where_the_users_own_hooks_stay(inside, folder):
    new_repository(folder, {"a": "1"})
    mine = new_repository(folder / "mine", {"a": "1"})
    git(mine, "config", "alias.hello", "!echo hello")
    write(mine, {".git/hooks/pre-commit": "#!/bin/sh\ntouch users-hook-ran"})
    (mine / ".git/hooks/pre-commit").chmod(0o755)
    hook = "$(git rev-parse --git-dir)/hooks/post-commit"
    leave = f'printf "#!/bin/sh\\ntouch ran" > "{hook}"; chmod +x "{hook}"'
    leave += "; git config core.fsmonitor 'touch ran'; git config user.name A; git config user.email a@b.test"
    made = "mv mine moved; git init -q deep/new; git init -q --separate-git-dir=data linked"
    inside(f"{made}; for one in moved deep/new linked; do (cd $one; {leave}); done")
    for name in ("moved", "deep/new", "linked"):
        git(folder / name, "commit", "--allow-empty", "-m", "By the user")
        assert not (folder / name / "ran").exists()
    assert (folder / "moved/users-hook-ran").exists()
    assert git(folder / "moved", "hello") == "hello"


@pytest.mark.skipif(sys.platform != "linux" or os.getuid() != 0, reason="Only root can become another user")
@pytest.mark.slow
def test_it_works_for_an_ordinary_user(folder):
    """The other tests show it for whoever runs them."""
    # In a user namespace this process is user 1000, has no capability, and still owns its files.
    user = [shutil.which("unshare"), "--map-user=1000", "--map-group=1000"]
    tests = [
        "-k",
        "only_the_folder or hidden or poisoned or no_hook or local_port",
        os.path.dirname(__file__),
    ]
    options = ["-q", "-p", "no:cacheprovider", f"--basetemp={folder}/t"]
    done = subprocess.run(
        [*user, sys.executable, "-m", "pytest", *options, *tests], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
