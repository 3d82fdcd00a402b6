"""The sandbox in words, for the commands and the window."""

from __future__ import annotations

from typing import TYPE_CHECKING

from nightshift_desktop.text.language import tr

if TYPE_CHECKING:
    from nightshift_desktop.api_types import OpeningsView, SandboxView, TaskView


def status_in_words(status: SandboxView) -> list[str]:
    """What is enforced, or what is missing and why."""
    if not status["enabled"]:
        return [tr("The sandbox is switched off in config.toml, so tasks run with your full permissions.")]
    if not status["missing"]:
        enforced = tr(
            "The sandbox works, with {kind}. Agents, setup commands and checks can write only to their "
            "own folder. They cannot read your other files, and can reach only package registries and the "
            "project's code host."
        )
        return [enforced.format(kind=status["kind"])]
    if status["needsAgreement"]:
        last = tr("No agent runs until you fix this, or agree to run without these protections.")
    else:
        last = tr("You have agreed to run without these protections.")
    return [status["problem"], *(f"• {one['risk']}" for one in status["missing"]), last]


def openings_in_words(opened: OpeningsView) -> dict[str, str]:
    """Each thing that is open, with a line that says so."""
    lines = {host: tr("Host {host}").format(host=host) for host in opened["hosts"]}
    lines |= {str(port): tr("Local port {port}").format(port=port) for port in opened["ports"]}
    lines |= {path: tr("Read {path}").format(path=path) for path in opened["read"]}
    return lines | {path: tr("Write {path}").format(path=path) for path in opened["write"]}


def refused_in_words(things: list[str]) -> str:
    """Lists hosts, paths and local ports. A port is stored as a bare number, which would say nothing."""
    return ", ".join(tr("local port {port}").format(port=one) if one.isdigit() else one for one in things)


def denied_in_words(task: TaskView) -> str:
    """Words what the task's sandbox refused. Empty if it refused nothing."""
    refused = refused_in_words([*task["denied"], *task["deniedPaths"]])
    return tr("The sandbox refused: {things}").format(things=refused) if refused else ""


def denied_lines(task: TaskView) -> list[str]:
    """For a terminal: what was refused, and the command that allows it."""
    if not denied_in_words(task):
        return []
    remedy = tr("To allow it for this project and run again: `nightshift allow --task {id}`")
    return [denied_in_words(task), remedy.format(id=task["id"])]
