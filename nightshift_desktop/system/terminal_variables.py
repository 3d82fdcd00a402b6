"""Which of a terminal's variables a task needs in order to find the same tools, and which are secrets."""

import re
from collections.abc import Iterable, Mapping
from fnmatch import translate

from nightshift_desktop.errors import BadInput
from nightshift_desktop.text.language import tr

SHORTEST_SECRET = 8

# Globs, in any letter case. Any name that says where something is installed counts too.
_TOOLCHAINS = """
    PATH PATHEXT *PATH *_HOME *_ROOT *_PREFIX *_PREFIX_? *_SDK
    VIRTUAL_ENV* PYTHON* PYENV_* CONDA_* _CONDA_* MAMBA_* PIXI_* PIP_* UV_* POETRY_* PIPENV_* PDM_* HATCH_*
    NODE_* NVM_* FNM_* NPM_CONFIG_* YARN_* PNPM_* BUN_* DENO_* COREPACK_*
    GOROOT GOBIN GOFLAGS GOPROXY GOPRIVATE GONOSUMDB GONOPROXY GOSUMDB GOTOOLCHAIN GOWORK GO111MODULE CGO_*
    CARGO_* RUSTUP_* RUSTFLAGS RUSTC RUSTC_*
    JAVA_* JDK_* MAVEN_* GRADLE_* SDKMAN_* ANDROID_* DOTNET_* NUGET_*
    GEM_* RBENV_* RUBY* BUNDLE_* PERL5LIB PERL_* R_LIBS* JULIA_* OPAM* CAML_* MIX_* PUB_*
    CC CXX FC AR CFLAGS CXXFLAGS CPPFLAGS LDFLAGS MAKEFLAGS CMAKE_* PKG_CONFIG_* VCPKG_* CONAN_* CUDA_*
    SDKROOT DEVELOPER_DIR MACOSX_DEPLOYMENT_TARGET INCLUDE LIB VCINSTALLDIR VSINSTALLDIR WINDOWSSDK*
    ASDF_* MISE_* NIX_* IN_NIX_SHELL HOMEBREW_* DOCKER_HOST DOCKER_CONTEXT
    SSL_CERT_FILE SSL_CERT_DIR REQUESTS_CA_BUNDLE CURL_CA_BUNDLE
"""
# These match the above, but belong to one desktop session, to an agent, or to Nightshift, or wait for input.
_NOT_TOOLCHAINS = """
    NIGHTSHIFT_* DSH_* CODEX_* CLAUDE* OPENCODE_* XDG_* QT_* GTK_* WINDOWPATH CDPATH FPATH MAILPATH
    PYTHONINSPECT PYTHONBREAKPOINT PYTHONSTARTUP NODE_CHANNEL_* *EDITOR *PAGER *BROWSER
"""
_SECRET_NAME = re.compile(
    r"KEY|TOKEN|SECRET|PASSW|PASSPHRASE|CREDENTIAL|AUTH(?!OR)|COOKIE|(^|_)(PASS|PWD|PAT|DSN)($|_)|^BUNDLE_.*__",
    re.I,
)
_SECRET_VALUE = re.compile(
    r"""://[^/\s]*@                                  # a URL with a user or a password
    | (key|token|secret|passw\w*|pwd|auth\w*|sig\w*)["']?\s*[=:]
    | --?[\w.-]*(key|token|secret|password)\s
    | (?<![\w/\\-])(sk|pk|gh[pousr]|github_pat|glpat|xox[a-z]|npm|pypi|hf)[-_][A-Za-z0-9_-]*[A-Za-z0-9]{12}
    | \b(AKIA[A-Z0-9]{16}|eyJ[\w-]{16}|Bearer\s) | -----BEGIN
    | https?://\S*[A-Za-z0-9_]{24}                   # a URL with a token for its path
    """,
    re.I | re.X,
)
_SEARCH_PATH = "PATH"

