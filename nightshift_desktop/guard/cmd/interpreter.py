"""Follows a command line as Windows' cmd would run it, and collects its effects. Nothing is run."""

import os
import re
from dataclasses import replace

from nightshift_desktop.guard.bash import globs
from nightshift_desktop.guard.call import Call, Runner, Stream, unknown_text
from nightshift_desktop.guard.cmd.syntax import Group, Simple, Statement, parse_cmd
from nightshift_desktop.guard.effects import ANYTHING, UNKNOWN, Change, absolute
from nightshift_desktop.guard.limits import MAX_LOOP_VALUES
from nightshift_desktop.guard.rules import RULES
from nightshift_desktop.guard.scope import Scope, distinct
from nightshift_desktop.guard.windows_paths import portable, program_line, with_windows_variables

_HARMLESS = "echo rem dir type cls ver vol title color pause exit goto setlocal endlocal chcp path shift"
_FILE_COMMANDS = "del erase rd rmdir md mkdir copy move ren rename mklink"
# cmd needs no space after its own commands: `cd..`, `echo.` and `del/q` all work.
_OWN_COMMAND = re.compile(
    "(?i)({})(?=[/\\\\.]|$)(.*)".format("|".join(f"{_HARMLESS} {_FILE_COMMANDS} cd chdir pushd".split()))
)
_VARIABLE = re.compile(r"%(\w[\w()]*)(:[^%\n]*)?%|%~\w*\d|!\w+!")


def follow_cmd(runner: Runner, script: str, scope: Scope) -> Stream:
    """Collect a script's effects in the runner's."""
    shell = _Cmd(runner)
    scopes = [with_windows_variables(scope)]
    for statements in parse_cmd(script):
        # Variables are filled in once for each line, before any of it runs.
        scopes = distinct([end for start in scopes for end in shell.line(statements, start)])
    return unknown_text


