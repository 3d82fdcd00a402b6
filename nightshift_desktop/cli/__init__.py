"""The command line. `status` and `add` must start quickly, so heavy imports wait inside their commands."""

import io
import os
import sys

import click

from nightshift_desktop import __version__
from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.text.plain import printable

# Each command's module, which is loaded only when it is needed.
_COMMANDS = {
    "queue": ("add", "list", "show", "wait", "sessions"),
    "controls": ("cancel", "run-now", "retry", "reply", "pause", "resume", "keep"),
    "review": ("together", "accept", "discard", "restore", "update", "leave-out", "pr"),
    "overview": ("status", "report", "tariff"),
    "contract": ("init", "preflight", "check", "step", "brief", "diff", "rollback", "skill"),
    "setup": ("serve", "demo", "exec", "key", "doctor"),
    "evening": ("tonight", "routines", "checks", "notify"),
    "edit": ("edit", "compare"),
    "morning": ("morning",),
    "quit": ("quit",),
    "providers": ("provider",),
    "completion": ("completion",),
}
if sys.platform == "win32":
    _COMMANDS["windows_path"] = ("path",)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for names in _COMMANDS.values() for name in names]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        for module, names in _COMMANDS.items():
            if cmd_name in names:
                members = vars(__import__(f"{__name__}.{module}", fromlist=["_"])).values()
                return next(one for one in members if isinstance(one, click.Command) and one.name == cmd_name)
        return None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        from nightshift_desktop.cli.help import in_groups

        names = self.list_commands(ctx)
        width = max(map(len, names))
        for heading, members in in_groups(names).items():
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
