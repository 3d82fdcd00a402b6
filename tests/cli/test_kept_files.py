"""`kept`, and where the terminal names the ignored files that a task made."""

import pytest

from tests.support.app import cli, cli_json
from tests.support.repositories import git, new_repository


@pytest.mark.slow
def test_kept_files_are_named_saved_and_added(app, folder, tmp_path):
    new_repository(folder, {".gitignore": "*.csv\n"})
    task_id = cli("add", "echo a> labels.csv", "--agent=shell", "--branch", cwd=folder).stdout.split()[0]
    app.until(task_id, "done")
    for command in (["morning"], ["show", task_id], ["diff", task_id], ["brief", task_id]):
        said = cli(*command, cwd=folder).stdout
        assert "kept outside its branch: labels.csv" in said
        assert "changed nothing" not in said
    assert cli("kept", task_id).stdout.split() == ["labels.csv"]
    assert "were not merged" in cli_json("accept", task_id, "--dry-run")[0]["warning"]

    cli("kept", task_id, "--save", ".", cwd=tmp_path)
    assert (tmp_path / "labels.csv").read_text().strip() == "a"
    task = cli_json("kept", task_id, "--add")
    assert git(folder, "show", f"{task['delivery']['branch']}:labels.csv") == "a"