class _Cmd:
    def __init__(self, runner: Runner) -> None:
        self._runner = runner
        self._at_line_start = Scope(UNKNOWN)
        self._loop_values: dict[str, str] = {}

    def line(self, statements: list[Statement], scope: Scope) -> list[Scope]:
        self._at_line_start = scope
        return self._sequence(statements, scope)

    def _sequence(self, statements: list[Statement], scope: Scope) -> list[Scope]:
        """The states afterwards. Of those that one command gives, the first is that of its success."""
        passed = [scope]
        failed: list[Scope] = []
        for statement in statements:
            entering = passed if statement.joined_by == "&&" else distinct(passed + failed)
            outcomes = [self._statement(statement, one) for one in entering]
            failed = failed if statement.joined_by == "&&" else []
            if statement.joined_by in ("||", "|"):
                failed = entering
            passed = distinct([outcome[0] for outcome in outcomes])
            failed = distinct(failed + [one for outcome in outcomes for one in outcome[1:]])
        return distinct(passed + failed)

    def _statement(self, statement: Statement, scope: Scope) -> list[Scope]:
        effects = self._runner.effects
        effects.work_limit.spend()
        for target, appends in statement.redirects:
            path = portable(self._expanded(target), scope)
            effects.touch(Change.ALTER if appends else Change.SAVE, path, scope.cwd)
        with effects.work_limit.nested():
            if isinstance(statement.body, Simple):
                words = [word for source in statement.body.words for word in self._words(source)]
                return self._command(words, scope) if words else [scope]
            return self._group(statement.body, scope)

    def _group(self, group: Group, scope: Scope) -> list[Scope]:
        if not group.variable:
            ends = [end for branch in group.branches for end in self._sequence(branch, scope)]
            return distinct([*ends, scope] if group.is_conditional else ends)
        words = [self._expanded(word) for word in group.items]
        values = [path for word in words for path in self._matches(word, scope)]
        if group.option == "/l":
            values = ["0"]
        elif group.option or len(values) > MAX_LOOP_VALUES:
            values = [ANYTHING if group.option in ("/r", "/d") and group.stays_below else UNKNOWN]
        ends = [scope]
        for value in values:
            self._loop_values[group.variable] = value
            ends += self._sequence(group.branches[0], scope)
        self._loop_values.pop(group.variable, None)
        return distinct(ends)

    def _expanded(self, source: str) -> str:
        def value(variable: re.Match[str]) -> str:
            name = (variable[1] or "").upper()
            if not name or variable[2]:
                return UNKNOWN
            built_in = {"CD": self._at_line_start.cwd, "RANDOM": "0", "ERRORLEVEL": "0"}
            return built_in.get(name, self._at_line_start.value(name))

        for letter, item in self._loop_values.items():
            source = re.sub(rf"%%?~[a-z]+{re.escape(letter)}", UNKNOWN, source)
            source = re.sub(rf"%%?~?{re.escape(letter)}", item.replace("\\", "/"), source)
        return _VARIABLE.sub(value, source).replace('"', "")

    def _words(self, source: str) -> list[str]:
        expanded = self._expanded(source)
        return [expanded] if '"' in source else expanded.split()

    def _matches(self, word: str, scope: Scope) -> list[str]:
        path = re.sub(r"\*\.\*$", "*", portable(word, scope))
        # Only `*` and `?` are wildcards here.
        pattern = re.sub(r"[\[\]]", lambda bracket: globs.quoted(bracket[0]), path)
        return globs.expand_glob(pattern, scope.cwd, self._runner.effects.work_limit, hidden_too=True)

    def _command(self, words: list[str], scope: Scope) -> list[Scope]:
        self._runner.effects.caseless.append(" ".join(words))
        name = words[0].lower()
        arguments = words[1:]
        if own := _OWN_COMMAND.fullmatch(words[0]):
            name = own[1].lower()
            arguments = [own[2], *arguments] if own[2] else arguments
        if name in ("cd", "chdir", "pushd", "popd"):
            return self._change_folder(name, [word for word in arguments if word.lower() != "/d"], scope)
        if name == "set":
            variable, _, value = " ".join(word for word in arguments if word[:1] != "/").partition("=")
            value = UNKNOWN if "".join(arguments[:1]).startswith("/") else value
            return [scope.assigning(variable.upper(), value).exporting(variable.upper())]
        if name in ("call", "start"):
            while arguments and (not arguments[0] or re.fullmatch(r"/\w+", arguments[0])):
                arguments = arguments[1:]
            return self._command(arguments, scope) if arguments else [scope]
        if name in _FILE_COMMANDS.split():
            self._change_files(name, arguments, scope)
        elif name not in _HARMLESS.split():
            self._runner.program(program_line(words, scope), scope, unknown_text)
        return [scope]

    def _change_folder(self, name: str, arguments: list[str], scope: Scope) -> list[Scope]:
        if name == "popd":
            previous, *rest = scope.values("DIRSTACK") or (UNKNOWN,)
            return [replace(scope.assigning("DIRSTACK", *rest), cwd=previous)]
        target = absolute(portable(" ".join(arguments), scope), scope.cwd)
        moved = replace(scope, cwd=UNKNOWN if UNKNOWN in target else os.path.normpath(target))
        if name == "pushd":
            moved = moved.assigning("DIRSTACK", scope.cwd, *scope.values("DIRSTACK"))
        is_there = moved.cwd in self._runner.effects.new_folders or os.path.isdir(moved.cwd)
        return [moved] if is_there else [moved, scope]

    def _change_files(self, name: str, arguments: list[str], scope: Scope) -> None:
        """Judges a command that changes files by the rule of the Unix program that does the same."""
        is_option = re.compile(r"(?i)(/-?[a-z](:\S*)?)+").fullmatch
        options = "".join(filter(is_option, arguments)).lower()
        operands = [word for word in arguments if not is_option(word)]
        if name in ("del", "erase"):
            operands = [part for word in operands for part in re.split("[,;]", word) if part]
        paths = [path for word in operands for path in self._matches(word, scope) if path]

        def like(program: str, *words: str) -> None:
            RULES[program](Call(program, list(words), scope, unknown_text, self._runner))

        if name in ("del", "erase") and "/s" in options:
            for word in operands:
                folder, pattern = os.path.split(portable(word, scope))
                like("find", folder or ".", "-iname", pattern.replace("*.*", "*"), "-delete")
        elif name in ("del", "erase", "rd", "rmdir"):
            like("rm", "--", *paths)
        elif name in ("md", "mkdir"):
            like("mkdir", "--", *paths)
        elif name == "mklink":
            like("ln", "-sn", "--", *reversed(paths))
        elif name in ("ren", "rename") and operands:
            for path in self._matches(operands[0], scope):
                like("mv", "-T", "--", path, os.path.join(os.path.dirname(path), operands[-1]))
        elif name == "copy" and "".join(operands[:1]).lower() == "nul":
            like("truncate", "--", *paths)
        elif operands and portable(operands[-1], scope):
            like("cp" if name == "copy" else "mv", "--", *paths, *(["."] if len(operands) == 1 else []))
