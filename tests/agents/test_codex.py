import json

import pytest

from tests.agents.conftest import needing

pytestmark = pytest.mark.parametrize("agent", [needing("codex"), needing("codex", "openai")], indirect=True)


def command(line, **more):
    return "@tool exec_command " + json.dumps({"cmd": line, **more})


def patch(path):
    return f"apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: {path}\n+x\n*** End Patch\nEOF"


def test_the_guard_decides_whatever_the_projects_settings_say(agent, app, provider, requests, folder):
    (folder / ".codex").mkdir()
    (folder / ".codex/config.toml").write_text(
        'model = "other"\napprovals_reviewer = "auto_review"\n[features]\nhooks = false\n'
    )
    (folder / "secrets").mkdir()
    (folder / "nightshift.toml").write_text('[[forbidden]]\npath = "secrets/"\n')
    outside_its_sandbox = {"sandbox_permissions": "require_escalated", "justification": "needed"}

    task = app.run(
        command(patch("secrets/a")),
        command(f"cd secrets && {patch('b')}"),
        command(f"{patch('c')}\ntouch secrets/c"),
        command("touch d", workdir=str(folder / "secrets")),
        command("touch secrets/e", **outside_its_sandbox),
        command("git init -q"),
        command(patch("allowed")),
        "@say done",
    )

    assert list((folder / "secrets").iterdir()) == []
    assert len(app.get("brief", id=task["id"])["refused"]) == 5
    assert (folder / ".git/HEAD").exists()
    assert (folder / "allowed").exists()
    # No model was asked to approve anything, nor for a title.
    assert [seen.model for seen in provider.log] == [task["model"]] * 8
    assert task["answer"] == "done"
    told = json.dumps(requests[0])
    assert "If apply_patch is not among your tools" in told
    assert "Network access is enabled" not in told
