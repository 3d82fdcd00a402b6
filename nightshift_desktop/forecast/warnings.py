"""The warnings in tonight's forecast, each with its remedy."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from nightshift_desktop.agents.catalog import Agents
from nightshift_desktop.agents.task_environment import task_environment
from nightshift_desktop.api_types import RehearsalView, TonightFinding
from nightshift_desktop.checker.missing_programs import missing_programs
from nightshift_desktop.contract.misplaced_checks import misplaced_checks
from nightshift_desktop.contract.terms import Contract
from nightshift_desktop.copies.private_copy import own_python_environment
from nightshift_desktop.copies.relocation import SCRIPTS
from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.forecast.selection import Night
from nightshift_desktop.forecast.words import rehearsal_in_words, went_wrong
from nightshift_desktop.git.remotes import lag_warning
from nightshift_desktop.git.repository import Repository
from nightshift_desktop.providers.account import Account, KeyRefused
from nightshift_desktop.providers.key_store import NoKey
from nightshift_desktop.queue.budgets import missing_price
from nightshift_desktop.sandbox.enforcement import required_for
from nightshift_desktop.settings.model import Settings
from nightshift_desktop.store.tables import Task
from nightshift_desktop.system.awake import on_mains_power
from nightshift_desktop.system.macos.lid import closing_the_lid_sleeps
from nightshift_desktop.tasks.branch import branch_of, title_of
from nightshift_desktop.tasks.eligibility import QueueState
from nightshift_desktop.tasks.provider_words import outage_in_brief
from nightshift_desktop.tasks.waits import WaitsFor
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import headline, money


def error(check: str, cause: str, remedy: str, task_ids: Iterable[str] = ()) -> TonightFinding:
    """A finding that stops tasks from running until it is mended."""
    detail = f"{cause} {remedy}".strip()
    return {"check": check, "result": "error", "detail": detail, "remedy": remedy, "taskIds": list(task_ids)}


def warning(check: str, cause: str, remedy: str, task_ids: Iterable[str] = ()) -> TonightFinding:
    """A finding in spite of which the night may go well."""
    return {**error(check, cause, remedy, task_ids), "result": "attention"}


def of_the_queue(night: Night, queue_state: QueueState, settings: Settings) -> Iterator[TonightFinding]:
    if night.tasks and not queue_state.app_running:
        remedy = tr("Start `nightshift` or `nightshift serve`.")
        yield error("app", tr("Nightshift is not running."), remedy)
    if night.tasks and queue_state.queue_paused_at is not None:
        yield error("queue", tr("The queue is paused."), tr("Resume it."))
    for name, downtime in queue_state.downtimes.items():
        if waiting := [task for task in night.tasks if task.provider == name]:
            remedy = tr("Its tasks continue when it is back. Look at your network and your account.")
            yield warning("outage", outage_in_brief(downtime.outage.view(name)), remedy, _ids(waiting))
    if night.never_cheap:
        cause = (
            tr("The hours in queue.hours are never off-peak.")
            if settings.queue.hours
            else tr("The tariff has no off-peak hours.")
        )
        remedy = tr("Change queue.hours or the tariff, or run the tasks now.")
        yield error("hours", cause, remedy, _ids(night.never_cheap))


def of_rehearsals(rehearsals: Sequence[RehearsalView]) -> Iterator[TonightFinding]:
    for rehearsal in filter(went_wrong, rehearsals):
        if rehearsal["denied"]:
            remedy = tr("Allow what it needs with `nightshift allow`.")
        elif rehearsal["result"] == "failed":
            remedy = tr("Unless the task is meant to fix that, correct the check or the setup command.")
        else:
            remedy = tr("Correct the check or the setup command, or the work will not be tested.")
        yield warning("rehearsal", rehearsal_in_words(rehearsal), remedy, rehearsal["taskIds"])


def of_unchecked(tasks: Sequence[Task]) -> Iterator[TonightFinding]:
    if unchecked := [task for task in tasks if _has_no_check(task)]:
        cause = tr("Tasks with no check, whose work will not be tested: {count}.").format(
            count=len(unchecked)
        )
        remedy = tr("Edit them to add one, such as the project's tests.")
        yield warning("checks", cause, remedy, _ids(unchecked))


def of_budgets(tasks: Sequence[Task], settings: Settings) -> Iterator[TonightFinding]:
    """Finds tasks whose budget cannot count their model. Blocks."""
    affected: dict[tuple[str, str], list[Task]] = defaultdict(list)
    for task in tasks:
        if task.max_cost and (problem := missing_price(task, settings)):
            affected[problem].append(task)
    for (cause, remedy), alike in affected.items():
        yield warning("budget", cause, remedy, _ids(alike))


def of_misplaced_checks(tasks: Sequence[Task]) -> Iterator[TonightFinding]:
    affected: dict[tuple[str, str], list[Task]] = defaultdict(list)
    for task in tasks:
        if task.contract.get("checks"):
            for words in misplaced_checks(Contract.model_validate(task.contract)):
                affected[words].append(task)
    for (cause, remedy), alike in affected.items():
        for_queued = tr("Then add these tasks again, or edit them to add the check.")
        yield warning("contract", cause, f"{remedy} {for_queued}", _ids(alike))


def of_stuck_tasks(night: Night, blockers: dict[str, Task]) -> Iterator[TonightFinding]:
    """Warns of tasks that cannot start. `blockers` has the tasks that they wait for, by id."""
    behind: dict[tuple[WaitsFor, str], list[str]] = defaultdict(list)
    for task_id, wait in night.stuck.items():
        behind[wait.cause, wait.other].append(task_id)
    for (reason, other), task_ids in behind.items():
        title = title_of(blockers[other].prompt) if other in blockers else other
        if reason is WaitsFor.PROVIDER:
            cause = tr("The provider refused “{title}”, so its other tasks are waiting.").format(title=title)
            yield error("key", cause, tr("Set a new key or top up the account, then retry it."), task_ids)
        else:
            cause = tr("Tasks that wait for “{title}”, which needs you: {count}.")
            remedy = tr("Deal with that task first.")
            yield error("waiting", cause.format(title=title, count=len(task_ids)), remedy, task_ids)


def of_setups(night: Night) -> Iterator[TonightFinding]:
    """Finds set-ups that blocked one task, and so will block the others in its folder."""
    told = set()
    for task in night.not_started:
        setup = _setup_of(task)
        if setup and headline(setup) in task.detail and (setup, task.folder) not in told:
            told.add((setup, task.folder))
            tasks = [*night.not_started, *night.tasks]
            alike = [one for one in tasks if (_setup_of(one), one.folder) == (setup, task.folder)]
            cause = tr("The setup command `{command}` failed for “{title}”.")
            cause = cause.format(command=headline(setup), title=title_of(task.prompt))
            yield error(
                "setup", cause, tr("Its output is in that task. Fix the command, then retry."), _ids(alike)
            )


def of_the_computer(settings: Settings, cannot_stay_awake: bool) -> Iterator[TonightFinding]:
    """Finds what could put the computer to sleep. Blocks."""
    if not on_mains_power():
        yield warning("battery", tr("This computer is on battery."), tr("Plug it in."))
    if closing_the_lid_sleeps():
        yield warning("lid", tr("This Mac sleeps if its lid is closed."), tr("Leave the lid open."))
    if cannot_stay_awake and settings.desktop.keep_awake != "never":
        remedy = tr("Turn off automatic sleep in its power settings.")
        yield warning("sleep", tr("Nightshift cannot keep this computer awake."), remedy)


def of_programs(tasks: Sequence[Task], agents: Agents, settings: Settings) -> Iterator[TonightFinding]:
    """Finds the agents, folders and checks' programs that are missing. Blocks."""
    for name in dict.fromkeys(task.agent for task in tasks):
        try:
            agent = agents.named(name)
            agent.command()
            if agent.converses:
                required_for(settings, name)
        except NightshiftError as problem:
            yield error(
                "agent", problem.cause, problem.remedy, _ids(one for one in tasks if one.agent == name)
            )
    for folder in dict.fromkeys(task.folder for task in tasks):
        if not Path(folder).is_dir():
            cause = tr("The folder {path} does not exist.").format(path=folder)
            there = _ids(task for task in tasks if task.folder == folder)
            yield error("folder", cause, tr("Recreate it, or cancel its tasks."), there)
    for program, task_ids in _missing_programs(tasks, settings).items():
        cause = tr("A check needs {program}, which is not installed.").format(program=program)
        yield error("tool", cause, tr("Install it, or change the check."), task_ids)


