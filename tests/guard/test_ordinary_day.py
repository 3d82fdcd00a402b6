"""Ordinary coding must run without refusals."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

DAYS = {
    "python": r"""
        python3 -m venv .venv && source .venv/bin/activate && pip install -e '.[dev]' 2>&1 | tail -5
        uv sync --all-extras && uv run pytest -q -x tests/test_a.py::test_b[c-1] -k "not slow"
        PYTHONPATH=src python -m pytest --cov=src > /tmp/pytest.log 2>&1; echo "exit: $?"
        ruff check --fix . && ruff format . && mypy src || true
        python - <<'EOF' 2>&1 | tail -20⏎import os⏎print(f"{os.getcwd()!r} $x `y`", 1 << 3)⏎EOF
        python -c "⏎import json⏎print(json.dumps({'a': [1, 2]}))⏎"
        cat > src/new.py << 'EOF'⏎def f():⏎    return "it's"⏎EOF⏎python src/new.py
        find . -name "*.pyc" -delete; find . -name __pycache__ -type d -prune -exec rm -rf {} +
        rm -rf build/ dist/ *.egg-info .pytest_cache htmlcov .coverage && python -m build
        pip freeze > requirements.txt
        python manage.py migrate && alembic upgrade head
        nohup uvicorn app:app --port 8000 >/tmp/server.log 2>&1 & PID=$!; sleep 2; kill $PID
        curl -s -X DELETE http://localhost:8000/items/1 -w '%{http_code}\n' -o /dev/null
        sqlite3 app.db ".schema" "select count(*) from users"
        """,
    "node": r"""
        rm -rf node_modules package-lock.json && npm install
        cd web && npm ci && npm run build -- --mode=production && cd ..
        CI=true NODE_OPTIONS=--max-old-space-size=4096 npx jest --runInBand 2>&1 | grep -E 'FAIL|PASS'
        npx tsc --noEmit; npx eslint 'src/**/*.{ts,tsx}' --fix; npx prettier --write .
        pnpm --filter web exec vitest run && yarn add -D rimraf && yarn rimraf dist
        node -e 'console.log(`${1 + 1}`)'
        jq '.version = "1.0.1"' package.json > package.tmp && mv package.tmp package.json
        tmp=$(mktemp) && jq . package.json > "$tmp" && mv "$tmp" package.json
        mkdir -p src/{components,hooks} && cp -r web/. dist/ && cp .env .env.local
        lsof -ti:3000 | xargs -r kill -9
        for i in {1..30}; do curl -sf localhost:3000 && break; sleep 1; done
        """,
    "go": r"""
        go mod tidy && go vet ./... && go test -race -run 'TestA|TestB$' ./... -coverprofile=/tmp/c.out
        CGO_ENABLED=0 GOOS=linux go build -ldflags "-X main.v=$(git describe --tags)" -o bin/app ./cmd/app
        test -z "$(gofmt -l .)" || gofmt -w .
        export PATH=$PATH:$(go env GOPATH)/bin; golangci-lint run
        for p in $(go list ./...); do go test "$p" || echo "FAIL $p" >> failures.txt; done
        rm -rf bin vendor && make -j"$(nproc)" build
        """,
    "rust": r"""
        . "$HOME/.cargo/env" && cargo build --release 2>&1 | head -50
        cargo fmt --all -- --check && cargo clippy --all-targets -- -D warnings
        RUST_BACKTRACE=1 timeout 300 cargo +nightly test -- --nocapture |& tee /tmp/test.log
        cargo clean; rm -rf target; cargo publish --dry-run
        time ./target/debug/app < notes.txt > out.txt && diff -u out.txt <(sort notes.txt)
        """,
    "any": r"""
        git status --short && git diff --stat HEAD~1 && git log --oneline @{u}..HEAD | head
        git checkout -b fix/import && git add -A && git commit -m "Fix the importer" -m "It's done."
        git stash && git pull --rebase && git stash pop; git show stash@{0} HEAD^{tree}
        git checkout -- src/app.py; git mv notes.txt src/; git reset --soft HEAD~1
        git clone --depth 1 https://example.invalid/a.git /tmp/clone-123; cd /tmp/clone-123; rm -rf .git
        grep -rl old src | xargs sed -i 's/old/new/g'
        find src -name '*.py' -exec sed -i -e 's/a/b/' {} \; -exec wc -l {} +
        sed -n '10,40p' src/app.py; awk -F, '$3 > 1 {print $1}' data/big.csv | sort | uniq -c
        ls -la ~/.config /usr/lib 2>/dev/null; cat /etc/os-release; which node || echo "none" >&2
        set -euo pipefail⏎n=0⏎while [ $n -lt 3 ]; do n=$((n+1)); make test > "run-$n.log"; done
        for i in $(seq 1 5); do make test > /tmp/run-$i.log 2>&1; done
        for ((i=0; i<3; i++)); do echo $i > part$i.txt; done; ((i++)); echo ${#i} ${i:0:1}
        if [[ -f .env && ! -d "x" ]]; then export $(grep -v '^#' .env | xargs); fi
        [ -d dist ] && rm -r dist; [[ $x =~ ^v[0-9]+$ ]] && echo "${x//\//_}" ${PIPESTATUS[0]}
        while read -r a b; do echo "$a"; done < notes.txt
        grep -c a > count.txt <<< "a b"
        tar czf /tmp/backup.tgz src && tar xzf vendor.tgz && unzip -o a.zip -d dist
        docker build -t app . && docker compose up -d && docker compose logs --tail 20
        echo "完成 ✓" > 说明.md; printf '%s\n' a b >> notes.txt; echo 5$ a$
        exec > >(tee run.log) 2>&1
        cat <<EOF > config.yml⏎name: $(basename "$PWD")⏎home: ${HOME}⏎cost: \$5 (it's "so")⏎EOF
        """,
}


@pytest.mark.parametrize("day", DAYS)
def test_nothing_is_refused(misjudged, day):
    assert not misjudged(DAYS[day], "two_way", "unknown", "one_way_recoverable")


@pytest.mark.parametrize("day", ["python", "node", "go", "rust"])
def test_nor_under_a_contract_about_other_files(judge, day):
    terms = {"forbidden": [{"path": "migrations/**"}], "snapshot": {"exclude": ["data/"]}}
    commands = [line.strip().replace("⏎", "\n") for line in DAYS[day].splitlines()]
    assert [command for command in commands if judge(command, **terms).decision == "refuse"] == []


LINES = [line.strip().replace("⏎", "\n") for day in DAYS.values() for line in day.strip().splitlines()]


@pytest.mark.slow
@settings(max_examples=200, suppress_health_check=list(HealthCheck))
@given(st.lists(st.sampled_from(LINES), max_size=3), st.sampled_from(["", " 2>&1", " > /dev/null | cat"]))
def test_no_line_swallows_the_next(judge, folder, lines, ending):
    outside = folder.parent / "outside"
    assert str(outside) in judge("\n".join([*lines, f"rm -rf '{outside}'{ending}"])).paths