_EDITORS = (
    "EDITOR VISUAL GIT_EDITOR GIT_SEQUENCE_EDITOR GH_EDITOR HGEDITOR JJ_EDITOR SVN_EDITOR KUBE_EDITOR "
    "SUDO_EDITOR SYSTEMD_EDITOR PSQL_EDITOR BROWSER GH_BROWSER"
)
_PAGERS = "PAGER GIT_PAGER GH_PAGER MANPAGER PSQL_PAGER SYSTEMD_PAGER AWS_PAGER BAT_PAGER"
# A task has no terminal and no input, so most prompts fail by themselves. These would open a window.
UNATTENDED_VARIABLES = {
    **dict.fromkeys(_EDITORS.split(), "true"),
    **dict.fromkeys(_PAGERS.split(), "cat"),
    # Empty, it also overrides core.askPass. Credential helpers still answer.
    "GIT_ASKPASS": "",
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_MERGE_AUTOEDIT": "no",
    "GCM_INTERACTIVE": "never",
    "GH_PROMPT_DISABLED": "1",
    "SSH_ASKPASS": "false",
    "SSH_ASKPASS_REQUIRE": "never",
    "SUDO_ASKPASS": "false",
    "DEBIAN_FRONTEND": "noninteractive",
    "PIP_NO_INPUT": "1",
    "COMPOSER_NO_INTERACTION": "1",
    "COREPACK_ENABLE_DOWNLOAD_PROMPT": "0",
    "TF_INPUT": "0",
}


def any_of(globs: str) -> re.Pattern[str]:
    """A pattern for the names that match one of the globs, in any letter case."""
    return re.compile("|".join(map(translate, globs.split())), re.I)


_TOOLCHAIN = any_of(_TOOLCHAINS)
_NOT_TOOLCHAIN = any_of(_NOT_TOOLCHAINS)


def toolchain_variables(terminal: Mapping[str, str]) -> dict[str, str]:
    """PATH and the variables that choose or configure a toolchain, but none that looks like a secret."""
    secrets = [value for name, value in terminal.items() if _is_a_secret(name, value)]
    chosen = {}
    for name, value in terminal.items():
        if not _TOOLCHAIN.match(name) or _NOT_TOOLCHAIN.match(name) or _SECRET_NAME.search(name):
            continue
        # A folder may well be called "api-key:", and without PATH nothing would be found.
        if name == _SEARCH_PATH or not _holds_a_secret(value, secrets):
            chosen[name] = value
    return chosen


def named_variables(terminal: Mapping[str, str], names: Iterable[str]) -> dict[str, str]:
    """The variables that the user asked for by name. Raises BadInput if one is not set."""
    named = {}
    for name in (part.strip() for given in names for part in _names_in(given)):
        if name not in terminal:
            cause = tr("The variable {name} is not set in this terminal.").format(name=name[:40])
            raise BadInput(cause, tr("Export it, and give --env its name without a $."))
        named[name] = terminal[name]
    return named


def locale_of(terminal: Mapping[str, str]) -> str:
    """Returns the terminal's locale, such as zh_CN.UTF-8. Empty if it names no country, as C does not."""
    name = terminal.get("LC_ALL") or terminal.get("LC_MESSAGES") or terminal.get("LANG") or ""
    return name if "_" in name else ""


def _names_in(given: str) -> list[str]:
    # It may be a value, typed with a $ or after an =, so the error does not repeat it.
    if not re.fullmatch(r"\s*[A-Za-z_]\w*(\s*,\s*[A-Za-z_]\w*)*\s*", given):
        raise BadInput(
            tr("--env takes the name of a variable, not its value."),
            tr("Export it, and give --env its name without a $."),
        )
    return given.split(",")


def _holds_a_secret(value: str, secrets: list[str]) -> bool:
    return bool(_SECRET_VALUE.search(value)) or any(secret in value for secret in secrets)


def _is_a_secret(name: str, value: str) -> bool:
    """Whether it looks like a secret. A path is none, even under a name such as PWD or SSH_AUTH_SOCK."""
    is_path = value.startswith(("/", "~")) or value[1:3] == ":\\"
    is_a_word = value.isalpha() and value.islower() and len(value) < 2 * SHORTEST_SECRET
    return bool(_SECRET_NAME.search(name)) and len(value) >= SHORTEST_SECRET and not (is_path or is_a_word)