def of_bases(tasks: Sequence[Task]) -> Iterator[TonightFinding]:
    """Finds the bases that are behind their remotes. Blocks."""
    on_base: dict[tuple[str, str, str | None], list[Task]] = defaultdict(list)
    for task in tasks:
        if task.branch is not None and task.started_at is None:
            on_base[task.branch.repository, task.branch.base, task.branch.remote_base].append(task)
    for (root, base, remote), alike in on_base.items():
        # A folder that has gone is another finding.
        with suppress(NightshiftError):
            if lag := lag_warning(Repository.at(Path(root)), base, remote):
                yield warning("base", *lag, _ids(alike))


def of_provider(
    name: str, account: Account | NightshiftError, tasks: Sequence[Task]
) -> Iterator[TonightFinding]:
    """Finds trouble with a provider's key, balance or models. `tasks` are those sure to call it."""
    if not tasks:
        return
    if isinstance(account, NoKey | KeyRefused):
        yield error("key", account.cause, account.remedy, _ids(tasks))
    elif isinstance(account, NightshiftError):
        yield warning("provider", account.cause, account.remedy, _ids(tasks))
    elif not account.can_pay and not account.balances:
        cause = tr("{provider} says that no balance or quota is left.").format(provider=name)
        yield error("balance", cause, tr("Top it up."), _ids(tasks))
    elif account.models:
        for model in dict.fromkeys(task.model for task in tasks):
            if not _is_listed(model, account.models):
                cause = tr("{provider} does not list the model {model}.").format(provider=name, model=model)
                remedy = tr("Make sure that the name is right. The provider lists {models}.")
                listed = headline(", ".join(account.models[:20]), 120)
                asking = _ids(task for task in tasks if task.model == model)
                yield warning("model", cause, remedy.format(models=listed), asking)


