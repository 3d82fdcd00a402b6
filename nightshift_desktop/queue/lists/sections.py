"""Divides a list's lines into sections by their headings, and says what each section holds."""

from dataclasses import dataclass, field

from nightshift_desktop.queue.lists.lines import NESTED_FROM, Line
from nightshift_desktop.queue.lists.vocabulary import TICKS, Heading, heading_kind, phrase_kind

# A heading without "#", such as "**Done**" or "Done:", ranks below all six of Markdown's.
_INFORMAL_TASK_LEVEL = 7
_INFORMAL_LEVEL = 8


@dataclass
class Section:
    """A heading and the lines up to the next one. A plan's task also holds its own subsections."""

    heading: Line | None
    level: int
    kind: Heading
    body: list[Line] = field(default_factory=list)

    @property
    def lines(self) -> list[Line]:
        return [self.heading, *self.body] if self.heading else self.body


def sections_of(lines: list[Line]) -> list[Section]:
    sections = [Section(None, 0, Heading.PLAIN)]
    for place, line in enumerate(lines):
        current = sections[-1]
        following = lines[place + 1] if place + 1 < len(lines) else None
        section = _section_begun_by(line, following)
        if section and not (current.kind is Heading.TASK and section.level > current.level):
            sections.append(section)
        elif _ends_informal_notes(current, line):
            sections.append(Section(None, _INFORMAL_LEVEL, Heading.PLAIN, [line]))
        else:
            current.body.append(line)
    _pass_kinds_down(sections)
    return sections


def _section_begun_by(line: Line, following: Line | None) -> Section | None:
    if line.is_code or line.mark or line.indent >= NESTED_FROM:
        return None
    kind = heading_kind(line.text)
    if line.is_title and line.text.startswith("#"):
        return Section(line, len(line.text) - len(line.text.lstrip("#")), kind)
    heads_a_list = following is not None and following.mark is not None
    if kind is Heading.TASK and (line.is_title or heads_a_list):
        return Section(line, _INFORMAL_TASK_LEVEL, kind)
    if line.is_title:
        return Section(line, _INFORMAL_LEVEL, kind)
    kind = phrase_kind(line.text)
    if line.introduces or (heads_a_list and line.follows_blank) or kind in (Heading.OPEN, Heading.FINISHED):
        return Section(line, _INFORMAL_LEVEL, kind)
    return None


def _ends_informal_notes(section: Section, line: Line) -> bool:
    """Notes under a line such as "Rules:" reach only as far as the next blank line."""
    is_informal = section.level == _INFORMAL_LEVEL and section.kind in (Heading.NOTES, Heading.RULES)
    return is_informal and bool(section.body) and line.follows_blank


def _pass_kinds_down(sections: list[Section]) -> None:
    """Gives a subsection the kind of the section above it, unless it says that it is open."""
    above: list[Section] = []
    for section in sections[1:]:
        while above and above[-1].level >= section.level:
            above.pop()
        if _is_ticked_off(section):
            section.kind = Heading.FINISHED
        inherited = above[-1].kind if above else Heading.PLAIN
        # "# Notes" is often just the title of a file.
        is_under_title = len(above) == 1 and above[0].level == 1 and section.level < _INFORMAL_TASK_LEVEL
        if inherited is Heading.FINISHED and section.kind is not Heading.OPEN:
            section.kind = inherited
        elif inherited in (Heading.NOTES, Heading.RULES) and section.kind is Heading.PLAIN:
            section.kind = Heading.PLAIN if is_under_title else inherited
        above.append(section)


def _is_ticked_off(section: Section) -> bool:
    """Whether a section is marked as done.

    A tick before a heading may be decoration, so it counts only where no box under it is open.
    """
    if section.heading is None or section.kind not in (Heading.PLAIN, Heading.TASK):
        return False
    has_tick = section.heading.text.lstrip("#* ").startswith(tuple(TICKS))
    return has_tick and not any(line.is_open_box for line in section.body)
