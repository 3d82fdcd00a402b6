"""Publishing a task's branch as a draft pull request."""

import re

from nightshift_desktop.api_types import Brief, CheckView, PullRequestView
from nightshift_desktop.git.commits import changed_paths
from nightshift_desktop.review import pushing as publishing
from nightshift_desktop.snapshots.results import shown
from nightshift_desktop.store.tables import Task
from nightshift_desktop.tasks.branch import branch_of
from nightshift_desktop.text.plain import headline, printable
from nightshift_desktop.workspaces.branch.records import BranchRecords, work_to_land

# GitHub takes 65,536 characters in all.
MAX_ANSWER_CHARACTERS = 30_000

_RESULTS = {
    ("failed", "passed"): "was failing, now passes",
    ("failed", "failed"): "fails, and was already failing",
}


def pull_request(records: BranchRecords, task: Task, brief: Brief, confirmed: bool) -> PullRequestView:
    """Unless it is confirmed, this only says what would be published. Blocks."""
    branch = branch_of(task)
    repository = records.repository(task)
    work = work_to_land(task, repository)
    publication = publishing.prepare(repository, branch.name or "", branch.base, work.tip)
    view: PullRequestView = {
        "id": task.id,
        "remote": publication.remote,
        "address": publication.address,
        "branch": publication.branch,
        "base": publication.base,
        "title": work.title,
        "body": _body(task, brief),
        "commits": [headline(commit.subject, 200) for commit in publication.commits],
        "files": [shown(path) for path in changed_paths(repository.git, work.start, work.tip)],
        "pushed": False,
        "opened": False,
        "url": None,
        "problem": None,
    }
    if not confirmed:
        return view
    publishing.push(repository, publication)
    request = publishing.open_pull_request(repository, publication, view["title"], view["body"])
    return {
        **view,
        "pushed": True,
        "opened": request.opened,
        "url": request.url,
        "problem": request.problem or None,
    }


def _body(task: Task, brief: Brief) -> str:
    """In English, as commits are. A command's output may hold secrets, so only an agent's answer is in it."""
    answer = "" if task.agent == "shell" else printable(task.answer[:MAX_ANSWER_CHARACTERS]).strip()
    checks = [f"- {_as_code(check['run'])}: {_result(check)}" for check in brief["acceptance"]]
    return f"{answer}\n\n## Checks\n\n{chr(10).join(checks) or 'Nothing was verified.'}".strip()


def _result(check: CheckView) -> str:
    plain = "not verified" if check["result"] == "unverified" else check["result"]
    return _RESULTS.get((check.get("before") or "", check["result"]), plain)


def _as_code(text: str) -> str:
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence} {headline(text, 300)} {fence}" if "`" in text else f"`{headline(text, 300)}`"
