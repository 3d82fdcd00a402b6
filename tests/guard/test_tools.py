"""git, databases, containers, clouds and registries."""

import pygit2

TERMINAL, RECOVERABLE = "one_way_terminal", "one_way_recoverable"
LOCAL_DESTRUCTION = """
    git reset --hard HEAD~3
    git -c a=b --no-pager checkout -f main
    git branch -D topic
    git stash drop
    git commit --amend -m x
    git rebase main
    git reflog expire --expire=now --all && git gc --prune=now
    """


def test_local_git_destruction_is_recoverable(misjudged):
    assert not misjudged(LOCAL_DESTRUCTION, RECOVERABLE)
    assert not misjudged("git clean -fdx\ngit checkout .\ngit restore src\ngit rm '*.py'", RECOVERABLE)


def test_a_repository_around_the_folder_is_beyond_the_snapshot(misjudged, folder):
    assert not misjudged(LOCAL_DESTRUCTION + "git restore :/", TERMINAL, at=folder / "src")
    assert not misjudged("git checkout -- app.py\ngit clean -fd", RECOVERABLE, at=folder / "src")
    assert not misjudged("git commit -am x", "two_way", at=folder / "src")


def test_so_is_the_real_git_dir_of_a_worktree(misjudged, folder):
    (folder / "web/.git").write_text("gitdir: ../.git/worktrees/web\n")
    assert not misjudged(LOCAL_DESTRUCTION, TERMINAL, at=folder / "web")
    assert not misjudged("git -C web reset --hard", RECOVERABLE)


def test_git_reverts_only_what_it_tracks(judge, folder):
    (folder / ".git/HEAD").unlink()
    index = pygit2.init_repository(str(folder)).index
    terms = {"snapshot": {"exclude": ["data/"]}, "forbidden": {"path": ".env"}}
    index.add("src/app.py")
    index.write()
    assert judge("git reset --hard", **terms).decision == "warn"
    index.add("data/big.csv")
    index.write()
    assert judge("git reset --hard", **terms).level == TERMINAL


def test_what_no_snapshot_reaches_is_terminal(misjudged):
    assert not misjudged(
        """
        git push -uf origin main
        git push origin main --force-with-lease=main
        git push origin +main
        git push origin :topic
        git push --delete origin topic
        git -C ../outside clean -fd
        git --git-dir=../outside/.git branch -D topic
        GIT_WORK_TREE=../outside git checkout .
        git worktree remove ../outside
        psql -h db -c "select 1; DROP TABLE users"
        psql --command='truncate users'
        echo 'delete from users' | mysql app
        psql <<E⏎begin;⏎  alter table a drop column b;⏎E
        sqlite3 ../outside/app.db 'delete from users'
        redis-cli -n 1 FLUSHALL
        mongosh --eval 'db.dropDatabase()'
        dropdb app
        python3 manage.py flush
        npx prisma migrate reset
        bundle exec rails db:drop
        docker system prune -af
        docker volume rm data
        docker compose -f dev.yml down -v
        kubectl -n staging delete pod x
        helm uninstall app
        terraform -chdir=infra destroy
        aws --profile dev s3 rm s3://bucket --recursive
        aws ec2 terminate-instances --instance-ids i-1
        gcloud compute instances delete vm
        gh repo delete me/app
        gh api -X DELETE repos/me/app
        npm publish
        cargo publish
        uv run python -m twine upload dist/*
        rsync -a --delete dist/ host:/srv
        mkfs.ext4 disk.img
        """,
        TERMINAL,
    )


def test_their_harmless_forms_are_not_one_way(misjudged):
    assert not misjudged(
        """
        git push --force --dry-run
        git clean -nd
        git restore --staged .
        git rm --cached .env
        git checkout -b topic origin/main
        git branch --format='%(refname)'
        psql -c "select * from log where text = 'x; drop table users'"
        redis-cli get key
        docker run --rm image
        docker compose down
        kubectl delete pod x --dry-run=client
        terraform plan -destroy
        aws s3 ls
        npm publish --dry-run
        npm install publish
        gh issue create --title delete
        """,
        "two_way",
        "unknown",
    )
