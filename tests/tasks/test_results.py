"""What an agent's last words, and what it changed, make of a task. The answers are model-written."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nightshift_desktop.tasks.results import UNATTENDED, result_of

QUESTIONS = [
    "I found two config files. Which one do you want?",
    "**Which one do you want?**",
    "Which one do you want?\n\n1. config.toml\n2. config.yaml",
    "Which one?\n- config.toml\n- config.yaml\n\nTell me, and I will go on.",
    "Should I drop the table? Let me know.",
    "Shall I go on? 🙂",
    "有两个配置文件。你想改哪一个？",
    "需要我继续吗",
    "どちらを使いますか。",
    "¿Cuál prefieres?",
    "أي ملف تريد؟",
    "Ποιο αρχείο θέλετε;",
    "Lequel voulez-vous ?",
]
STATEMENTS = [
    "",
    "Nothing needed to change.",
    "Why did it fail? The cache was stale.\n\nIt passes now, and I changed nothing.",
    "It already uses `user?.name`, and `a ? b : c`.",
    "See https://example.com/?q=1 or https://example.com/?",
    "The check:\n\n```sh\necho $?\n```",
    "It ends with a semicolon;",
    "I could not finish reading the log, but the tests pass.",
    "All good.\nNEEDS ANSWER: none",
    "都好了。\n**NEEDS ANSWER：** 无",
    "It reads:\n\n```yaml\nneeds_answer: true\n```",
    'The parser now knows "NEEDS ANSWER:" too.',
]


@pytest.mark.parametrize("answer", QUESTIONS)
def test_a_task_that_changed_nothing_and_asks_is_a_question(answer):
    assert result_of(answer, has_changes=False) == "question"
    assert result_of(answer, has_changes=True) == "changed"


@pytest.mark.parametrize("answer", STATEMENTS)
def test_other_answers_are_no_question(answer):
    assert result_of(answer, has_changes=False) == "no_change"


@pytest.mark.parametrize(
    ("last_line", "result"),
    [
        ("NEEDS ANSWER: oak or ash", "question"),
        ("**Needs answer**: oak or ash", "question"),
        ("NEEDS ANSWER：用哪个", "question"),
        ("NEEDS ANSWER: which wood\n- oak\n- ash", "question"),
        ("__NEEDS ANSWER__: oak or ash", "question"),
        ("`NEEDS ANSWER: oak or ash`", "question"),
        ("**NEEDS ANSWER:**\n\nOak or ash", "question"),
        ("```\nCOULD NOT FINISH: no network\n```", "gave_up"),
        ("COULD NOT FINISH — no network", "gave_up"),
        ("The rest is left. COULD NOT FINISH: no network", "gave_up"),
        ("COULD NOT FINISH: the push was refused.", "gave_up"),
        ("> **COULD NOT FINISH:** no network\n", "gave_up"),
    ],
)
def test_the_last_line_counts_even_with_changes(last_line, result):
    assert result_of(f"I did half.\n\n{last_line}", has_changes=True) == result


def test_the_agent_is_told_the_words_that_are_read():
    assert '"NEEDS ANSWER: "' in UNATTENDED
    assert '"COULD NOT FINISH: "' in UNATTENDED


@given(st.text())
def test_no_words_turn_no_change_into_a_change(answer):
    assert result_of(answer, has_changes=False) != "changed"
