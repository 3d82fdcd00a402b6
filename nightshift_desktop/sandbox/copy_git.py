"""The sandbox for Nightshift's own git commands in a copy, whose settings an agent may have changed."""

from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path

from nightshift_desktop.sandbox.enforcement import Enforcement, find_enforcement
from nightshift_desktop.sandbox.policy import Kind, paths
from nightshift_desktop.sandbox.repositories import GitFolders, git_user_access
from nightshift_desktop.sandbox.sandbox import Sandbox, private_places
from nightshift_desktop.sandbox.toolchains import toolchain_access


def git_sandbox(root: Path, source: GitFolders, environment: Mapping[str, str]) -> Sandbox | None:
    """Returns the sandbox for git in a copy.

    It can write the copy and read what that borrows. None if this computer has no sandbox. Blocks.
    """
    enforcement = find_enforcement()
    if enforcement.kind is None:
        return None
    return _sandbox(enforcement, root, source, tuple(environment.items()))


# A task runs dozens of git commands in its copy.
@lru_cache(maxsize=8)
def _sandbox(
    enforcement: Enforcement, root: Path, source: GitFolders, variables: tuple[tuple[str, str], ...]
) -> Sandbox:
    environment = dict(variables)
    access = private_places(environment) | paths(Kind.WRITE, [root])
    sandbox = Sandbox(enforcement, access, scratch_in_memory=True, has_network=False)
    around = sandbox.policy()
    tools = toolchain_access(environment, around) | source.filter_programs(environment, around)
    return sandbox.allowing(tools | source.objects() | git_user_access(environment))
