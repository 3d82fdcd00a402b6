import json

import pytest

from nightshift_desktop.git.dropped_changes import Resolution, dropped_changes
from nightshift_desktop.git.safe_merge import has_safe_merge, safe_merge
from tests.support.repositories import commit


def merged(path, *sides):
    """The sides have a line between each two bars."""
    content = safe_merge(path, *(side.replace("|", "\n").encode() for side in sides))
    return content and content.decode().replace("\n", "|")


@pytest.mark.parametrize(
    ("ancestor", "ours", "theirs", "expected"),
    [
        ("# L|- old|", "# L|- a|- old|", "# L|- b|- old|", "# L|- a|- b|- old|"),
        ("- old", "- old|- a", "- old|- b", "- old|- a|- b|"),
        ("", "# L||- a|", "# L||- b|", "# L||- a|- b|"),
        ("## 1|", "## New||- a||## 1|", "## New||- b||## 1|", "## New||- a|- b||## 1|"),
        (
            "## 1|",
            "## New|### Added|- a||### Fixed|- f||## 1|",
            "## New|### Added|- b||## 1|",
            "## New|### Added|- a|- b||### Fixed|- f||## 1|",
        ),
        ("1|=|", "New|===||- a||1|=|", "New|===||- b||1|=|", "New|===||- a|- b||1|=|"),
        ("Old.|", "One.||Old.|", "Two.||Old.|", "One.||Two.||Old.|"),
        ("x|", "- a|  (safe)|x|", "- b|  (safe)|x|", "- a|  (safe)|- b|  (safe)|x|"),
        pytest.param("x|", "- a|- b|x|", "- b|x|", "- a|- b|x|", id="one side has the other's entry"),
        pytest.param("- a|x|", "- a|- b|x|", "x|", "- b|x|", id="an entry is taken out"),
        pytest.param("# N||- a||x|", "# N||- a|- b||x|", "x|", "# N||- b||x|", id="its heading stays"),
        pytest.param("# N|x|", "# N|# 2|x|", "# N|- b|x|", "# N|- b|# 2|x|", id="a release was made"),
        pytest.param("- a|", "- one|", "- another|", None, id="both reword an entry"),
        pytest.param("# N|x|", "# 2|x|", "# N|- b|x|", None, id="the heading became a release"),
    ],
)
def test_changelog_entries_are_all_kept(ancestor, ours, theirs, expected):
    assert merged("docs/CHANGELOG.md", ancestor, ours, theirs) == expected


@pytest.mark.parametrize(
    ("path", "ancestor", "ours", "theirs", "expected"),
    [
        ("requirements.txt", "a|", "a|z==1|", "a|m>=2|", "a|m>=2|z==1|"),
        ("requirements.txt", "a|", "a|my_z==1|", "a|My-Z==2|", None),
        ("pyproject.toml", "d = [|]|", 'd = [|"z",|]|', 'd = [|"m",|]|', 'd = [|"m",|"z",|]|'),
        ("pyproject.toml", "d = [|]|", 'd = [|"z"|]|', 'd = [|"m"|]|', None),
        ("pyproject.toml", "d = []|", 'd = ["z"]|', 'd = ["m"]|', None),
        ("Cargo.toml", "[d]|", '[d]|z = "1"|', '[d]|m = "2"|', '[d]|m = "2"|z = "1"|'),
        ("Cargo.toml", "[d]|", "[d]|[e]|", '[d]|m = "2"|', None),
    ],
)
def test_dependencies_are_all_kept(path, ancestor, ours, theirs, expected):
    assert merged(path, ancestor, ours, theirs) == expected


@pytest.mark.parametrize(
    ("ancestor", "ours", "theirs", "expected"),
    [
        ("- [ ] a|- [ ] b|", "- [x] a|- [ ] b|", "- [ ] a|- [X] b|", "- [x] a|- [X] b|"),
        ("- [x] a|- [ ] b|- [ ] c|", "- [x] a|- [x] b|- [ ] c|", "- [x] a|- [ ] b|", "- [x] a|- [x] b|"),
        ("1. a|2. b|3. c|", "2. b|3. c|", "1. a|3. c|", "3. c|"),
        ("- [ ] a|", "- [x] a|", "- [ ] a|- [ ] b|", "- [x] a|- [ ] b|"),
        pytest.param("- [x] a|- [ ] b|", "- [ ] a|- [ ] b|", "- [x] a|- [x] b|", None, id="opened again"),
        pytest.param("- [ ] a|- [ ] a|", "- [x] a|- [ ] a|", "- [ ] a|- [ ] a|b|", None, id="there twice"),
        pytest.param("- [ ] a|", "- [ ] one|", "- [ ] another|", None, id="both reword it"),
    ],
)
def test_the_ticks_in_a_to_do_list_are_all_kept(ancestor, ours, theirs, expected):
    assert has_safe_merge("TODO.md")
    assert merged("TODO.md", ancestor, ours, theirs) == expected


def test_a_package_json_is_merged_key_by_key():
    def manifest(**dependencies):
        tables = {"dependencies": dependencies} if dependencies else {}
        return json.dumps({"name": "店", **tables}, indent="\t", ensure_ascii=False) + "|"

    both = manifest(m="2", z="1").replace("\n", "|")
    assert merged("package.json", manifest(), manifest(z="1"), manifest(m="2")) == both
    assert merged("package.json", manifest(), manifest(z="1"), manifest(z="2")) is None
    assert merged("package.json", manifest(), '{"name":"店",|"a":1}', manifest(z="2")) is None


def test_only_changelogs_and_manifests_are_merged_so():
    assert all(map(has_safe_merge, ["NEWS", "a/Changes.rst", "CHANGELOG.zh.md", "requirements-dev.txt"]))
    assert not any(map(has_safe_merge, ["history.py", "changelog/__init__.py", "notes.txt", "news.html"]))


@pytest.mark.parametrize(
    ("other", "result", "is_dropped"),
    [
        ({"f": "a|f(x, tax)|z"}, {"f": "a|f(x, tax, tip)|z"}, False),
        ({"f": "a|f(x, tax)|z"}, {"f": "a|f(x, tip)|z"}, True),
        ({"f": "a|f(x, tax)|z"}, {"f": "a|f(x, tip)  # merged|z"}, True),
        ({"f": "a|f(x, tax)|z"}, {"f": "a|f(x, tip)|z", "g": "f(x, tax)"}, False),
        ({"f": "a|f(x, tax)|z|new"}, {"f": "a|f(x, tax, tip)|z"}, True),
        ({"f": "f(x, tax)|z"}, {"f": "a|f(x, tax)|z"}, True),
        ({"f": "a|f(x)|z", "new": "theirs"}, {"f": "a|f(x, tip)|z", "new": None}, True),
    ],
)
def test_a_resolution_that_takes_one_side_is_found(project, other, result, is_dropped):
    def committed(files):
        return commit(project.root, {name: text and text.replace("|", "\n") for name, text in files.items()})

    commits = map(committed, [{"f": "a|f(x)|z"}, {"f": "a|f(x, tip)|z"}, other, result])
    assert bool(dropped_changes(project.repository.git, Resolution(*commits), ["f", "new"])) == is_dropped
