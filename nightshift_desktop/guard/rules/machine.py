"""Programs that change the user's account or machine: schedules, services, settings and sign-ins."""

import re

from nightshift_desktop.guard.call import Call, Rule, each, parsed
from nightshift_desktop.guard.effects import UNKNOWN, Change
from nightshift_desktop.guard.rules.forms import Forms

_ALWAYS = Forms("")
_SERVICE_VERBS = "start|stop|restart|try-restart|reload|force-reload|reload-or-restart|kill|enable|disable"

CHANGES_THE_MACHINE = {
    # Work that would outlive the task
    "atrm batch systemd-run": _ALWAYS,
    "systemctl": Forms(
        _SERVICE_VERBS,
        "mask|unmask|link|edit|revert|isolate|set-*|daemon-reexec|reboot|poweroff|halt|suspend|hibernate",
    ),
    "service rc-service": Forms(f"* {_SERVICE_VERBS}"),
    "launchctl": Forms(
        "load|unload|bootstrap|bootout|enable|disable|remove|submit|kickstart|kill|stop|setenv"
    ),
    "brew": Forms("services start|stop|restart|kill", "unlink|untap"),
    # Other people's processes
    "loginctl": Forms("terminate-*|kill-*|enable-linger"),
    "tmux": Forms("kill-server", "kill-session -a"),
    "pm2": Forms("kill|startup|unstartup", "stop|delete|restart all"),
    "supervisorctl": Forms("shutdown", "stop|restart all"),
    "docker podman": Forms(f"stop|kill|restart ... *{UNKNOWN}*"),
    "nightshift": Forms(
        "quit|cancel|pause|rollback|discard|accept|undo|pr|run-now|trust|allow", "sandbox agree"
    ),
    # Settings and tools that every project shares
    "npm pnpm yarn bun": Forms(
        "login|logout|adduser", "install|i|add|update|uninstall|remove|rm|un -g|--global", "global add|remove"
    ),
    "pipx cargo rustup pyenv rbenv nvm": Forms("uninstall|uninstall-all", "self|toolchain uninstall|remove"),
    "uv": Forms("tool|python uninstall", "tool|python update-shell"),
    "pip": Forms("install --user|--break-system-packages"),
    "rustup": Forms("default *"),
    "pyenv rbenv asdf": Forms("global *"),
    "nvm": Forms("alias default *"),
    "conda mamba micromamba": Forms(
        "init", "env remove", "config --set|--add|--append|--remove|--remove-key"
    ),
    "go": Forms("env -w|-u"),
    "gh glab": Forms("auth login|logout|switch|setup-git", "config|alias|secret set"),
    "gcloud az": Forms("config|account set|unset", "auth revoke", "logout"),
    "aws": Forms("configure set|import"),
    "kubectl": Forms("config use-context|set*|unset|delete-*|rename-context"),
    "defaults gsettings dconf": Forms("write|delete|set|reset|reset-recursively|load|import"),
    "xdg-settings xdg-mime update-alternatives": Forms("set|default", "--set|--install|--remove"),
    "security secret-tool": Forms("delete-*|add-*|store|clear"),
    "ssh-add": Forms("-D|-d"),
    "gpg": Forms("--delete-key|--delete-keys|--delete-secret-key|--delete-secret-keys"),
    "ssh-copy-id chsh passwd chpasswd useradd usermod groupdel visudo swapoff umount setx": _ALWAYS,
    "timedatectl hostnamectl localectl": Forms("set-*"),
    "sysctl": Forms("-w|--write|-p|--system", "*=*"),
    "iptables ip6tables": Forms("-A|-I|-D|-F|-X|-P|--flush"),
    "ufw nft": Forms("enable|disable|reset|allow|deny|delete|add|flush"),
}
# Windows' own programs, which take any letter case. Their options start with a slash.
CHANGES_WINDOWS = {
    "reg": r"(add|delete|import|restore|copy|load|unload)\b",
    "schtasks": r".*[/-](create|delete|change|end)\b",
    "sc": r"(create|delete|config|stop)\b",
    "net": r"stop\b|.*/(add|delete)\b",
    "netsh": r".*\b(set|add|delete|reset)\b",
    "wmic": r".*\b(delete|terminate)\b",
    "wsl": r"--(unregister|shutdown|terminate)\b",
    "winget choco scoop": r"(uninstall|remove)\b",
    "format": r"\W?[a-z]:",
    "diskpart bcdedit logoff": r"",
}
# The forms that write the user's settings, and the options that keep them to the project.
_CONFIGURES = {
    "npm pnpm": (Forms("config set|delete|rm|edit", "set"), r"(--location|-L)[= ]project"),
    "pip": (Forms("config set|unset|edit"), r"--site"),
    "poetry": (Forms("config * *", "config --unset"), r"--local"),
}


def changes_the_machine(program: str, words: list[str]) -> bool:
    line = " ".join(words)
    if "--help" in words or "--dry-run" in words:
        return False
    if any(forms.match(words) for forms in _FORMS.get(program, ())):
        return True
    if program in _WINDOWS:
        return bool(re.match(_WINDOWS[program], line, re.IGNORECASE))
    if program in _SETTINGS:
        forms, for_the_project = _SETTINGS[program]
        return forms.match(words) and not re.search(for_the_project, line)
    return False


def _forms_by_program() -> dict[str, list[Forms]]:
    listed: dict[str, list[Forms]] = {}
    for names, forms in CHANGES_THE_MACHINE.items():
        for name in names.split():
            listed.setdefault(name, []).append(forms)
    return listed


def _scheduler(call: Call) -> None:
    """Report any use of a scheduler but listing as irreversible."""
    arguments = parsed(call.words, "-u -q")
    only_lists = arguments.has("-l -c -V -T --help") and not arguments.has("-r -e -d")
    if not only_lists:
        call.irreversible()


def _ssh_keygen(call: Call) -> None:
    arguments = parsed(call.words, "-f -t -b -C -N -P -R -F -E -m")
    if not arguments.has("-l -y -F -e"):
        call.touch(Change.WIPE, arguments.value("-f", f"{call.scope.value('HOME')}/.ssh"))


_FORMS = _forms_by_program()
_WINDOWS = {name: pattern for names, pattern in CHANGES_WINDOWS.items() for name in names.split()}
_SETTINGS = {name: rule for names, rule in _CONFIGURES.items() for name in names.split()}

RULES: dict[str, Rule] = {**each("crontab at", _scheduler), "ssh-keygen": _ssh_keygen}
