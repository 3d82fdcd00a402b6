import pytest
from hypothesis import given
from hypothesis import strategies as st

from nightshift_desktop.errors import BadInput
from nightshift_desktop.queue.lists.split import Reason, Skipped, split_list
from tests.support.app import cli


def texts(text):
    return [item.text for item in split_list(text).items]


MARKS = [
    "- {}", "* {}", "+ {}", "• {}", "•\t{}", "·{}", "– {}", "－ {}", "\uf0b7\t{}", "  - {}", "\t* {}",
    "{}", "   {}", "{n}. {}", "{n}.{}", "{n}) {}", "({n}) {}", "（{n}）{}", "{n}、{}", "{n}．{}", "{n}）{}",
    "{n}: {}", "{n} - {}", "{n}\t{}", "【{n}】{}", "{n}\ufe0f\u20e3 {}", "{han}、{}", "（{han}）{}",
    "第{han}，{}", "{circle}{}", "{letter}) {}", "- [ ] {}", "-[ ] {}", "* [] {}", "[ ] {}", "{n}. [ ] {}",
    "☐ {}", "□{}", "【 】{}", "-\u00a0{}", "-\u3000{}",
]  # fmt: skip


@pytest.mark.parametrize("mark", MARKS)
def test_every_mark_gives_the_same_items(mark):
    chores = ["Fix the login", "修复导出", "Update README.md"]
    lines = [
        mark.format(chore, n=n + 1, han="一二三"[n], circle="①②③"[n], letter="abc"[n])
        for n, chore in enumerate(chores)
    ]
    for between in ("\n", "\r\n", "\r", "\n\n", " \n \n", "\u2028"):
        split = split_list("\ufeff" + between.join(lines) + between)
        assert [item.text for item in split.items] == chores
        assert split.prompts() == chores
        assert split.is_evident


@pytest.mark.parametrize("done", ["- [x] b", "- [X] b", "[✓] b", "☑ b", "✅ b", "- 【√】b", "- ~~b~~", "✔️ b"])
def test_a_ticked_item_is_skipped_with_its_lines(done):
    split = split_list(f"- [ ] a\n{done}\n  about b\n  - more about b\n- [ ] c")
    assert split.prompts() == ["a", "c"]
    assert [one.reason for one in split.skipped] == [Reason.FINISHED]


FINISHED_HEADINGS = [
    "## Done", "## DONE ✓", "### ✅ Completed", "## Recently completed", "## Completed tasks (2026)", "Done:",
    "**Done**", "Done\n----", "## Phase 1: set-up (complete)", "## Phase 1 ✅", "## Shipped in 1.2",
    "## Archive", "## Won't do", "## Cancelled", "## ~~Old plan~~", "## 2. Finished",
    "## Done\n### Server",
    "## 已完成", "## 二、已完成的功能", "已完成：", "【已取消】", "## 第一阶段（已完成）",
    "## Done / Won't fix",
]  # fmt: skip


@pytest.mark.parametrize("heading", FINISHED_HEADINGS)
@pytest.mark.parametrize("mark", ["- ", "- [ ] "])
def test_items_under_a_heading_that_means_finished_are_skipped_and_counted(heading, mark):
    split = split_list(f"{mark}a\n\n{heading}\n{mark}old\n{mark}older\n\n## Later\n{mark}b")
    assert [item.text for item in split.items] == ["a", "b"]
    assert split.skipped == (Skipped("old", Reason.FINISHED), Skipped("older", Reason.FINISHED))
    assert not any("old" in prompt for prompt in split.prompts())


@pytest.mark.parametrize(
    "heading",
    [
        "## Not done", "## To be done", "## Complete the login", "## Closed captions", "## Archive page",
        "## Note types", "## 未完成", "## 待完成", "## 完成登录页", "## ✅ Testing", "## Notes",
        "## Todo / Done", "## Phase 1 (done)\n### Remaining", "# Notes\n## Server",
    ],
)  # fmt: skip
def test_open_boxes_under_any_other_heading_are_tasks(heading):
    assert texts(f"{heading}\n- [ ] a\n- [ ] b") == ["a", "b"]


