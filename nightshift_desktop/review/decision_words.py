"""The joint check's findings and the user's decisions, in the words of both the window and the terminal."""

from collections.abc import Sequence

from nightshift_desktop.api_types import DecisionView, PullRequestView, TogetherView, TryView
from nightshift_desktop.text.document import Block, Tone
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import headline

_LINES_LISTED = 50


def together_in_words(joint: TogetherView) -> tuple[str, Tone]:
    """The state of a joint check: how many branches can land, and how many cannot."""
    if joint["checking"]:
        return tr("Running the joint check…"), ""
    if joint["verdict"] is None:
        return tr("The joint check has not run yet. Run it with `nightshift together`."), ""
    if joint["problem"]:
        return headline(joint["problem"], 400), "warn"
    count = len(joint["tasks"])
    if joint["hasChecks"]:
        passing = (tr("1 merges cleanly and passes."), tr("{count} merge cleanly and pass together."))
    else:
        passing = (
            tr("1 merges cleanly, but no check ran on it."),
            tr("{count} merge cleanly, but no check ran on them together."),
        )
    counted = [
        (count, *passing),
        (len(joint["conflicts"]), tr("1 has a conflict."), tr("{count} have conflicts.")),
        (len(joint["broken"]), tr("1 fails a check once merged."), tr("{count} fail a check once merged.")),
        (
            len(joint["heldBack"]),
            tr("1 builds on work that cannot be merged."),
            tr("{count} build on work that cannot be merged."),
        ),
    ]
    sentences = [one if n == 1 else several.format(count=n) for n, one, several in counted if n]
    is_all_well = joint["hasChecks"] and count == len(joint["titles"])
    return " ".join(sentences), "good" if is_all_well else "warn"


def landable(joint: TogetherView) -> list[str]:
    """The tasks that the joint check clears for `accept --all`."""
    return joint["tasks"] if joint["verdict"] else []


def troubles_in_words(joint: TogetherView) -> dict[str, str]:
    """For each task that conflicts or fails a check, a sentence that says so."""
    titles = joint["titles"]
    said = {}
    for conflict in joint["conflicts"]:
        others = ", ".join(f'"{titles[other]}"' for other in conflict["with"]) or joint["base"]
        files = headline(", ".join(conflict["files"]), 300)
        sentence = tr('"{title}" conflicts with {others} in {files}.')
        said[conflict["task"]] = sentence.format(title=titles[conflict["task"]], others=others, files=files)
    for breakage in joint["broken"]:
        sentence = tr('"{title}" merges, but then `{check}` fails.')
        check = headline(breakage["check"])
        said[breakage["task"]] = sentence.format(title=titles[breakage["task"]], check=check)
    for task_id in said.keys() & joint["needsEdits"]:
        said[task_id] += " " + tr("It was made with your uncommitted edits. Commit those that it needs.")
    return said


def held_back_in_words(joint: TogetherView) -> dict[str, str]:
    """For each task that is held back by a task that it builds on, a sentence that names that parent."""
    titles = joint["titles"]
    return {
        one["task"]: needs_its_parent(titles[one["task"]], one["parentTitle"]) for one in joint["heldBack"]
    }


def needs_its_parent(title: str, parent_title: str) -> str:
    sentence = tr('"{title}" builds on "{parent}", and cannot be merged without it.')
    return sentence.format(title=title, parent=parent_title)


def came_out_with_it(dry_run: bool) -> str:
    """Why `undo` takes out a task that was not named."""
    if dry_run:
        return tr(
            "It was updated on top of that work. Its earlier version is merged instead, if it has no "
            "conflict."
        )
    return tr("It was updated on top of that work, and its earlier version cannot be merged.")


def outcome_in_words(decision: DecisionView, dry_run: bool = False) -> str:
    """What came of a decision or, for a dry run, would."""
    if not decision["ok"]:
        return tr("Not done")
    if decision["review"] == "accepted" and decision["commit"]:
        landed = tr("Would be merged into {base}") if dry_run else tr("Merged into {base}")
        return landed.format(base=decision["base"])
    if decision["review"] == "accepted":
        return tr("Would be accepted") if dry_run else tr("Accepted")
    if decision["review"] == "discarded":
        return tr("Would be discarded") if dry_run else tr("Discarded")
    if decision["files"]:
        undone = tr("Would be undone on {base}") if dry_run else tr("Undone on {base}")
        return undone.format(base=decision["base"])
    if dry_run:
        return tr("Would be back in review")
    return tr("Back in review") if decision["reason"] else tr("Restored")


def files_in_words(decision: DecisionView) -> str:
    """The files that a decision lands or takes out. Empty if there are none."""
    if not decision["files"]:
        return ""
    words = tr("Files: {files}") if decision["review"] == "accepted" else tr("Changes undone: {files}")
    return words.format(files=", ".join(_first_of(decision["files"])))


def undo_commands(decisions: Sequence[DecisionView]) -> list[str]:
    """The commands that take these decisions back: one for all that landed, and one for each other."""
    undoable = [one for one in decisions if one["undo"]]
    landed = [one["id"] for one in undoable if one["review"] == "accepted"]
    others = [one["undo"] or "" for one in undoable if one["review"] != "accepted"]
    return [" ".join(["nightshift undo", *landed]), *others] if landed else others


def publication_blocks(request: PullRequestView) -> list[Block]:
    """All that a pull request makes public."""
    heading = tr("This pushes {branch} to {address}, for a draft pull request into {base}.")
    blocks = [Block("line", heading.format(**request))]
    for title, lines in ((tr("Commits"), request["commits"]), (tr("Files"), request["files"])):
        blocks.append(Block("heading", f"{title} ({len(lines)})"))
        blocks += [Block("line", line) for line in _first_of(lines)]
    return [*blocks, Block("heading", request["title"]), Block("code", request["body"])]


def published_in_words(request: PullRequestView) -> str:
    if request["opened"]:
        return tr("The pull request is at {url}").format(url=request["url"])
    if request["url"]:
        return tr("Pushed. Open the pull request at {url}").format(url=request["url"])
    return tr("{branch} is pushed.").format(branch=request["branch"])


def _first_of(lines: Sequence[str]) -> list[str]:
    more = len(lines) - _LINES_LISTED
    rest = [tr("…and {count} more").format(count=more)] if more > 0 else []
    return [headline(line, 200) for line in lines[:_LINES_LISTED]] + rest


def trying_in_words(view: TryView) -> str:
    """What the user should know before they run anything in a copy, or commit there."""
    rights = tr("What you run in this copy runs outside the sandbox, with your full permissions.")
    if view["branch"]:
        commits = tr("Commits made here are added to {branch}, and the checks run again.")
    else:
        commits = tr("Commits made here are not added to any branch. To correct a task, try it on its own.")
    return rights + " " + commits.format(branch=view["branch"])


def kept_files_in_words(paths: Sequence[str], most: int = 8) -> str:
    """Names the ignored files that a task made."""
    names = [headline(path, 200) for path in paths[:most]]
    if len(paths) > most:
        names.append(tr("…and {count} more").format(count=len(paths) - most))
    return tr("Ignored by git, so kept outside its branch: {files}").format(files=", ".join(names))


def kept_files_lines(task_id: str, paths: Sequence[str]) -> list[str]:
    """For the terminal: the files, and the command that deals with them. Empty if there are none."""
    advice = tr("`nightshift kept {id} --add` commits them, and `--save FOLDER` copies them.")
    return [kept_files_in_words(paths), advice.format(id=task_id)] if paths else []
