"""The words, in English and Chinese, by which a list says that something is finished or is only a note."""

import re
from enum import Enum, auto


class Heading(Enum):
    """What a heading says about the lines under it."""

    PLAIN = auto()
    OPEN = auto()
    FINISHED = auto()
    NOTES = auto()
    """Bullets under it are notes. An open box is still a chore."""
    RULES = auto()
    """All that is under it, boxes too, is for every task to follow."""
    TASK = auto()
    """It heads one task of a plan."""


_CLOSED = (
    r"done|completed?|finished|shipped|released|delivered|implemented|fixed|resolved|closed|merged"
    r"|cancell?ed|dropped|abandoned|rejected|declined|discarded|obsolete|archived"
    r"|wont ?fix|(?:wont|will not) (?:do|be done|implement)|not (?:planned|doing|needed)|no longer needed"
)
_CLOSED_IN_CHINESE = (
    r"已经?(?:全部)?(?:完成|做完|做|办|实现|修复|解决|上线|发布|交付|关闭|取消|放弃|废弃|作废|归档)"
    r"|完成|搞定|作废|废弃|不做了?|不再需要"
)
_THINGS = r"tasks?|items?|work|features?|issues?|bugs?|things|stuff|todos?|list|milestones?|phases?|ideas"
_THINGS_IN_CHINESE = r"的?(?:任务|事项|工作|功能|内容|问题|需求|项目?|列表|清单|部分|记录|bug)"
_WHEN = r"(?:in|on|for|as of|since|this|last) .*|today|yesterday|so far|recently|v?\d.*"

_HEADINGS = {
    Heading.OPEN: (
        rf"(?:to ?dos?|to be done|not (?:yet )?done|open|pending|remaining|next|in progress|doing|backlog)"
        rf"(?: (?:{_THINGS}|steps|up))?|tasks|chores"
        rf"|(?:待办|待做|待完成|未完成|待实现|待开发|进行中|剩余|下一步)(?:{_THINGS_IN_CHINESE})?"
    ),
    Heading.FINISHED: (
        rf"(?:(?:recently|already|previously|all|whats|what (?:is|was|has been)|{_THINGS}) )?"
        rf"(?:{_CLOSED})(?: (?:{_THINGS}))?(?: (?:{_WHEN}))?"
        r"|archives?|change ?log"
        rf"|(?:最近|本周|今[日天]|历史)?(?:{_CLOSED_IN_CHINESE})(?:{_THINGS_IN_CHINESE})?(?: ?v?\d.*)?"
        r"|归档|(?:更新|变更)(?:日志|记录)"
    ),
    Heading.RULES: (
        r"(?:(?:ground|general|global|house|project|coding) )?(?:rules|constraints|conventions|guidelines)"
        r"|(?:acceptance|success|exit) criteria|definition of done|done when|non ?goals|out of scope"
        r"|self review|(?:self review|review|verification) checklist"
        r"|(?:基本|通用|全局|开发|编码)?(?:规则|约束|约定|规范|原则)|验收标准|完成标准|非目标"
    ),
    Heading.NOTES: (
        r"(?:(?:general|technical|design|implementation|other) )?notes?|background|context|overview|summary"
        r"|introduction|motivation|references?|(?:useful )?links|see also|legend|(?:table of )?contents"
        r"|assumptions|risks|tech stack|current (?:state|status)"
        r"|(?:项目)?(?:背景|概述|简介|现状)|说明|备注|笔记|注意(?:事项)?|参考(?:资料|链接|文档)?|目录|图例|技术栈"
    ),
}
_HEADING_PATTERNS = {kind: re.compile(pattern) for kind, pattern in _HEADINGS.items()}
_TASK = re.compile(r"(?:task|chore) ?t?\d|(?:任务|事项) ?[\d一二三四五六七八九十]")
_NUMBERING = re.compile(r"^(?:[\d ]+|[一二三四五六七八九十]+ )")
_BETWEEN_PARTS = re.compile(r"[:：,，()（）\[\]【】/&|+]|\s[-–—]\s|——|\sand\s|\sor\s")