@pytest.mark.parametrize(
    "line",
    [
        "- [-] x", "- [~] x", "- [/] x", "- [>] x", "- [?] x", "- ❌ x", "- x (done)", "- x ✅", "- DONE: x",
        "* DONE x", "- [done] x", "- x - cancelled", "- x（已完成）", "- x @done(2026-01-02)",
        "- ~~x~~ not needed",
        "- x ✅ 2026-01-02", "- Done:\n  - x", "- x\n  - [x] y\n  - [x] z", "- Note: x", "- [x](#x)",
    ],
)  # fmt: skip
def test_an_item_that_is_not_open_is_skipped(line):
    split = split_list(f"{line}\n- [ ] a\n- [ ] b" if "[" in line[:3] else f"- a\n{line}\n- b")
    assert [item.text for item in split.items] == ["a", "b"]
    assert len(split.skipped) == 1


@pytest.mark.parametrize(
    "chore",
    [
        "Mark orders as done",
        "Complete the form",
        "Fixed-width fonts",
        "完成导出",
        "[高] 修复",
        "[P1] Fix (soon)",
    ],
)
def test_an_item_that_only_has_such_a_word_is_a_task(chore):
    assert texts(f"- {chore}\n- b") == [chore, "b"]


def test_an_open_box_under_a_ticked_one_is_a_task_but_not_under_a_cancelled_one():
    split = split_list(
        "- [x] Login\n  - [x] Form\n    - [ ] Captcha\n  - [ ] Logout\n- [-] Old\n  - [ ] Older"
    )
    assert [item.text for item in split.items] == ["Captcha", "Logout"]
    assert "Login" in split.items[1].prompt()
    assert [one.text for one in split.skipped] == ["Login", "Form", "Old", "Older"]


PLAN = """---
title: Importer
tags:
  - backend
---
# The importer

## Background
- It is slow.
- It is old.

## Ground rules
- No new dependency.
- [ ] Every change has a test.

### Task 1: Stream the rows
**Files:**
- importer.py

- [ ] Write the test
- [ ] Make it pass

### Task 2: Report progress
#### Steps
- [x] Write the test
- [ ] Print a bar

### Task 3: Rename it
- [x] Rename

### Task 4: Delete it
**Status:** cancelled
"""


def test_a_plan_gives_one_task_for_each_of_its_own_with_its_boxes_and_the_rules():
    split = split_list(PLAN)
    first, second = split.prompts()
    assert first.startswith("Task 1: Stream the rows\n") and "- [ ] Make it pass" in first
    assert second.startswith("Task 2: Report progress\n") and "- [ ] Print a bar" in second
    for prompt in (first, second):
        assert "It is slow." in prompt and "No new dependency." in prompt and "has a test" in prompt
        assert "backend" not in prompt and "Rename" not in prompt
    assert "Print a bar" not in first
    assert split.skipped_in_words() == "Skipped 2 (finished or cancelled), 4 (notes, given to every task)"


def test_beside_boxes_plain_bullets_are_notes_for_every_task():
    split = split_list("- Owner: the web team\n\n## Server\n- [ ] a\n- keep the API\n## Client\n- [ ] b")
    assert [item.text for item in split.items] == ["a", "b"]
    assert all("keep the API" in prompt for prompt in split.prompts())
    assert "keep the API" not in split.items[0].prompt(is_command=True)


