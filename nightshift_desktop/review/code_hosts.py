"""Which site and project a remote's address names, and that site's page for a new pull request."""

import re
from dataclasses import dataclass
from urllib.parse import quote

from nightshift_desktop.git.program import without_passwords

_ON_THE_WEB = re.compile(r"(?P<scheme>https?)://(?P<host>[^/]+)/(?P<path>[^?#]+)(?:[?#].*)?")
_OTHER_URL = re.compile(r"(?:ssh|git|git\+ssh|ssh\+git)://(?:[^@/]+@)?(?P<host>[^/:]+)(?::\d+)?/(?P<path>.+)")
# One letter is a drive, and two colons follow the name of a helper program.
_AS_FOR_SCP = re.compile(r"(?:[^@/]+@)?(?P<host>[^/:]{2,}):(?!:|//)(?P<path>.+)")
# These take ssh on a host of its own too, and people with two accounts add an ending in their ssh config.
_KNOWN_SITE = re.compile(
    r"(?:ssh\.|altssh\.)?(github\.com|gitlab\.com|bitbucket\.org|dev\.azure\.com)(?:[-_][\w-]+)?"
)
_AZURE = "dev.azure.com"
_PRINTED_PAGE = re.compile(
    r"^remote:.*?(https?://[!-~]+/(?:pulls?|merge_requests|pull-requests|pullrequest\w*|compare)\b[!-~]*)",
    re.MULTILINE,
)
_NOT_GITHUB = re.compile(r"/(?:merge_requests|pull-requests|pullrequest\w*|pulls)\b|/compare/commits\?")


@dataclass(frozen=True)
class HostedProject:
    """A project on a site. `site` is None where the host is only a name from the user's ssh config."""

    scheme: str
    site: str | None
    path: str

    @property
    def owner(self) -> str:
        return self.path.partition("/")[0]

    def may_be_a_fork_of(self, other: "HostedProject") -> bool:
        is_same_site = self.site == other.site or None in (self.site, other.site)
        return is_same_site and self.owner.lower() != other.owner.lower()


def hosted_at(address: str) -> HostedProject | None:
    """The project at this address. None for a folder, or a remote that a helper program reaches."""
    address = without_passwords(address)
    if found := _ON_THE_WEB.fullmatch(address):
        return HostedProject(found["scheme"], found["host"].lower(), _bare(found["path"]))
    found = _OTHER_URL.fullmatch(address) or _AS_FOR_SCP.fullmatch(address)
    if found is None:
        return None
    host = found["host"].lower()
    path = _bare(found["path"])
    if known := _KNOWN_SITE.fullmatch(host):
        host = known[1]
    if host == "vs-ssh.visualstudio.com":
        host = _AZURE
    if host == _AZURE:
        project, _, name = path.removeprefix("v3/").rpartition("/")
        path = f"{project}/_git/{name}"
    return HostedProject("https", host if "." in host else None, path)


def page_to_open(address: str, base: str, branch: str) -> str | None:
    """The web page for a new pull request, or None if the address does not tell."""
    hosted = hosted_at(address)
    if hosted is None or hosted.site is None:
        return None
    project = f"{hosted.scheme}://{hosted.site}/{hosted.path}"
    source = quote(branch)
    target = quote(base)
    if "gitlab" in hosted.site:
        query = f"merge_request%5Bsource_branch%5D={source}&merge_request%5Btarget_branch%5D={target}"
        return f"{project}/-/merge_requests/new?{query}"
    if hosted.site == "bitbucket.org":
        return f"{project}/pull-requests/new?source={source}&dest={target}"
    if "/_git/" in hosted.path:
        return f"{project}/pullrequestcreate?sourceRef={source}&targetRef={target}"
    if "github" in hosted.site:
        return f"{project}/compare/{target}...{source}?expand=1"
    return None


def printed_page(push_output: str) -> str | None:
    """The page for a pull request that the server named in its answer to a push."""
    found = _PRINTED_PAGE.search(without_passwords(push_output))
    return found[1] if found else None


def may_be_on_github(page: str | None) -> bool:
    return page is None or not _NOT_GITHUB.search(page)


def _bare(path: str) -> str:
    return path.strip("/").removesuffix(".git")
