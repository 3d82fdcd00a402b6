"""Turns an action's effects into a verdict: first what is forbidden, then the level, curfew and policy."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from nightshift_desktop.contract.terms import Contract, Decision, ForbiddenRule
from nightshift_desktop.guard.actions import Action, Kind
from nightshift_desktop.guard.effects import Change, Effects, Touch, shown, temporary_folder
from nightshift_desktop.guard.forbidden import Prohibitions
from nightshift_desktop.guard.languages import follow_command
from nightshift_desktop.guard.limits import MAX_COMMAND_LENGTH, Unreadable, malformed, too_complex
from nightshift_desktop.guard.places import Places
from nightshift_desktop.guard.processes import objection_to
from nightshift_desktop.guard.verdict import Level, Verdict
from nightshift_desktop.snapshots.coverage import Coverage
from nightshift_desktop.system.path_spelling import real_path
from nightshift_desktop.text.language import joined, tr
from nightshift_desktop.text.plain import headline, printable

MAX_LISTED_PATHS = 50
_BY_SEVERITY = (Level.TWO_WAY, Level.UNKNOWN, Level.ONE_WAY_RECOVERABLE, Level.ONE_WAY_TERMINAL)
_SUBJECT_WIDTH = 200
_SHELLS = (Kind.SHELL, Kind.POWERSHELL, Kind.CMD)


@dataclass(frozen=True)
class Risk:
    """One part of an action that is not plainly safe. `subject` is a path if there is a touch."""

    level: Level
    subject: str
    touch: Touch | None = None
    reason: str = ""
    is_push: bool = False


class Guard:
    """The judge of one folder's actions under one contract.

    Without a coverage no snapshot is taken, so nothing is recoverable. `marks` gives what the
    task's processes carry; with none, a command may end only the jobs that it starts itself.
    """

    def __init__(
        self,
        contract: Contract,
        coverage: Coverage | None,
        folder: Path,
        marks: Callable[[], Sequence[str]] = tuple,
    ) -> None:
        self._folder = real_path(folder)
        self._marks = marks
        self._environment: Mapping[str, str] = os.environ
        self._has_snapshots = coverage is not None
        self._places = Places(self._folder, coverage)
        self.allow_saving_in(contract.sandbox.write)
        self._prohibitions = Prohibitions(contract.forbidden, self._folder)
        self._push_policy = contract.policy.push
        self._policy = {
            Level.TWO_WAY: Decision.PROCEED,
            Level.UNKNOWN: contract.policy.unknown,
            Level.ONE_WAY_RECOVERABLE: contract.policy.one_way_recoverable,
            Level.ONE_WAY_TERMINAL: contract.policy.one_way_terminal,
        }

    def allow_saving_in(self, places: Iterable[Path | str]) -> None:
        """Let files be saved in places that the user has opened. Deleting them there stays terminal."""
        self._places.opened += [real_path(self._folder / os.path.expanduser(place)) for place in places]

    def expect_tmpdir(self) -> None:
        """Take $TMPDIR to be a temporary folder. The sandbox sets it, even where the user has none."""
        self._environment = {**os.environ, "TMPDIR": temporary_folder()}

    def judge(self, action: Action, past_curfew: bool = False) -> Verdict:
        """Decide on an action without running it. One that cannot be read is refused, whatever the policy."""
        try:
            return self._verdict(action, past_curfew)
        except Unreadable as error:
            reason = str(error)
        except RecursionError:
            reason = str(too_complex())
        except (OSError, ValueError):
            reason = str(malformed())
        return Verdict(Decision.REFUSE, Level.ONE_WAY_TERMINAL, reason)

    def _verdict(self, action: Action, past_curfew: bool) -> Verdict:
        effects = self._effects(action)
        touches = list(dict.fromkeys(effects.touches))
        risks = [Risk(self._places.level(touch), self._name(touch), touch) for touch in touches]
        risks += [Risk(Level.ONE_WAY_TERMINAL, command) for command in effects.irreversible]
        risks += [Risk(Level.ONE_WAY_TERMINAL, command, is_push=True) for command in effects.pushes]
        risks += self._ended_processes(effects)
        risks += [Risk(Level.UNKNOWN, program) for program in effects.opaque]
        risks = [risk for risk in risks if risk.level is not Level.TWO_WAY]
        risks.sort(key=lambda risk: _BY_SEVERITY.index(risk.level), reverse=True)
        level = risks[0].level if risks else Level.TWO_WAY
        paths = tuple(dict.fromkeys(_listed(risk.touch) for risk in risks if risk.touch))[:MAX_LISTED_PATHS]

        rule = self._prohibitions.against_commands(effects.commands)
        if rule := rule or self._prohibitions.against_commands(effects.caseless, ignore_case=True):
            return Verdict(Decision.REFUSE, level, _forbidden_reason(rule), paths)
        if breach := self._prohibitions.against_touches(touches):
            rule, touch = breach
            reason = joined(_forbidden_reason(rule), "" if touch.path else _unresolved_reason(touch))
            return Verdict(Decision.REFUSE, level, reason, (_listed(touch),))
        if not risks:
            return Verdict(Decision.PROCEED, level, tr("It only reads, saves work or clears scratch files."))
        if past_curfew:
            reason = tr("The time limit has passed: you may now only read and save files. Finish up now.")
            return Verdict(Decision.REFUSE, level, reason, paths)
        deciding = max(risks, key=lambda risk: self._decision(risk).strictness)
        decision, reason = self._decision(deciding), self._reason(deciding)
        if decision is Decision.REFUSE and deciding.is_push:
            reason += " " + tr("The contract does not allow a push. Leave the commits for the user.")
        elif decision is Decision.REFUSE:
            reason += " " + tr(
                "The contract does not allow that. Find a safer way, or leave it for the user."
            )
        needs_snapshot = (
            self._has_snapshots and decision is not Decision.REFUSE and level is not Level.UNKNOWN
        )
        return Verdict(decision, level, reason, paths, needs_snapshot)

    def _decision(self, risk: Risk) -> Decision:
        return self._push_policy if risk.is_push else self._policy[risk.level]

    def _ended_processes(self, effects: Effects) -> list[Risk]:
        if not effects.ended:
            return []
        programs = set(effects.opaque) - effects.enders
        started = [command for command in effects.commands[1:] if command.partition(" ")[0] in programs]
        marks = self._marks()
        for selection in dict.fromkeys(effects.ended):
            if objection := objection_to(selection, marks, started):
                return [Risk(Level.ONE_WAY_TERMINAL, selection.value, reason=objection)]
        return []

    def _effects(self, action: Action) -> Effects:
        effects = Effects(folder=self._folder)
        cwd = self._folder / action.cwd
        if action.kind in (*_SHELLS, Kind.OPAQUE):
            if len(action.text) > MAX_COMMAND_LENGTH:
                raise too_complex()
            effects.commands.append(action.text)
        if action.kind in _SHELLS:
            if "\0" in action.text:
                raise malformed()
            follow_command(action, cwd, self._environment, effects)
            if action.unknown_tool:
                effects.opaque.append(action.unknown_tool)
                effects.commands.append(f"{action.unknown_tool} {action.text}")
        elif action.kind is Kind.WRITE:
            if not all(action.writes + action.deletes or [""]):
                raise malformed()
            for change, paths in ((Change.DELETE, action.deletes), (Change.SAVE, action.writes)):
                for path in paths:
                    effects.touch(change, os.path.expanduser(path), str(cwd))
        elif action.kind is Kind.ENTER:
            # Later calls do not say where they run, so their relative paths would be misjudged.
            if real_path(cwd) != self._folder:
                raise Unreadable(tr("Stay in the task's folder. Use cd within a command, or full paths."))
        elif action.kind is not Kind.HARMLESS:
            effects.opaque.append(action.text)
        return effects

    def _name(self, touch: Touch) -> str:
        if touch.path and self._folder in touch.path.parents:
            return touch.path.relative_to(self._folder).as_posix()
        return _listed(touch)

    def _reason(self, risk: Risk) -> str:
        if risk.reason:
            return risk.reason
        if risk.touch and risk.touch.path is None:
            return _unresolved_reason(risk.touch)
        if risk.is_push:
            message = tr("`{subject}` publishes commits.")
        elif risk.level is Level.ONE_WAY_RECOVERABLE:
            message = tr("It deletes or overwrites {subject}, which a snapshot can restore.")
        elif risk.touch and risk.touch.path and not risk.touch.path.is_relative_to(self._folder):
            message = tr("It changes {subject}, outside the task's folder, and that cannot be undone.")
        elif risk.touch:
            message = tr("It deletes or overwrites {subject}, which no snapshot can fully restore.")
        elif risk.level is Level.UNKNOWN:
            message = tr("The guard cannot see what {subject} does.")
        else:
            message = tr("What `{subject}` does cannot be undone.")
        return message.format(subject=headline(shown(risk.subject), _SUBJECT_WIDTH))


def _listed(touch: Touch) -> str:
    return printable(shown(str(touch.path or touch.named)))


def _unresolved_reason(touch: Touch) -> str:
    message = tr("The guard cannot tell which path {subject} is. Spell the path out in full.")
    return message.format(subject=headline(shown(touch.named), _SUBJECT_WIDTH))


def _forbidden_reason(rule: ForbiddenRule) -> str:
    forbids = tr('The contract forbids "{rule}".').format(rule=rule.pattern or rule.path)
    return joined(forbids, rule.reason)