@pytest.mark.parametrize("heading", ["## Notes", "## 注意事项", "Rules:", "## References"])
def test_bullets_under_a_heading_that_means_notes_are_not_chores(heading):
    split = split_list(f"## Work\n- a\n- b\n\n{heading}\n- use tabs")
    assert [item.text for item in split.items] == ["a", "b"]
    assert all("use tabs" in prompt for prompt in split.prompts())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("- a\n  more\n  - x\n    - y\n- b", ["a\nmore\n- x\n  - y", "b"]),
        ("- a\nwrapped\n- b", ["a\nwrapped", "b"]),
        ("1. a\n- x\n- y\n2. b\n- z", ["a\n- x\n- y", "b\n- z"]),
        ("一、甲\n1. 子\n2. 丑\n二、乙\n\u3000\u3000说明", ["甲\n1. 子\n2. 丑", "乙\n说明"]),
        ("- a\n```\n- no\n\n1. nor\n```\n- b", ["a\n```\n- no\n\n1. nor\n```", "b"]),
        (" 9. a\n10. b", ["a", "b"]),
        ("- a\n* b\n-fix that too\n-修复", ["a", "b", "fix that too", "修复"]),
        ("- a\n- b\n\n1. c\n2. d", ["a", "b", "c", "d"]),
        ("- a\n-\n- [ ]\n---\n- b", ["a", "b"]),
        ("1. a\n\nabout a\n\n2. b\n\nabout b", ["a\n\nabout a", "b\n\nabout b"]),
        ("a\n  - x\n  - y\nb\nc", ["a\n- x\n- y", "b", "c"]),
        ("Fix this:\n  KeyError\nb", ["Fix this:\nKeyError", "b"]),
        (
            "1.5 is too slow\n10:30 is wrong\n-v is ignored",
            ["1.5 is too slow", "10:30 is wrong", "-v is ignored"],
        ),
        ("1.5倍速有问题\n修复导出\n*.py 要格式化", ["1.5倍速有问题", "修复导出", "*.py 要格式化"]),
        ("- [x](http://x.test) is dead\n- b", ["[x](http://x.test) is dead", "b"]),
        ("A. Smith asked for a fix\nb\nc", ["A. Smith asked for a fix", "b", "c"]),
        ("1、a\n2．b\n（3）c", ["a", "b", "c"]),
        ("1、a\n\n2．b\nabout b\n\n（3）c\n④d\n五、e", ["a", "b\nabout b", "c", "d", "e"]),
        ("1. a\n(1) x\n(2) y\n2. b", ["a\n(1) x\n(2) y", "b"]),
        ("- a\n- [x] old\n- b", ["a", "b"]),
        ("## Stack\n- React\n## Work\n- [x] old", []),
        ("- ✅ old\n- a\n- b", ["a", "b"]),
        ("a\nb\n\nDone\nold", ["a", "b"]),
        ("| Task | State |\n|---|---|\n| old | done |", []),
        ("1. a\n2、b\n3) c\n(4) d", ["a", "b", "c", "d"]),
        ("1.404页面\n2.修复导出\n3.2FA 登录", ["404页面", "修复导出", "2FA 登录"]),
        ("1.5 is the version\n1. a\n1.1 x\n2. b\n\n3.11 is the Python", ["a\n1.1 x", "b"]),
        ("- a\n```\n~~~\n- x\n```\n- b", ["a\n```\n~~~\n- x\n```", "b"]),
        ("- a\n````\n```\n- x\n````\n- b", ["a\n````\n```\n- x\n````", "b"]),
        ("- a\n```py\nx()```\n- b", ["a\n```py\nx()```", "b"]),
        ("- ```\n  - x\n  ```\n- b", ["```\n- x\n```", "b"]),
        ("\n```markdown\n- a\n- b\n```\n", ["a", "b"]),
        ("<!--\n- old\n-->\n- a\n<!-- - older -->\n- b", ["a", "b"]),
        ("- a\n```\n<!-- x -->\n```\n- b\n<!-- is shown", ["a\n```\n<!-- x -->\n```", "b\n<!-- is shown"]),
        ("TODO\n====\na\nb", ["a", "b"]),
        ("a\n===\nb\n===\nc", ["a", "b", "c"]),
        ("a\n~~old~~\nb", ["a", "b"]),
        ("- [ ] a\n- [ ] ~~old~~", ["a"]),
    ],
)
def test_an_item_keeps_the_lines_under_it(text, expected):
    assert texts(text) == expected


