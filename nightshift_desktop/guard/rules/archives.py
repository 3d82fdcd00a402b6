"""Programs that pack, unpack and download."""

from nightshift_desktop.guard.call import Call, Rule, each, parsed
from nightshift_desktop.guard.effects import Change

_CURL_OPTIONS = "-o --output -X --request -H --header -d --data -F -T -u -A -w -m -b -c -D -e -x --output-dir"
_WGET_OPTIONS = "-O --output-document -o -P --directory-prefix --method"


def _unpack_into(call: Call, directory: str) -> None:
    """Which files it overwrites is known only to the archive."""
    call.touch(Change.SAVE, f"{directory}/(unpacked)")
    call.opaque()


def _tar(call: Call) -> None:
    first, *rest = call.words or [""]
    arguments = parsed([first if first.startswith("-") else f"-{first}", *rest], "-f --file -C --directory")
    directory = arguments.value("-C --directory", ".")
    if arguments.has("-x --extract") and not arguments.has("-O --to-stdout"):
        _unpack_into(call, directory)
    elif arguments.has("-c -r -u --create --append --update --delete"):
        call.touch(Change.SAVE, *(name for name in arguments.values("-f --file") if name != "-"))
    if arguments.has("--remove-files"):
        call.move_to(directory)
        call.touch(Change.DELETE, *arguments.operands)


def _unzip(call: Call) -> None:
    arguments = parsed(call.words, "-d")
    if not arguments.has("-l -t -p -v"):
        _unpack_into(call, arguments.value("-d", "."))


def _zip(call: Call) -> None:
    arguments = parsed(call.words, "-x -i")
    call.touch(Change.SAVE, *arguments.operands[:1])
    if arguments.has("-m --move"):
        call.touch(Change.DELETE, *arguments.operands[1:])


def _seven_zip(call: Call) -> None:
    arguments = parsed([word for word in call.words if not word.startswith("-") or word[1:2] == "o"], "-o")
    verb, *operands = arguments.operands or [""]
    if verb in ("x", "e"):
        _unpack_into(call, arguments.value("-o", "."))
    elif verb in ("a", "u", "d"):
        call.touch(Change.SAVE, *operands[:1])
        call.touch(Change.DELETE, *(operands[1:] if "-sdel" in call.words else ()))
    elif verb not in ("l", "t"):
        call.opaque()


def _compress(call: Call) -> None:
    arguments = parsed(call.words, "-S -T")
    if not arguments.has("-c --stdout -l --list -t --test"):
        call.touch(Change.CREATE if arguments.has("-k --keep") else Change.DELETE, *arguments.operands)


def _download(call: Call) -> None:
    is_curl = call.name == "curl"
    arguments = parsed(call.words, _CURL_OPTIONS if is_curl else _WGET_OPTIONS)
    call.touch(
        Change.SAVE, *(name for name in arguments.values("-o --output -O --output-document") if name != "-")
    )
    if arguments.has("-O --remote-name") if is_curl else not arguments.has("-O --output-document --spider"):
        directory = arguments.value("--output-dir -P --directory-prefix", ".")
        call.touch(Change.SAVE, f"{directory}/(downloaded)")
    if arguments.value("-X --request --method").upper() == "DELETE" and not _is_local(arguments.operands):
        call.irreversible()
    else:
        call.opaque()


def _is_local(urls: list[str]) -> bool:
    """Whether a request goes to this computer, as to a server under development."""
    hosts = {url.split("://")[-1].split("/")[0].split(":")[0] for url in urls}
    return bool(hosts) and hosts <= {"localhost", "127.0.0.1"}


RULES: dict[str, Rule] = {
    **each("gzip gunzip bzip2 bunzip2 xz unxz", _compress),
    **each("curl wget", _download),
    **each("7z 7za 7zz", _seven_zip),
    "tar": _tar,
    "unzip": _unzip,
    "zip": _zip,
}
