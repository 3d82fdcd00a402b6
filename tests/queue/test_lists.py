import pytest
from hypothesis import given
from hypothesis import strategies as st

from nightshift_desktop.errors import BadInput
from nightshift_desktop.queue.lists.split import split_list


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
    split = split_list(f"- [ ] a\n{done}\n  about b\n  - [ ] part of b\n- [ ] c")
    assert (split.prompts(), split.ticked) == (["a", "c"], 1)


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
    [("- a\n" * 201, "201 items"), ("- [x] a\n- [x] b", "is ticked"), (" \n---\n", "no items")],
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
            assert owners == 1 or (owners == 0 and any(word in item.context for item in items))


@given(st.text(alphabet="-*[]x 1.、#:`\n\t\u3000a甲\u200b"))
def test_any_text_splits_into_items_that_say_something(text):
    assert all(item.text.strip() for item in split_list(text).items)
