"""The manual's links lead somewhere, and its commands and settings are those of the program."""

import re
import shlex
from pathlib import Path

import click

from nightshift_desktop.cli import nightshift
from nightshift_desktop.contract.terms import Contract
from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.settings.model import Settings
from nightshift_desktop.settings.toml_file import parse_model

ROOT = Path(__file__).parent.parent
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]
CODE_BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)


def prose(page):
    return CODE_BLOCK.sub("", page.read_text(encoding="utf-8"))


def code_blocks(page, language):
    blocks = CODE_BLOCK.findall(page.read_text(encoding="utf-8"))
    return [code for its_language, code in blocks if its_language == language]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return [re.sub(r"[^\w\- ]", "", heading).lower().replace(" ", "-") for heading in headings]


def leads_somewhere(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


def test_every_link_leads_somewhere():
    links = [(page, link) for page in PAGES for link in re.findall(r"\]\((?!https:)(.*?)\)", prose(page))]
    assert links
    assert [(page.name, link) for page, link in links if not leads_somewhere(page, link)] == []


def unknown_words(line):
    """The subcommands and options in a line of the manual that the program does not have."""
    context = click.Context(nightshift)
    command = nightshift
    unknown = []
    for word in shlex.split(line, comments=True)[1:]:
        if word in ("--", "|", "&", "<"):
            break
        if word.startswith("--"):
            options = [name for option in command.params for name in (*option.opts, *option.secondary_opts)]
            if word not in options:
                unknown.append(word)
        elif isinstance(command, click.Group):
            command = command.get_command(context, word)
            if command is None:
                return [word]
    return unknown


def test_every_command_that_it_shows_exists():
    lines = [line for page in PAGES for code in code_blocks(page, "sh") for line in code.splitlines()]
    commands = [line for line in lines if line.startswith("nightshift ")]
    assert commands
    assert [line for line in commands if unknown_words(line)] == []


def test_it_lists_every_command():
    listed = re.findall(r"`([\w-]+)`", prose(ROOT / "docs" / "cli.md"))
    commands = nightshift.list_commands(click.Context(nightshift))
    assert [name for name in commands if name not in listed] == []


def is_valid(toml, model):
    try:
        parse_model(toml, model, "the manual")
    except NightshiftError:
        return False
    return True


def test_every_toml_example_is_a_valid_file():
    examples = [code for page in PAGES for code in code_blocks(page, "toml")]
    assert examples
    assert [toml for toml in examples if not is_valid(toml, Settings) and not is_valid(toml, Contract)] == []


def test_the_defaults_that_it_gives_are_the_defaults():
    [toml] = code_blocks(ROOT / "docs" / "settings.md", "toml")
    given = parse_model(toml, Settings, "the manual")
    defaults = Settings(currency=given.currency)
    for section in ("port", "queue", "gate", "desktop", "sandbox"):
        assert given.model_dump()[section] == defaults.model_dump()[section]