@pytest.mark.parametrize(
    ("text", "contexts"),
    [
        ("Use tabs.\nBe brief.\n\n- a\n- b", ["Use tabs.\nBe brief."] * 2),
        ("今晚要做：\na\nb", ["今晚要做："] * 2),
        ("Tonight:\n  a\n  b", ["Tonight:"] * 2),
        ("Use tabs.\nTonight:\na\nb", ["Use tabs.\nTonight:"] * 2),
        ("# Chores\n\na\nb", ["# Chores"] * 2),
        ("Tonight\n  - a\n  - b\n\nUse tabs.", ["Tonight\n\nUse tabs."] * 2),
        ("Use tabs.\n## Server\n- a\n## Client\n- b", ["Use tabs.\n\n## Server", "Use tabs.\n\n## Client"]),
        ("后端：\n1. a\n\n前端：\n1. b", ["后端：", "前端："]),
    ],
)
def test_the_text_around_the_list_is_shared(text, contexts):
    split = split_list(text)
    assert [(item.text, item.context) for item in split.items] == list(zip("ab", contexts, strict=True))
    for prompt, item in zip(split.prompts(), split.items, strict=True):
        assert prompt.startswith(f"{item.text}\n") and prompt.endswith(item.context)


@pytest.mark.parametrize(
    "text",
    [
        "Fix the login",
        "Fix the login\nIt fails on Sundays",
        "- One thing\n  - in\n  - parts",
        "The export is slow. It reads every row,\nand then sorts them\nin memory",
        'Fix this\nTraceback (most recent call last):\n  File "a.py"\nKeyError: 1',
    ],
)
def test_one_prompt_of_several_lines_is_not_taken_for_a_list(text):
    assert not split_list(text).is_evident


@pytest.mark.parametrize(
    ("text", "cause"),
    [("- a\n" * 201, "201 items"), ("- [x] a\n- [x] b", "no open item"), (" \n---\n", "no items")],
    ids=["long", "ticked", "empty"],
)
def test_a_list_that_gives_no_tasks_says_why(text, cause):
    with pytest.raises(BadInput, match=cause):
        split_list(text).prompts()


def test_two_hundred_items_are_taken():
    assert len(split_list("- a\n" * 200).prompts()) == 200


STARTS = ["", "", "- ", "  - ", "1. ", "一、", "## ", "    ", "\t", "a) ", "[ ] ", "```\n", "\n", "---\n"]


@given(st.lists(st.tuples(st.sampled_from(STARTS), st.sampled_from(["", "", ":", "。"])), max_size=14))
def test_no_line_is_lost_and_no_item_is_in_two_tasks(shapes):
    words = [f"<word{number}>" for number in range(len(shapes))]
    text = "\n".join(start + word + end for word, (start, end) in zip(words, shapes, strict=True))
    if items := split_list(text).items:
        for word in words:
            owners = sum(word in item.text for item in items)
            assert owners == 1 or (owners == 0 and any(word in item.prompt() for item in items))


@given(st.text(alphabet="-*[]x 1.、#:`\n\t\u3000a甲\u200b"))
def test_any_text_splits_into_items_that_say_something(text):
    assert all(item.text.strip() for item in split_list(text).items)


@pytest.mark.slow
def test_add_says_what_it_skipped(config, folder):
    added = cli("add", "--each", "-", cwd=folder, stdin="- [ ] Mend it\n- [-] Drop the users table\n")
    assert "Mend it" in added.stdout and "Drop" not in added.stdout
    assert "Skipped 1 (checkbox already marked)" in added.stderr and "Drop the users table" in added.stderr
