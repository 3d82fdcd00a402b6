"""find, with its tests applied to the real folder, so that only what may match is at risk."""

import os
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from functools import cache
from itertools import takewhile

from nightshift_desktop.guard.call import Call, Rule, each, parsed
from nightshift_desktop.guard.disk_state import entries_in
from nightshift_desktop.guard.effects import ANYTHING, UNKNOWN, Change
from nightshift_desktop.guard.limits import MAX_LOOP_VALUES, MAX_MATCHES
from nightshift_desktop.guard.places import temporary_roots
from nightshift_desktop.guard.rules.readers import READERS

MAX_SEARCHED = 20_000
_RUNS = ("-exec", "-execdir", "-ok", "-okdir")
_ACTS = ("-delete", "-print", "-print0", *_RUNS)
_WITHOUT_VALUE = ("-empty", "-depth", "-xdev", "-follow", "-ls", "-readable", "-writable", "-executable")
_OPERATORS = ("-o", "-or", "-a", "-and", "-not", "-prune")
_FD_RUNS = ("-x", "-X", "--exec", "--exec-batch")
_FD_OPTIONS = "-e -t -E -d --extension --type --exclude --search-path --base-directory"

# True, False, or None where only the real find could tell.
Maybe = bool | None


@dataclass
class Trial:
    """One pass of the expression over one file."""

    terms: list[list[str]]
    path: str
    is_folder: bool
    position: int = 0
    pruned: bool = False
    reached: set[int] = field(default_factory=set)

    def any_of(self, live: Maybe) -> Maybe:
        result = self._all_of(live)
        while self._take("-o", "-or", ","):
            result = _not(_and(_not(result), _not(self._all_of(_and(live, _not(result))))))
        return result

    def _all_of(self, live: Maybe) -> Maybe:
        result: Maybe = True
        while self.position < len(self.terms) and self.terms[self.position][0] not in ("-o", "-or", ",", ")"):
            if not self._take("-a", "-and"):
                result = _and(result, self._term(_and(live, result)))
        return result

    def _term(self, live: Maybe) -> Maybe:
        if self._take("!", "-not"):
            return _not(self._term(live))
        if self._take("("):
            result = self.any_of(live)
            self._take(")")
            return result
        if self.position >= len(self.terms):
            return None
        test, value, *_ = (*self.terms[self.position], "")
        if live is not False:
            self.reached.add(self.position)
        self.position += 1
        self.pruned |= test == "-prune" and live is True
        if UNKNOWN in value or "\\" in value:
            return None
        if test in ("-name", "-iname", "-path", "-ipath"):
            subject = self.path if test.endswith("path") else os.path.basename(self.path)
            fold = str.lower if test.startswith("-i") else str
            return fnmatchcase(fold(subject), fold(value.replace("[^", "[!")))
        if test == "-type" and (self.is_folder or value == "d"):
            return self.is_folder and "d" in value
        return True if test in ("-prune", "-maxdepth", "-mindepth", "-print", "-print0") else None

    def _take(self, *names: str) -> bool:
        is_next = self.position < len(self.terms) and self.terms[self.position][0] in names
        self.position += is_next
        return is_next


def _and(left: Maybe, right: Maybe) -> Maybe:
    return False if left is False or right is False else left and right


def _not(value: Maybe) -> Maybe:
    return None if value is None else not value


def _terms(words: list[str]) -> list[list[str]]:
    terms, remaining = [], iter(words)
    for word in remaining:
        if word in _RUNS:
            terms.append([word, *takewhile(lambda one: one not in (";", "+"), remaining)])
        elif word.startswith("-") and word not in (*_ACTS, *_WITHOUT_VALUE, *_OPERATORS):
            terms.append([word, next(remaining, "")])
        else:
            terms.append([word])
    return terms


def _depth(terms: list[list[str]], option: str, default: int) -> int:
    return next((int(term[1]) for term in terms if term[0] == option and term[1].isdecimal()), default)


