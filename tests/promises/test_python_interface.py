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