def of_balance(
    balance: float, needed: float, currency: str, tasks: Sequence[Task]
) -> Iterator[TonightFinding]:
    if balance <= 0:
        cause = tr("The balance is {balance}.").format(balance=money(balance, currency))
        yield error("balance", cause, tr("Top it up."), _ids(tasks))
    elif balance < needed:
        cause = tr("The balance is {balance}, and the night may cost {cost}.")
        cause = cause.format(balance=money(balance, currency), cost=money(needed, currency))
        yield warning("balance", cause, tr("Top it up."), _ids(tasks))


def _missing_programs(tasks: Sequence[Task], settings: Settings) -> dict[str, list[str]]:
    needing: dict[str, list[str]] = defaultdict(list)
    answers: dict[object, list[str]] = {}
    for task in tasks:
        checks = tuple(check["run"] for check in task.contract.get("acceptance", ()))
        question = (checks, task.folder, task.environment.get("PATH"), task.branch is None)
        # A set-up command may well install what the checks need.
        if not checks or _setup_of(task):
            continue
        if question not in answers:
            environment = task_environment(settings, task.environment)
            environment["PATH"] = os.pathsep.join([*_own_scripts(task), environment["PATH"]])
            answers[question] = missing_programs(checks, Path(task.folder), environment)
        for program in answers[question]:
            needing[program].append(task.id)
    return needing


def _own_scripts(task: Task) -> list[str]:
    """Finds the scripts of the project's own Python environment, which a private copy can use."""
    if task.branch is None:
        return []
    branch = branch_of(task)
    own = own_python_environment(Path(branch.checkout), branch.subfolder)
    return [str(own / SCRIPTS)] if own else []


def _setup_of(task: Task) -> str:
    return str(task.contract.get("delivery", {}).get("setup", "")) if task.branch else ""


def _is_listed(model: str, listed: Sequence[str]) -> bool:
    """Whether the provider lists the model.

    Ollama lists "qwen3" as "qwen3:latest", and Gemini puts "models/" before each name.
    """
    spellings = {one.lower().removeprefix("models/").removesuffix(":latest") for one in listed}
    return model.lower().removeprefix("models/").removesuffix(":latest") in spellings


def _has_no_check(task: Task) -> bool:
    return not task.contract.get("acceptance")


def _ids(tasks: Iterable[Task]) -> list[str]:
    return [task.id for task in tasks]
