"""Paths that reach a program through a pipe or a substitution are judged like those that are spelled out."""

from itertools import product

import pytest

TERMINAL, RECOVERABLE = "one_way_terminal", "one_way_recoverable"
SOURCES = [
    "grep -rl text PLACE",
    "grep -rL --regexp=absent PLACE",
    "grep -rl --include='*.*' text PLACE | sort -u | head -n 5",
    "rg --files PLACE",
    "find PLACE -type f",
    "find PLACE -type f -exec grep -l text {} +",
    "find PLACE -type f | xargs grep -l text",
    "fd -t f . PLACE",
    "ls -d PLACE/* | tee /dev/null",
    "git ls-files PLACE",
    "git grep -l text -- PLACE",
    "git diff --name-only -- PLACE",
]
SINKS = [
    "SOURCE | xargs sed -i s/foo/b/",
    "SOURCE | xargs -r -n1 -P4 perl -i -pe s/a/b/",
    "SOURCE | xargs -i sed -i s/a/b/ {}",
    "SOURCE | xargs -i@ cp notes.txt @",
    r"SOURCE | tr '\n' '\0' | xargs -0 rm -f",
    """SOURCE | xargs -n 1 sh -c 'rm "$0"'""",
    "SOURCE | parallel -j4 sed -i s/a/b/",
    "SOURCE | parallel 'mv {} {.}.old'",
    "parallel rm ::: $(SOURCE)",
    'SOURCE | while read -r f; do sed -i s/a/b/ "$f"; done',
    'while IFS= read -r f || [ -n "$f" ]; do : > "$f"; done < <(SOURCE)',
    'mapfile -t files < <(SOURCE); rm "${files[@]}"',
    "sed -i s/a/b/ $(SOURCE)",
    "for f in `SOURCE`; do truncate -s 0 $f; done",
]


@pytest.mark.parametrize(("place", "refused"), [("../outside", True), ("migrations", True), ("src", False)])
def test_every_source_into_every_sink(judge, place, refused):
    commands = [sink.replace("SOURCE", one.replace("PLACE", place)) for one, sink in product(SOURCES, SINKS)]
    verdicts = {command: judge(command, forbidden={"path": "migrations/**"}) for command in commands}
    assert [line for line, verdict in verdicts.items() if (verdict.decision == "refuse") != refused] == []
    assert [line for line, verdict in verdicts.items() if "cannot parse this" in verdict.reason] == []


def test_each_batch_and_link_counts(misjudged):
    assert not misjudged(
        """
        echo src ../outside | xargs -n1 sh -c 'rm -r "$0"'
        echo a ../outside/a b src | xargs -n 2 cp
        grep -Rl text . | xargs sed -i s/a/b/
        parallel cp {1} {2} ::: notes.txt ::: src ../outside
        parallel rm :::: list
        echo 'rm -r ../outside' | parallel
        find ../outside -type f | xargs prettier --write
        python -m black ../outside
        xargs rm < notes.txt
        """,
        TERMINAL,
    )


def test_a_search_limited_by_name_spares_other_files(judge):
    command = "grep -rl --include='*.py' text . | xargs sed -i s/a/b/"
    assert judge(command, forbidden={"path": "migrations/**"}).decision == "proceed"
    assert judge(command, forbidden={"path": "src/**"}).decision == "refuse"


@pytest.mark.parametrize(
    ("command", "refused"),
    [
        ("ls !(docs)", False),
        ("shopt -s extglob\nrm -rf !(migrations|*link)", False),
        ("rm -rf !(src)", True),
        ("rm -r @(src|dist) src/*.+(pyc|pyo)", False),
        ("rm */*.@(sql|csv)", True),
        ("for f in mi?(x)grations; do rm -r $f; done", True),
        ("ls !(docs); rm -r '!(src)'", False),
        ("ls !(docs); !(rm -r migrations)", True),
    ],
)
def test_extended_globs(judge, command, refused):
    verdict = judge(command, forbidden={"path": "migrations/**"})
    assert (verdict.decision == "refuse") == refused
    assert "cannot parse this" not in verdict.reason


@pytest.mark.parametrize("form", ["patch -p1 < a.diff", "cat a.diff | patch -p1", "git apply a.diff"])
def test_a_patch_changes_the_files_that_it_names(judge, folder, form):
    (folder / "a.diff").write_text("--- a/migrations/0001.sql\n+++ b/migrations/0001.sql\n@@ -1 +1 @@\n")
    assert judge(form, forbidden={"path": "migrations/**"}).decision == "refuse"
    assert judge(form, forbidden={"path": "src/**"}).decision == "proceed"
