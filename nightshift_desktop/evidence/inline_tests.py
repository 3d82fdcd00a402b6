"""Tests that a language keeps in its source files."""

import posixpath
import re

# A module of tests that ends a Rust file, as rustfmt lays it out.
_RUST_TESTS = re.compile(r"^#\[cfg\(test\)\]\s*\n(?:#\[.*\n)*mod \w+ \{\s*\n", re.MULTILINE)
_END_OF_ITEM = re.compile(r"^\}", re.MULTILINE)
_TEST_IN_SOURCE = {
    ".rs": re.compile(r"#\[(\w+::)*\w*test\b"),
    ".zig": re.compile(r"^test\b.*\{", re.MULTILINE),
    ".d": re.compile(r"\bunittest\s*\{"),
    ".erl": re.compile(r"\w_test_?\(\) *->"),
    **dict.fromkeys((".js", ".mjs", ".ts", ".jsx", ".tsx"), re.compile(r"import\.meta\.vitest")),
}
# Lines that are tests, or that bring tests in, wherever they stand. Adding one hides nothing.
_RUST_TEST_LINES = re.compile(
    r"^[ \t]*#\[cfg\(.*\btest\b.*\n.*|^[ \t]*//[/!] *```.*\n(?:[ \t]*//[/!](?! *```).*\n)*[ \t]*//[/!] *```",
    re.MULTILINE,
)
_PYTHON_EXAMPLE = re.compile(r"^[ \t]*>>> .*(?:\n[ \t]*(?!\"\"\"|'''|>>> )\S.*)*", re.MULTILINE)


def may_hold_tests(path: str, runs_doctests: bool) -> bool:
    suffix = posixpath.splitext(path)[1]
    return suffix in _TEST_IN_SOURCE or (runs_doctests and suffix in (".py", ".md", ".rst", ".txt"))


def source_and_tests(path: str, text: str) -> tuple[str, str]:
    """Cuts a file before the tests at its end. The second part is empty if none can be cut off."""
    found = _RUST_TESTS.search(text) if path.endswith(".rs") else None
    if found is None:
        return text, ""
    end = _END_OF_ITEM.search(text, found.end())
    if end is None or text[end.end() :].strip():
        return text, ""
    return text[: found.start()], text[found.start() :]


def may_have_changed_tests(path: str, old_source: str, new_source: str) -> bool:
    """Whether an edit of source could have changed or removed a test that stands in it."""
    if old_source == new_source:
        return False
    marker = _TEST_IN_SOURCE.get(posixpath.splitext(path)[1])
    if marker and marker.search(old_source):
        return True
    lines = _RUST_TEST_LINES if path.endswith(".rs") else _PYTHON_EXAMPLE
    return not set(lines.findall(old_source)) <= set(lines.findall(new_source))
