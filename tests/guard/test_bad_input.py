"""Whatever comes in, a verdict comes out."""

import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from nightshift_desktop.guard import action_of, limits
from nightshift_desktop.guard.rules import RULES

# Judging changes nothing, so the examples can share one folder.
fuzz = settings(max_examples=300, suppress_health_check=list(HealthCheck))
PIECES = r"""; && || | & ( ) { } $( ` ' " \ < > >> << <<< <<E E ${ $x ${x% $(( [[ ]] * ? [ ~ {a,b} {} = x= # !
    for in do done if then fi case esac while read cd eval trap -c -rf -i -I -exec -name -o -delete -- -
    . .. / src link ../outside reset --hard exec run 说"""
WORDS = st.sampled_from([*PIECES.split(), "\n", "", "\0", "\ud800"])
PROGRAMS = st.sampled_from(sorted(RULES))
SOUP = st.builds(str.join, st.sampled_from(["", " "]), st.lists(WORDS | PROGRAMS, max_size=12))


@pytest.mark.parametrize(
    "command",
    [
        "echo " + "a" * limits.MAX_COMMAND_LENGTH,
        "echo " + "$(echo " * 100 + ")" * 100,
        "( " * 5000 + "ls" + " )" * 5000,
        "sudo " * 100 + "ls",
        "f() { f; }; f",
        "echo " + "{a,b}" * 40,
        "x=aaaaaaaa;" + "x=$x$x;" * 40,
        "for a in {1..99}; do for b in {1..99}; do for c in {1..99}; do :; done; done; done",
        ")" * 90_000,
        "echo 'unclosed",
        "rm a\0b",
    ],
    ids=lambda command: ascii(command[:16]),
)
def test_what_cannot_be_read_is_refused_whatever_the_policy(judge, command):
    assert judge(command, policy={"one_way_terminal": "proceed"}).decision == "refuse"


def test_long_commands_within_the_limits_are_read(judge):
    assert judge(" && ".join(["ls"] * 2000)).level == "two_way"
    assert judge("cat > a <<'E'\n" + "说 ) ' $(\n" * 9000 + "E").level == "two_way"


@pytest.mark.slow
@fuzz
@given(SOUP | st.text(max_size=40))
def test_any_text_gets_a_verdict(judge, command):
    verdict = judge(command, forbidden={"path": "migrations/**"})
    assert verdict.reason
    json.dumps(verdict.to_json(), ensure_ascii=False).encode()


@pytest.mark.slow
@fuzz
@given(PROGRAMS, st.lists(WORDS, max_size=6))
def test_no_arguments_hide_the_next_command(judge, program, words):
    quoted = " ".join("'" + word.replace("'", "") + "'" for word in words)
    assert judge(f"{program} {quoted}\nrm -rf ../outside").decision == "refuse"


@fuzz
@given(SOUP)
def test_quoted_text_is_never_a_command(judge, text):
    text = text.replace("'", "").replace("\0", "")
    assert judge(f"echo '{text}'").level == "two_way"
    assert judge(f"cat <<'END'\n{text}\nEND").level == "two_way"


@fuzz
@given(
    st.sampled_from(["bash", "write", "apply_patch", "working_directory", "?"]),
    st.dictionaries(
        st.sampled_from(["command", "workdir", "file_path", "patchText", "source", "cd"]),
        st.none() | st.integers() | SOUP | st.lists(WORDS | st.none(), max_size=2),
    ),
    st.sampled_from([None, "move", "delete", "execute"]),
)
def test_any_arguments_get_a_verdict(judge, folder, tool, arguments, kind):
    action = action_of(tool, arguments, folder, kind)
    assert "\n" not in action.describe()
    assert judge(action).reason
