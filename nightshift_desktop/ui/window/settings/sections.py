"""The settings that do not depend on a provider."""

import asyncio

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QLineEdit, QWidget

from nightshift_desktop.errors import BadInput, NightshiftError
from nightshift_desktop.settings.model import DEFAULT_TASK_BUDGETS
from nightshift_desktop.system import autostart
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import spelled_duration
from nightshift_desktop.ui.window.hub import Hub
from nightshift_desktop.ui.window.parts.controls import Switch, button, choose_folder, typed_amount
from nightshift_desktop.ui.window.parts.labels import Label
from nightshift_desktop.ui.window.parts.panels import card, panel, row
from nightshift_desktop.ui.window.settings.edits import Edits, setting


def section(title: str, *lines: QWidget) -> QWidget:
    return card(Label(title, scale=1.1, bold=True), *lines, margin=16)


def general(edits: Edits) -> QWidget:
    settings = edits.settings
    folder = edits.text(("queue", "folder"), tr("A new one per task"))
    folder.setAccessibleName(tr("Default folder"))
    browse = button(tr("Browse…"), lambda: choose_folder(folder, folder.text(), folder.setText))
    deliveries = [
        (tr("Agents on a branch, if possible"), "auto"),
        (tr("On a branch"), "branch"),
        (tr("In place"), "in-place"),
    ]
    languages = [(tr("Same as the system"), "auto"), ("English", "en"), ("简体中文", "zh")]
    return section(
        tr("General"),
        setting(tr("Language"), edits.choice(("language",), languages)),
        setting(
            tr("Currency"),
            edits.choice(("currency",), [("CNY (¥)", "CNY"), ("USD ($)", "USD")]),
            tr("The one that your account is billed in. Amounts are never converted."),
        ),
        setting(tr("Default folder"), panel(row(folder, browse))),
        setting(tr("Where tasks work"), edits.choice(("queue", "delivery"), deliveries)),
        setting(tr("Default agent"), edits.choice(("queue", "agent"), _named(settings.agent_names))),
        setting(
            tr("Default provider"), edits.choice(("queue", "provider"), _named([*settings.all_providers]))
        ),
    )


def limits(edits: Edits) -> QWidget:
    at_peak = [(tr("Pause until off-peak"), "pause"), (tr("Finish at the peak price"), "finish")]
    outside = [
        (tr("Hold them"), "hold"),
        (tr("Answer with an error"), "error"),
        (tr("Let them pass"), "pass"),
    ]
    after_failure = [(tr("Wait for me"), "wait"), (tr("Continue"), "continue")]
    return section(
        tr("Limits"),
        setting(
            tr("Budget per task"),
            edits.number(("queue", "task_budget"), f"{DEFAULT_TASK_BUDGETS[edits.settings.currency]:g}"),
            tr("For an agent's task that has no budget of its own. 0 means no limit."),
        ),
        setting(
            tr("Daily budget"),
            edits.number(("queue", "daily_budget"), tr("No limit")),
            tr("Once it is spent, work pauses until the next day."),
        ),
        setting(
            tr("Start tasks only between"),
            edits.text(("queue", "hours"), tr("Any time, or such as 23:00-07:00")),
            tr("In your local time. Tasks still wait for off-peak."),
        ),
        setting(tr("Tasks at once"), edits.number(("queue", "max_parallel"))),
        setting(tr("Retries per task"), edits.number(("queue", "max_retries"))),
        _seconds(tr("Time limit per task, in seconds"), edits.number(("queue", "task_limit_s"))),
        _seconds(
            tr("Wait after your edits, in seconds"),
            edits.number(("queue", "quiet_s")),
            tr("A task does not start until nothing in its folder has been edited for this long."),
        ),
        setting(tr("Days to keep finished tasks"), edits.number(("queue", "history_days"))),
        setting(tr("When a peak begins during a task"), edits.choice(("queue", "at_peak"), at_peak)),
        setting(tr("Other clients' requests at peak"), edits.choice(("gate", "at_peak"), outside)),
        setting(
            tr("Other tasks in a failed task's folder"),
            edits.choice(("queue", "after_failure"), after_failure),
        ),
        setting(tr("Resume automatically when the peak ends"), edits.switch(("gate", "auto_resume"))),
        setting(
            tr("Resolve conflicts at night"),
            edits.switch(("queue", "resolve_conflicts")),
            tr(
                "The task's agent resolves conflicts with other branches, off-peak and within the task's "
                "budget."
            ),
        ),
        setting(tr("Allow running a task now"), edits.switch(("queue", "allow_run_now"))),
    )


def desktop(edits: Edits, hub: Hub) -> QWidget:
    awake = [
        (tr("While tasks run, or wait while plugged in"), "mains"),
        (tr("While tasks run or wait"), "always"),
        (tr("Only while a task runs"), "running"),
        (tr("Never"), "never"),
    ]
    return section(
        tr("Desktop"),
        setting(tr("Start at login"), _login_switch(hub), tr("Takes effect at once.")),
        setting(tr("Notifications"), edits.switch(("desktop", "notifications"))),
        setting(tr("Keep the computer awake"), edits.choice(("desktop", "keep_awake"), awake)),
        setting(
            tr("Editor"),
            edits.text(("desktop", "editor"), tr("Choose automatically")),
            tr("The command that opens a folder, such as code or zed."),
        ),
        setting(
            tr("Drop pad"),
            edits.switch(("desktop", "drop_pad")),
            tr("A small window that you can drop text on, if your tray does not support drag and drop."),
        ),
    )


def _login_switch(hub: Hub) -> Switch:
    """The switch for starting at login, which the system stores in place of config.toml."""
    switch = Switch()

    def show(enabled: bool) -> None:
        with QSignalBlocker(switch):
            switch.setChecked(enabled)
        switch.setEnabled(True)

    def look() -> None:
        hub.call(switch, lambda _: asyncio.to_thread(autostart.is_enabled), show)

    def failed(error: NightshiftError) -> None:
        hub.complain(error)
        look()

    switch.setEnabled(False)
    switch.toggled.connect(
        lambda on: hub.call(switch, lambda _: asyncio.to_thread(autostart.set_enabled, on), None, failed)
    )
    look()
    return switch


def _seconds(name: str, control: QLineEdit, hint: str = "") -> QWidget:
    """A setting in seconds, with the same length of time in words beside the number."""
    in_words = Label(tone="muted")

    def spell(typed: str) -> None:
        try:
            seconds = typed_amount(typed) or 0
        except BadInput:
            seconds = 0
        in_words.say(spelled_duration(min(seconds, 1e9)) if seconds >= 60 else "")

    spell(control.text())
    control.textChanged.connect(spell)
    inside = row(None, in_words)
    inside.setContentsMargins(0, 0, 10, 0)
    control.setLayout(inside)
    return setting(name, control, hint)


def _named(names: list[str]) -> list[tuple[str, str]]:
    return [(name, name) for name in names]
