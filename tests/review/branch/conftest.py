import pytest

from tests.support.branch_fixtures import bench as bench
from tests.support.branch_fixtures import project as project
from tests.support.repositories import git


@pytest.fixture
def remote(project, tmp_path):
    git(tmp_path, "init", "-q", "--bare", "remote.git")
    git(project.root, "remote", "add", "origin", tmp_path / "remote.git")
    git(project.root, "push", "-qu", "origin", "main")
    return tmp_path / "remote.git"