def _matches(call: Call, root: str, terms: list[list[str]], action: int) -> list[str]:
    """The paths below one root on which an action may be taken."""
    start, everything = call.path(root), [f"{root}/{ANYTHING}"]
    if UNKNOWN in start or ANYTHING in start or not os.path.lexists(start):
        return [root]
    lowest, deepest = _depth(terms, "-mindepth", 0), _depth(terms, "-maxdepth", MAX_SEARCHED)
    follows = "-L" in call.words or "-follow" in call.words
    enters_root = os.path.isdir(start) and (follows or "-H" in call.words or not os.path.islink(start))
    name = next((term[1] for term in terms if term[0] in ("-name", "-iname")), "*")
    if name == "*" and os.path.realpath(start) in temporary_roots():
        return everything
    most = MAX_LOOP_VALUES if terms[action][0] in _RUNS else MAX_MATCHES
    found, pending, work = [], [(root, enters_root, 0)], 0
    while pending:
        path, is_folder, depth = pending.pop()
        trial = Trial(terms, path, is_folder)
        if depth >= lowest:
            trial.any_of(True)
        if action in trial.reached:
            found.append(path)
        if is_folder and depth < deepest and not (trial.pruned and ["-delete"] not in terms):
            pending += [
                (f"{path.rstrip('/')}/{entry.name}", entry.is_dir(follow_symlinks=follows), depth + 1)
                for entry in entries_in(call.path(path))
            ]
        work += 1 + len(terms) // 20
        if work + len(pending) > MAX_SEARCHED or len(found) > most:
            return [UNKNOWN] if follows else everything
    # An earlier command of the line may yet make a match.
    return found or [f"{root}/{name}"]


def _find(call: Call) -> None:
    words = [word for word in call.words if word not in ("-L", "-H", "-P")]
    roots = list(takewhile(lambda word: not word.startswith(("-", "(", "!")), words))
    terms = _terms(words[len(roots) :])
    if not any(term[0] in _ACTS for term in terms):
        terms = [["("], *terms, [")"], ["-print"]]

    @cache
    def matches(action: int) -> list[str]:
        return [path for root in roots or ["."] for path in _matches(call, root, terms, action)]

    for index, (action, *rest) in enumerate(terms):
        if action == "-delete":
            call.touch(Change.DELETE, *matches(index))
        elif action in _RUNS and rest:
            _run_for_each(call, rest, [""] if rest[0] in READERS else matches(index), action.endswith("dir"))
        elif action in ("-fprint", "-fprint0", "-fprintf", "-fls"):
            call.touch(Change.SAVE, *rest)
    printing = [index for index, term in enumerate(terms) if term[0] in ("-print", "-print0")]
    # `-exec grep -l` prints some of the files that it is given.
    listing = [index for index, term in enumerate(terms) if _lists_matches(term)]
    printing += listing
    others = [term for index, term in enumerate(terms) if index not in listing]
    prints_more = any(term[0] in (*_RUNS, "-printf", "-ls") for term in others)
    call.output = lambda: UNKNOWN if prints_more else "\n".join(p for i in printing for p in matches(i))


def _lists_matches(term: list[str]) -> bool:
    if term[:2] != ["-exec", "grep"]:
        return False
    arguments = parsed(term[2:])
    return arguments.has("-l -L") and not arguments.has("-r -R") and arguments.operands[1:] == ["{}"]


def _run_for_each(call: Call, command: list[str], paths: list[str], in_its_folder: bool) -> None:
    for path in paths:
        folder, name = os.path.split(path) if in_its_folder and ANYTHING not in path else ("", path)
        scope = replace(call.scope, cwd=call.path(folder))
        call.runner.program([word.replace("{}", name) for word in command], scope, call.stdin)


def _fd(call: Call) -> None:
    runs_at = next((i for i, word in enumerate(call.words) if word in _FD_RUNS), len(call.words))
    arguments = parsed(call.words[:runs_at], _FD_OPTIONS)
    call.move_to(arguments.value("--base-directory"))
    roots = arguments.operands[1:] + arguments.values("--search-path")
    paths = [f"{root}/{ANYTHING}" for root in roots or ["."]]
    if command := call.words[runs_at + 1 :]:
        _run_for_each(call, command if "{}" in command else [*command, "{}"], paths, False)
    else:
        call.prints(*paths)


RULES: dict[str, Rule] = {"find": _find, **each("fd fdfind", _fd)}