TICKS = "✅✔✓☑√"
_STATUS = f"(?:{_CLOSED}|{_CLOSED_IN_CHINESE})"
_FINISHED_ITEM = re.compile(
    rf"^\W*{_STATUS}\W*[:：\]】)）]"
    r"|^(?-i:DONE|CANCELL?ED|WONTFIX) "
    r"|^已(?:完成|取消|放弃)"
    rf"|[(（\[【]\W*{_STATUS}(?:[,，:：][^()（）]*| (?:in|on) [^()]*| ?v?\d[^()（）]*)?\W*[)）\]】]\W*$"
    rf"|(?:\s[-–—]+|——|->|→)\W*{_STATUS}\W*$"
    r"|\s(?-i:DONE)\W*$|\s已(?:完成|取消|放弃)\W*$"
    r"|@(?:done|cancell?ed)\b"
    rf"|[{TICKS}]\W*(?:{_STATUS}|[\d/.-]+)?\W*$",
    re.IGNORECASE,
)
_NOTE = re.compile(r"\W*(?:note|n\.?b\.?|fyi|注|注意|备注|说明)\W*[:：]|\[[^\]]+\]\(#[^)]*\)$", re.IGNORECASE)
_METADATA = re.compile(
    r"\W*(?:authors?|owner|date|created|(?:last )?updated|status|version"
    r"|作者|负责人|日期|(?:创建|更新)(?:时间|日期)|最后更新|状态|版本)\W*[:：]",
    re.IGNORECASE,
)
# Patterns with several open ends are slow on a long line, and a status stands at one end of it.
_LONGEST_SEARCHED = 120


def heading_kind(text: str) -> Heading:
    """Reads a heading such as "Done ✓", "Phase 1 (complete)" or "Task 2: the parser"."""
    if _TASK.match(_words(text)):
        return Heading.TASK
    if is_finished_heading(text):
        return Heading.FINISHED
    kinds = _kinds_of_parts(text)
    if Heading.OPEN in kinds:
        return Heading.OPEN
    return kinds[0] if len(set(kinds)) == 1 else Heading.PLAIN


def is_finished_heading(text: str) -> bool:
    kinds = _kinds_of_parts(text)
    if Heading.OPEN in kinds:
        return False
    bare = text.strip("#* ")
    is_marked = bare.startswith(("~~", "[x]", "[X]")) or bare.rstrip("\ufe0f").endswith(tuple(TICKS))
    return is_marked or Heading.FINISHED in kinds


def phrase_kind(text: str) -> Heading:
    """What kind of heading the whole of `text` would be, such as "Done" or "2. Notes"."""
    words = _NUMBERING.sub("", _words(text))
    for kind, pattern in _HEADING_PATTERNS.items():
        if pattern.fullmatch(words):
            return kind
    return Heading.PLAIN


def is_finished_item(text: str) -> bool:
    """Whether an item is struck out, or says at one end that it is done or cancelled."""
    if len(text) > 2 * _LONGEST_SEARCHED:
        text = f"{text[:_LONGEST_SEARCHED]} x {text[-_LONGEST_SEARCHED:]}"
    return text.startswith("~~") or bool(_FINISHED_ITEM.search(text))


def is_note(text: str) -> bool:
    """Whether an item calls itself a note, or is a link in a table of contents."""
    return bool(_NOTE.match(text[:_LONGEST_SEARCHED]))


def is_metadata(text: str) -> bool:
    """Whether a line gives the file's author, date or the like."""
    return bool(_METADATA.match(text[:_LONGEST_SEARCHED]))


def _kinds_of_parts(text: str) -> list[Heading]:
    parts = _BETWEEN_PARTS.split(text[:_LONGEST_SEARCHED])
    return [phrase_kind(part) for part in parts if _NUMBERING.sub("", _words(part))]


def _words(text: str) -> str:
    text = re.sub("['’]", "", text[:_LONGEST_SEARCHED].lower())
    return " ".join(re.findall(r"[^\W_]+", text))
