import pytest

from tests.support.branch_bench import BranchBench
from tests.support.branch_fixtures import project as project
from tests.support.repositories import git


@pytest.fixture
def remote(project, tmp_path):
    git(tmp_path, "init", "-q", "--bare", "remote.git")
    git(project.root, "remote", "add", "origin", tmp_path / "remote.git")
    git(project.root, "push", "-qu", "origin", "main")
    return tmp_path / "remote.git"


@pytest.fixture
def bench(project, home, config):
    """Without the sandbox, which doubles the time and is not the subject here. The real nights have it."""
    config.set("sandbox.enabled", False)
    config.set("queue.quiet_s", 300)
    made = BranchBench(home, project.root)
    yield made
    made.service.close()
