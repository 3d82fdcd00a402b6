"""Database clients, by the statements in their arguments or on their standard input."""

import re

from nightshift_desktop.guard.call import Call, Rule, each, parsed
from nightshift_desktop.guard.effects import Change

_LITERALS_AND_COMMENTS = re.compile(r"'[^']*'|--[ \t][^\n]*|/\*[^*]*\*/")
_SQL = re.compile(
    r"(?:^|[;()=]|^-[ce])[ \t]*+(?:drop\s|truncate\s|delete\s+from\s|update\s+\S+\s+set\s"
    r"|alter\s+table\s[^;]{0,300}?\sdrop\s)",
    re.IGNORECASE | re.MULTILINE,
)
DESTRUCTIVE = {
    "psql mysql mariadb clickhouse-client cqlsh sqlcmd": _SQL,
    "redis-cli valkey-cli": re.compile(r"^(flushall|flushdb|del|unlink|shutdown)\b", re.I | re.MULTILINE),
    "mongo mongosh": re.compile(r"\.(drop\w*|delete(One|Many)|remove)\s*\("),
}


def _says(call: Call, destructive: re.Pattern[str]) -> bool:
    return any(
        destructive.search(_LITERALS_AND_COMMENTS.sub(" ", text)) for text in (*call.words, call.stdin())
    )


def _server_client(destructive: re.Pattern[str]) -> Rule:
    return lambda call: call.irreversible() if _says(call, destructive) else call.opaque()


def _file_client(call: Call) -> None:
    """Judges a client of a database that is a file, which a snapshot may hold."""
    files = [
        name for name in parsed(call.words, "-cmd -c -init -separator").operands[:1] if name != ":memory:"
    ]
    if _says(call, _SQL):
        call.touch(Change.WIPE, *(name.removeprefix("file:").partition("?")[0] for name in files))
    call.opaque()


RULES: dict[str, Rule] = {
    **{name: _server_client(pattern) for names, pattern in DESTRUCTIVE.items() for name in names.split()},
    **each("sqlite3 duckdb", _file_client),
}
