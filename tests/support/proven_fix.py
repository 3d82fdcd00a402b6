"""One task that needs every part of an installation: the agent, its sandbox, a copy and the checker."""

from tests.support.repositories import git, new_repository


def run_proven_fix(app, folder, secret):
    """`secret` is a place in the user's home, which only a sandbox keeps the agent from reading."""
    secret.write_text("made up", encoding="utf-8")
    new_repository(folder, {"answer.txt": "41\n"})
    script = f"@bash test ! -e '{secret}' && echo 42 > answer.txt"
    task = app.run(script, "@say Mended.", cwd=folder, check=["grep -x 42 answer.txt"])
    assert task["evidence"]["level"] == "proven"
    assert git(folder, "show", f"{task['delivery']['branch']}:answer.txt") == "42"
    assert (folder / "answer.txt").read_text(encoding="utf-8") == "41\n"
