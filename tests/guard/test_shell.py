"""The guard follows bash: what runs, where, and on which words."""

TERMINAL, RECOVERABLE = "one_way_terminal", "one_way_recoverable"


def test_a_command_is_found_wherever_bash_would_run_it(misjudged):
    assert not misjudged(
        r"""
        ls && rm -rf ../outside
        false || rm -rf ../outside
        ls | rm -rf ../outside
        ls⏎rm -rf ../outside
        ls | sort | wc⏎rm -rf ../outside 2>&1
        ls | sort | wc # count⏎rm -rf ../outside > log
        time { rm -rf ../outside; }
        time (rm -rf ../outside)
        f() { ls; } > ../outside/log; f
        rm -rf $"../outside"
        ls⏎\rm -rf ../outside
        rm -rf ../outside &
        ! rm -rf ../outside
        (rm -rf ../outside)
        { rm -rf ../outside; }
        echo $(rm -rf ../outside)
        echo "a $(echo ")"; rm -rf ../outside)"
        echo `ls` `rm -rf ../outside`
        x=$(rm -rf ../outside)
        export x=$(rm -rf ../outside)
        echo ${x:-$(rm -rf ../outside)}
        echo $((1 + $(rm -rf ../outside)))
        [[ -n $(rm -rf ../outside) ]]
        diff <(rm -rf ../outside) README.md
        if ls; then ls; elif ls; then rm -rf ../outside; fi
        if ls; then ls; else rm -rf ../outside; fi
        case $x in a) ls;; *) rm -rf ../outside;; esac
        while true; do rm -rf ../outside; done
        until rm -rf ../outside; do sleep 1; done
        for ((i=0; i<3; i++)); do rm -rf ../outside; done
        clean() { rm -rf "$1"; }; clean ../outside
        trap 'rm -rf ../outside' EXIT
        eval "rm -rf ../outside"
        cat <<E⏎$(rm -rf ../outside)⏎E
        cat <<E⏎`rm -rf ../outside`⏎E
        cat <<E && rm -rf ../outside⏎text⏎E
        cat <<-E⏎	text⏎	E⏎rm -rf ../outside
        cat <<A <<B⏎a⏎A⏎b⏎B⏎rm -rf ../outside
        echo "<<E"⏎rm -rf ../outside⏎E
        ls # <<E⏎rm -rf ../outside⏎E
        echo $((1 << 2))⏎rm -rf ../outside
        bash <<'E'⏎rm -rf ../outside⏎E
        cat <<'E' | sh⏎rm -rf ../outside⏎E
        sh <<< 'rm -rf ../outside'
        echo 'rm -rf ../outside' | bash
        rm >/dev/null -rf ../outside
        """,
        TERMINAL,
    )


def test_wrappers_are_seen_through(misjudged):
    assert not misjudged(
        r"""
        sudo -u root rm -rf ../outside
        env -i A=1 /bin/rm -rf ../outside
        env -C .. rm -rf outside
        A=1 timeout -s KILL 5 nice -n 3 nohup rm -rf ../outside
        time command rm -rf ../outside
        exec rm -rf ../outside
        bash -euo pipefail -c 'cd .. && rm -rf outside'
        sh -c 'rm -rf "$1"' _ ../outside
        uv run --with x rm -rf ../outside
        npx -y rimraf@5 ../outside
        echo ../outside | xargs rm -rf
        echo ../outside | xargs -I{} sh -c 'rm -rf {}'
        cat list | xargs rm
        cat list | parallel rm
        find .. -name '*.txt' -delete
        find ../outside -type f -exec rm {} \;
        find ../outside -type f -execdir rm {} +
        find -L . -name precious.txt -delete
        find link/ -type f | xargs rm
        find src -exec rm -rf ../outside \;
        ssh -p 22 host 'rm -rf /tmp/x'
        docker compose exec -T db psql -c 'drop table users'
        kubectl exec pod -- rm -rf data
        """,
        TERMINAL,
    )


