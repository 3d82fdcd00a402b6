"""Every push is refused, unless the contract allows it."""

import pytest

PUSHES = """
    git push
    git commit -am x && git push -u origin HEAD
    git -C . -c a=b --no-pager push --tags
    /usr/bin/git push
    env A=1 sh -c 'git push origin main'
    echo origin | xargs git push
    git $VERB origin main
    git push --dry-run --no-dry-run
    git-push origin
    git send-pack ../outside main
    git subtree push --prefix dist origin pages
    git lfs push origin main
    git svn dcommit
    git submodule foreach --recursive 'git push'
    git rebase -x 'git push' main
    git bisect run git push
    git -c alias.up=push up
    git config alias.up '!git add -A && git push' && git up
    git ship
    git twice
    glab mr create --fill
    gh repo create mine --source . --push
    jj git push
    pwsh -Command 'Git push'
    cmd /c git push
    """


@pytest.fixture(autouse=True)
def aliases(folder):
    (folder / ".git/config").write_text("[alias]\n ship = push origin\n twice = ship\n st = status\n")


@pytest.mark.parametrize("command", [line.strip() for line in PUSHES.strip().splitlines()])
def test_only_its_own_policy_lets_a_push_through(judge, command):
    verdict = judge(command, policy={"one_way_terminal": "proceed"})
    assert (verdict.decision, "publishes commits" in verdict.reason) == ("refuse", True)
    assert judge(command, policy={"push": "proceed"}).decision != "refuse"


@pytest.mark.parametrize(
    "command",
    ["git push -n", "git push --help", "git stash push", "git commit -m push", "git st", "gh pr list"],
)
def test_what_publishes_nothing_goes_on(judge, command):
    assert judge(command).decision == "proceed"


@pytest.mark.parametrize("command", ["git push --force", "git ship :topic"])
def test_allowing_a_push_does_not_allow_destroying_a_remote_branch(judge, command):
    assert judge(command, policy={"push": "proceed"}).decision == "refuse"
