import inspect
import operator
import re
import subprocess
import sys
from pathlib import Path

import pytest

import nightshift_desktop

PAGE = Path(__file__).parents[2] / "docs" / "python.md"


def block(language):
    return re.search(rf"```{language}\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)[1]


def python(code, **options):
    return subprocess.check_output([sys.executable, "-c", code], text=True, timeout=120, **options)


def test_the_example_prints_what_the_page_says(config, folder):
    assert python(block("python"), cwd=folder) == block("text")


def test_every_declared_name_is_there_and_no_other():
    names = nightshift_desktop.__all__
    assert [getattr(nightshift_desktop, name).__name__ for name in names] == names
    with pytest.raises(AttributeError):
        nightshift_desktop.Path  # noqa: B018


def listed(heading):
    """The names in the first column of the table under that heading."""
    section = PAGE.read_text(encoding="utf-8").split(f"### {heading}\n")[1].split("\n#")[0]
    first_cells = re.findall(r"^\| (`.*?) \|", section, re.MULTILINE)
    return re.findall(r"`([\w.]+)`", " ".join(first_cells))


def test_the_page_lists_exactly_the_declared_names():
    assert sorted(listed("Names")) == sorted(nightshift_desktop.__all__)


def test_the_page_lists_every_method_that_a_command_uses_and_each_exists(home):
    package = Path(nightshift_desktop.__file__).parent
    files = [package / "api/routes.py", package / "api/dispatch.py", *package.glob("cli/*.py")]
    source = "".join(file.read_text(encoding="utf-8") for file in files)
    used = set(re.findall(r"\b(?:service|own_service\(\))\.([\w.]+)\(", source))
    assert used - set(listed("Methods")) == set()

    service = nightshift_desktop.Service(home)
    missing = [name for name in listed("Methods") if not inspect.ismethod(operator.attrgetter(name)(service))]
    service.close()
    assert missing == []


def test_an_error_or_a_shape_does_not_load_the_engine():
    loaded = python("import sys; from nightshift_desktop import Home, NotFound, State; print(*sys.modules)")
    assert "nightshift_desktop.engine" not in loaded


def test_running_leaves_the_programs_collector_and_logging_alone(config):
    program = """
import asyncio, gc, logging
from nightshift_desktop import Home, running

def settings():
    root = logging.root
    return gc.get_freeze_count(), gc.get_threshold(), logging.raiseExceptions, root.level, root.handlers[:]

async def main():
    before = settings()
    async with running(Home.find()):
        print(settings() == before)
    print(settings() == before, logging.getLogger("nightshift").handlers)

asyncio.run(main())
"""
    assert python(program) == "True\nTrue []\n"