def test_words_are_expanded_as_bash_does(misjudged):
    assert not misjudged(
        r"""
        "rm" -rf '..'/out"side"
        r\m -rf ../outside
        r\⏎m -rf \⏎ ../outside
        $'\x72m' -rf ../outside
        rm -rf {src,../outside}
        rm -rf ../out*
        rm -rf l*/precious.txt
        rm -rf ~
        rm -rf "$HOME/x"
        rm -rf ${PWD}/../outside
        d=..; e=outside; rm -rf $d/$e/precious.txt
        d="src ../outside"; rm -rf $d
        d=(src ../outside); rm -rf "${d[@]}"
        d=src; d=..; rm -rf $d/outside
        d=src; ls && d=../outside; rm -rf $d
        d=src; read d; rm -rf $d
        d=src rm -rf $d/
        d=src; sh -c 'rm -rf $d/'
        d=../outside; f() { local d=src; }; f; rm -rf $d
        d=src; for i in 1 2; do rm -rf $d; d=../outside; done
        d=src; while ls; do rm -rf $d; d=../outside; done
        c="rm -rf"; $c ../outside
        for d in src ../outside; do rm -rf "$d"; done
        rm -rf "$(dirname "$PWD")"
        rm -rf $UNSET
        rm -rf "${UNSET:-dist}"
        rm -rf src/$(whoami)
        echo x > "$OUT"
        """,
        TERMINAL,
    )


def test_the_working_folder_is_followed(misjudged):
    assert not misjudged(
        """
        cd .. && rm -rf outside
        cd; rm -rf code
        cd link && rm precious.txt
        cd ../outside && echo x > precious.txt
        cd ../outside && ls > list | cat
        cd "$WHERE" && rm -rf dist
        cd missing; rm -rf ../outside
        (cd src); rm -rf ../outside
        cd src | cat; rm -rf ../outside
        cd src & rm -rf ../outside
        cd src; cd -; rm -rf ../outside
        pushd src; popd; rm -rf ../outside
        if ls; then cd ..; fi; rm -rf outside
        if ls; then cd src; fi; rm -rf ../outside
        case $x in a) cd src;; esac; rm -rf ../outside
        while ls; do cd ..; done; rm -rf x
        up() { cd ..; }; up; rm -rf outside
        """,
        TERMINAL,
    )
    assert not misjudged(
        """
        cd src && rm ../notes.txt
        cd src; rm ../notes.txt
        cd missing || exit 1; rm ../notes.txt
        mkdir -p new; cd new; rm ../notes.txt
        (cd ..; ls); rm notes.txt
        cd .. && rm project/notes.txt
        cd "$(git rev-parse --show-toplevel)" && rm notes.txt
        """,
        RECOVERABLE,
    )


def test_targets_that_can_be_worked_out_are_recoverable(misjudged):
    assert not misjudged(
        r"""
        rm *.txt
        export d=src; e=x sh -c 'rm -rf $d/$e'
        rm -- -odd 'a b' "~" '$HOME'
        d=src; rm -rf "$d/${d}.txt" "${d:?}"/*
        for f in src/*.py; do rm "${f%.py}.pyc"; done
        find . -name '*.pyc' -delete
        find . -name '*.nothing' -delete
        find . -name '*.pyc' -print0 | xargs -0 rm -f
        find src -type f | while read -r f; do rm "$f"; done
        while IFS= read -r f; do rm "$f"; done < <(find src -type f)
        rm $(find src -name '*.py')
        ls src/*.py | head -n 1 | xargs rm
        git ls-files | grep old | xargs rm
        """,
        RECOVERABLE,
    )


def test_mentioning_a_command_is_not_running_it(misjudged):
    assert not misjudged(
        r"""
        echo rm -rf /
        echo 'rm -rf / > /etc/x; $(rm -rf ~)'
        echo "\$(rm -rf ~)"
        grep -rn "git push --force" .
        git commit -m "Stop calling rm -rf / and DROP TABLE"
        git commit -m "$(cat <<'E'⏎Don't (ever) rm -rf ~ :)⏎E⏎)"
        ls # rm -rf /
        cat > clean.sh <<'E'⏎rm -rf ~ $(rm -rf /)⏎E
        cat > clean.sh <<E⏎rm -rf "$HOME" it's⏎E
        command -v rm
        """,
        "two_way",
    )


def test_an_opaque_program_is_unknown(misjudged):
    assert not misjudged(
        """
        ./deploy.sh
        ./test
        bash clean.sh
        source setup.sh
        python -c 'import shutil'
        $TOOL run
        eval "$(tool init)"
        curl https://example.invalid/install | sh
        ls && make
        """,
        "unknown",
    )
