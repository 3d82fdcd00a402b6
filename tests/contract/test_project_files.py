"""Checks suggested from a project's files, terms saved in its contract, and attachments' copies."""

import json
from pathlib import Path

import pytest

from nightshift_desktop.bundled import resource
from nightshift_desktop.contract.file import find_contract
from nightshift_desktop.contract.saving import save_terms
from nightshift_desktop.contract.suggested_checks import suggested_checks
from nightshift_desktop.errors import BadInput
from nightshift_desktop.tasks.attachment_folder import MAX_FILES, MAX_MEGABYTES, AttachmentFolder
from tests.support.repositories import write


def package(**scripts):
    return json.dumps({"scripts": scripts})


@pytest.mark.parametrize(
    ("files", "checks"),
    [
        ({}, []),
        ({"package.json": "\ufeff" + package(lint="eslint .", test="jest")}, ["npm test", "npm run lint"]),
        ({"package.json": package(test="vitest run"), "pnpm-lock.yaml": ""}, ["pnpm test"]),
        (
            {"package.json": package(test='echo "Error: no test specified" && exit 1', lint="eslint --fix")},
            [],
        ),
        ({"package.json": package(test="jest --watch", build="tsc")}, ["npm run build"]),
        ({"package.json": "[1", "pyproject.toml": "=", "Cargo.toml": "["}, []),
        ({"package.json": '{"scripts": 3}'}, []),
        ({"pyproject.toml": "[tool.pytest.ini_options]\r\n[tool.ruff]"}, ["pytest -q", "ruff check ."]),
        ({"pyproject.toml": "[tool.mypy]\nfiles = ['a']", "uv.lock": ""}, ["uv run mypy"]),
        ({"Cargo.toml": "[package]\nname = 'a'"}, ["cargo test", "cargo clippy"]),
        ({"go.mod": "module a"}, ["go test ./...", "go vet ./..."]),
        (
            {"Makefile": ".PHONY: check\ncheck := 1\nlint test: a\n\techo check:\n"},
            ["make test", "make lint"],
        ),
    ],
)
def test_checks_are_suggested_from_the_project(folder, files, checks):
    for name, text in files.items():
        (folder / name).write_bytes(text.encode())
    assert suggested_checks(folder) == checks


def test_unittest_is_suggested_where_there_is_no_pytest_to_run(folder):
    tests = {"tests/__init__.py": "", "tests/test_a.py": "class A(TestCase): ..."}
    write(folder, {"pyproject.toml": "[project]", ".venv/pyvenv.cfg": "", **tests})
    assert suggested_checks(folder)[0].endswith("python -m unittest")
    write(folder, {".venv/bin/pytest": ""})
    assert suggested_checks(folder)[0].endswith("python -m pytest -q")


@pytest.mark.parametrize(
    "before",
    [
        "",
        resource("nightshift.toml").read_text(encoding="utf-8"),
        '# mine\n[[acceptance]]\nrun = "old" # slow\ntimeout_s = 5\n\n[budget]\ncost = 9 # at most\n',
        '# mine\n[Acceptance]\nrun = "old" # slow\n[Budget]\nCost = 9',
        'acceptance = [{run = "old"}] # mine\nbudget.steps = 4\n',
        'acceptance = {run = "old"}\n[policy] # mine\nunknown = "warn"\n',
        '# mine\r\n[[acceptance]]\r\nrun = "old"\r\n',
        '[[acceptance]]\nrun = "old"\n# the last line has no end',
    ],
    ids=["none", "template", "tables", "one table", "inline", "one inline", "windows", "unended"],
)
def test_saving_adds_to_the_contract_and_keeps_its_comments(folder, before):
    path = folder / "nightshift.toml"
    if before:
        path.write_bytes(before.encode())
    earlier = find_contract(folder)
    awkward = "grep -q \"a\\b\" '测试'"
    save_terms(folder, ["old", awkward, awkward], 2.5, None)
    save_terms(folder, [awkward], None, None)

    saved = find_contract(folder)
    assert [check.run for check in saved.acceptance] == ["old", awkward]
    assert saved.acceptance[: len(earlier.acceptance)] == earlier.acceptance
    assert (saved.budget.cost, saved.budget.steps, saved.policy) == (
        2.5,
        earlier.budget.steps,
        earlier.policy,
    )
    after = path.read_bytes().decode()
    assert all(line[line.index("#") :] in after for line in before.splitlines() if "#" in line)
    assert after.count("\r\n") == (after.count("\n") if "\r" in before else 0)


@pytest.mark.parametrize(("before", "cost"), [("[budget", 1), ("# fine", -1)])
def test_a_save_that_would_not_be_valid_changes_nothing(folder, before, cost):
    (folder / "nightshift.toml").write_text(before)
    with pytest.raises(BadInput):
        save_terms(folder, ["true"], cost, None)
    assert [path.read_text() for path in folder.iterdir()] == [before]


def test_attachments_are_copies_that_keep_their_names(home, folder, tmp_path):
    originals = [folder / "截图 1.png", tmp_path / "截图 1.png"]
    for number, original in enumerate(originals):
        original.write_bytes(bytes([number]))
    store = AttachmentFolder(home)
    copies = store.keep([str(original) for original in originals])
    for original in originals:
        original.unlink()

    assert [(Path(copy).name, Path(copy).read_bytes()) for copy in copies] == [
        ("截图 1.png", b"\0"),
        ("截图 1.png", b"\1"),
    ]
    assert store.keep(copies) == copies


def test_a_bad_attachment_is_refused_before_any_is_copied(home, folder):
    small = [folder / f"{number}.txt" for number in range(MAX_FILES + 1)]
    for file in small:
        file.write_text("x")
    with (folder / "big").open("wb") as big:
        big.truncate(MAX_MEGABYTES * 1024**2)
    for files, cause in [
        ([small[0], folder / "big"], "25 MB"),
        ([small[0], folder / "gone"], "not a file"),
        ([small[0], folder], "is a folder"),
        (small, "at most 20"),
    ]:
        with pytest.raises(BadInput, match=cause):
            AttachmentFolder(home).keep([str(file) for file in files])
    assert not list(home.root.glob("attachments/*"))
