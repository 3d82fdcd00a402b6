"""Tools whose work lies beyond any snapshot: containers, clouds, registries, shared databases, disks."""

from nightshift_desktop.guard.rules.forms import Forms

_ALWAYS = Forms("")
_CONTAINERS = Forms(
    "rm|rmi|push",
    "container|image|volume|network|system|builder|buildx|secret|service|stack rm|remove|prune|reset|push",
    "compose down -v|--volumes|--rmi",
    "compose rm|push",
    "build|buildx --push",
)

IRREVERSIBLE = {
    # Containers
    "docker podman nerdctl": _CONTAINERS,
    "docker-compose podman-compose": Forms("down -v|--volumes|--rmi", "rm|push"),
    "kubectl oc": Forms("delete|drain|apply|replace|patch|scale", "rollout undo|restart"),
    "helm": Forms("uninstall|delete|rollback|install|upgrade|push"),
    "kind minikube eksctl": Forms("delete"),
    # Clouds
    "terraform tofu terragrunt": Forms("destroy|apply", "state rm|push", "workspace delete"),
    "pulumi": Forms("destroy|up", "stack rm"),
    "cdk sam serverless sls": Forms("destroy|deploy|delete|remove"),
    "aws": Forms(
        "s3 rm|rb|mv",
        "s3 sync --delete",
        "* delete*|terminate-*|purge-*|deregister-*|remove-*|batch-delete-*",
    ),
    "gcloud az doctl": Forms("... delete|delete-batch|purge|deploy", "storage rm"),
    "gsutil": Forms("rm|rb|mv", "rsync -d"),
    "rclone": Forms("delete|deletefile|purge|sync|move|rmdir|rmdirs"),
    "fly flyctl heroku vercel netlify wrangler firebase": Forms(
        "deploy|publish|rm|remove", "... destroy|delete|*:destroy|*:delete|*:reset", "--prod"
    ),
    "gh glab": Forms(
        "* delete|delete-asset",
        "repo archive",
        "pr|mr merge",
        "release create|upload",
        "api ... DELETE",
        "api -XDELETE|--method=DELETE",
    ),
    # Publishing
    "npm pnpm yarn bun lerna": Forms("publish|unpublish|deprecate", "npm publish"),
    "cargo": Forms("publish|yank", "+* publish|yank"),
    "uv poetry hatch flit pdm maturin vsce changeset deno": Forms("publish|upload"),
    "twine": Forms("upload"),
    "gem": Forms("push|yank"),
    "mvn mvnw gradle gradlew": Forms("... deploy|publish"),
    "dotnet": Forms("nuget push|delete"),
    "goreleaser": Forms("release"),
    # Databases; SQL itself is in databases.py
    "dropdb dropuser": _ALWAYS,
    "pg_restore": Forms("-c|--clean"),
    "mongorestore": Forms("--drop"),
    "mysqladmin": Forms("drop"),
    "prisma": Forms("migrate reset", "db push --force-reset|--accept-data-loss"),
    "supabase": Forms("db reset"),
    "rails rake": Forms("... db:drop*|db:reset|db:purge|db:schema:load"),
    "manage.py django-admin": Forms("flush|reset_db"),
    "artisan": Forms("migrate:fresh|migrate:reset|db:wipe"),
    # The machine
    "mkfs mke2fs mkswap wipefs blkdiscard lvremove shutdown reboot poweroff halt userdel": _ALWAYS,
    "diskutil": Forms("erase*|partitionDisk"),
    "zfs zpool": Forms("destroy"),
    "crontab": Forms("-r"),
    "apt apt-get dnf yum brew": Forms("remove|purge|autoremove|uninstall"),
}
READS_ONLY = {
    "docker podman": Forms("ps|images|logs|inspect|version|info"),
    "kubectl": Forms("get|describe|logs|version"),
    "npm pnpm": Forms("ls|list|view|outdated"),
    "pip": Forms("list|show|freeze"),
    "go": Forms("version|doc"),
}
_REHEARSALS = {"--dry-run", "--dryrun", "--dry-run=client", "--dry-run=server", "--snapshot", "--help"}


def _by_program(table: dict[str, Forms]) -> dict[str, Forms]:
    return {name: forms for names, forms in table.items() for name in names.split()}


_IRREVERSIBLE = _by_program(IRREVERSIBLE)
_READS_ONLY = _by_program(READS_ONLY)


def is_irreversible(program: str, words: list[str]) -> bool:
    return program in _IRREVERSIBLE and _REHEARSALS.isdisjoint(words) and _IRREVERSIBLE[program].match(words)


def only_reads(program: str, words: list[str]) -> bool:
    # After an option, the word that looks like the subcommand may be that option's value.
    return program in _READS_ONLY and _READS_ONLY[program].match(words[:1])
