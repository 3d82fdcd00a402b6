"""Remote branches as bases. Only `fetch` asks a server. Every call blocks."""

from nightshift_desktop.errors import BadInput
from nightshift_desktop.git.program import GitError, without_passwords
from nightshift_desktop.git.repository import HEADS, Repository
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import headline

REMOTES = "refs/remotes/"


def bases_of(repository: Repository) -> list[str]:
    """The local branches and then the remote ones, each with the latest first, and none of Nightshift's."""
    options = ("--sort=-committerdate", "--format=%(if)%(symref)%(then)%(else)%(refname:strip=2)%(end)")
    names = [
        name
        for refs in (HEADS, REMOTES)
        for name in repository.git.text("for-each-ref", *options, refs).split()
    ]
    return [name for name in names if "nightshift" not in name.split("/")[:-1]]


def remote_base(repository: Repository, wanted: str | None) -> str | None:
    """The remote branch that --base names, or None if it names none. Raises BadInput if it is unknown."""
    name = (wanted or "").removeprefix(REMOTES)
    if "/" not in name or name in repository.branches() or _split(repository, name) is None:
        return None
    name = (
        repository.git.run("symbolic-ref", "--quiet", REMOTES + name, allow=[1, 128]).stdout.decode().strip()
        or name
    )
    name = name.removeprefix(REMOTES)
    if repository.git.answer("show-ref", "--verify", "--quiet", REMOTES + name) is None:
        cause = tr('{folder} has no remote branch "{branch}".')
        cause = cause.format(folder=repository.root, branch=headline(name, 100))
        raise BadInput(cause, tr("Run `git fetch`, and give --base a name that `git branch -r` lists."))
    return name


def tracking_branch(repository: Repository, name: str) -> str:
    """The local branch that tracks a remote one. If there is none, it is made, as `git switch` would."""
    _, short = _split(repository, name) or ("", name)
    upstreams = _upstreams(repository)
    tracking = [local for local, upstream in upstreams.items() if upstream == REMOTES + name]
    if tracking and short not in tracking:
        return tracking[0]
    if short not in upstreams:
        repository.as_user.run("branch", "--track", "--", short, REMOTES + name)
    elif upstreams[short] not in ("", REMOTES + name):
        cause = tr('No local branch tracks "{branch}", so there is nothing to merge the work into.')
        remedy = tr("Make one with `git branch --track NAME {branch}`.")
        raise BadInput(cause.format(branch=name), remedy.format(branch=name))
    return short


def fetch(repository: Repository, name: str) -> tuple[str | None, str | None]:
    """Fetches a remote branch. Gives its last known tip, and what went wrong, if anything did."""
    problem = None
    remote, short = _split(repository, name) or name.split("/", 1)
    options = ("--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--no-prune")
    try:
        repository.as_user.run("fetch", *options, "--", remote, f"+{HEADS}{short}:{REMOTES}{name}")
    except GitError as error:
        problem = headline(without_passwords(error.said or error.cause), 200)
    return repository.git.commit_at(REMOTES + name), problem


def lag_warning(repository: Repository, base: str, starts_from: str | None) -> tuple[str, str] | None:
    """The cause and the remedy, if the base lacks commits that its remote had at the last fetch.

    A task that `starts_from` a remote branch is warned only if the base cannot simply catch up.
    """
    upstream = REMOTES + starts_from if starts_from else _upstreams(repository).get(base, "")
    if not upstream.startswith(REMOTES) or not (repository.git.commit_at(upstream) and repository.tip(base)):
        return None
    counts = repository.git.text("rev-list", "--left-right", "--count", f"{HEADS}{base}...{upstream}", "--")
    ahead, behind = map(int, counts.split())
    values = {"base": base, "remote": upstream.removeprefix(REMOTES), "count": behind}
    if behind and not starts_from:
        cause = tr("{base} is behind {remote}, so tasks run on old code. Missing commits: {count}.")
        return cause.format(**values), tr("Pull, or use --base {remote}.").format(**values)
    if behind and ahead:
        cause = tr("{base} and {remote} have diverged, so work from {remote} may conflict with {base}.")
        return cause.format(**values), tr("Pull before you accept it.")
    return None


def _upstreams(repository: Repository) -> dict[str, str]:
    """Each local branch, with the ref that it tracks or else an empty text."""
    lines = repository.git.text("for-each-ref", "--format=%(refname:strip=2) %(upstream)", HEADS)
    return dict(line.split(" ") for line in lines.split("\n") if line)


def _split(repository: Repository, name: str) -> tuple[str, str] | None:
    """The remote and its own name for the branch. A remote's name may have a slash in it too."""
    remotes = [one for one in repository.git.text("remote").split() if name.startswith(f"{one}/")]
    remote = max(remotes, key=len, default=None)
    return (remote, name.removeprefix(f"{remote}/")) if remote else None
