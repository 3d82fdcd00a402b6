"""The command line. `status` and `add` must start quickly, so heavy imports wait inside their commands."""

import io
import os
import sys
from importlib import import_module

import click

from nightshift_desktop import __version__
from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.text.plain import printable

# The commands under their headings in --help, each with its module, which is loaded only when needed.
_GROUPS = {
    "In the evening": {
        "add": "add",
        "edit": "edit",
        "tonight": "forecast",
        "routines": "routines",
        "checks": "projects",
        "trust": "trust",
        "allow": "sandbox",
        "note": "notes",
        "sessions": "queue",
    },
    "While it runs": {
        "status": "status",
        "list": "queue",
        "show": "queue",
        "wait": "queue",
        "pause": "controls",
        "resume": "controls",
        "run-now": "controls",
        "cancel": "controls",
    },
    "In the morning": {
        "morning": "morning",
        "brief": "brief",
        "diff": "diff",
        "compare": "edit",
        "together": "review",
        "accept": "review",
        "undo": "review",
        "discard": "review",
        "restore": "review",
        "update": "review",
        "leave-out": "review",
        "kept": "kept_files",
        "try": "trying",
        "message": "publishing",
        "pr": "publishing",
        "reply": "controls",
        "retry": "controls",
        "keep": "controls",
        "rollback": "rollback",
        "report": "reports",
    },
    "Working under a contract yourself, without the queue": {
        "init": "contract",
        "preflight": "contract",
        "check": "contract",
        "step": "contract",
        "skill": "contract",
    },
    "Setting up": {
        "tariff": "providers",
        "sandbox": "sandbox",
        "serve": "app",
        "demo": "app",
        "exec": "gate",
        "key": "providers",
        "doctor": "doctor",
        "notify": "notices",
        "quit": "app",
        "provider": "providers",
        "completion": "completion",
    },
}
if sys.platform == "win32":
    _GROUPS["Setting up"]["path"] = "windows_path"
_MODULES = {name: module for group in _GROUPS.values() for name, module in group.items()}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        members = vars(import_module(f"{__name__}.{_MODULES[cmd_name]}")).values()
        return next(one for one in members if isinstance(one, click.Command) and one.name == cmd_name)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, _MODULES))
        for heading, members in _GROUPS.items():
            commands = {name: self.get_command(ctx, name) for name in members}
            rows = [(name.ljust(width), one.get_short_help_str(200)) for name, one in commands.items() if one]
            with formatter.section(heading):
                formatter.write_dl(rows)


@click.group(
    cls=_Commands, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]}
)
@click.option("--hidden", is_flag=True, help="Start in the tray without opening the window.")
@click.option("--home", metavar="FOLDER", help="Keep settings and data there, as NIGHTSHIFT_HOME does.")
@click.version_option(__version__, prog_name="Nightshift")
@click.pass_context
def nightshift(context: click.Context, hidden: bool, home: str | None = None) -> None:
    """Runs your coding agents when the model is cheap. With no command, starts the tray app."""
    if home:
        os.environ["NIGHTSHIFT_HOME"] = os.path.abspath(os.path.expanduser(home))
    if context.invoked_subcommand is None:
        from nightshift_desktop.cli.launch import start_or_raise

        start_or_raise(hidden)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    colour = None if _terminal_shows_colours() else False
    try:
        # On Windows, click would put variables and file names into prompts and patterns.
        nightshift(prog_name="nightshift", windows_expand_args=False, color=colour)
    except NightshiftError as error:
        click.secho(printable(str(error)), fg="red", err=True, color=colour)
        sys.exit(error.exit_code)


def _terminal_shows_colours() -> bool:
    if sys.platform == "win32" and sys.stdout:
        from nightshift_desktop.system.windows.console import shows_colours

        return shows_colours(sys.stdout)
    return True
