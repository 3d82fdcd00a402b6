"""Splits a typed or pasted list, or a plan, into one prompt for each chore that is still open."""

from collections import Counter
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from nightshift_desktop.errors import BadInput
from nightshift_desktop.queue.lists import vocabulary
from nightshift_desktop.queue.lists.entries import (
    Entry,
    entries_of,
    is_marked_list,
    is_plainly_a_list,
    joined,
)
from nightshift_desktop.queue.lists.lines import Line, read_lines
from nightshift_desktop.queue.lists.marks import Box
from nightshift_desktop.queue.lists.sections import Section, sections_of
from nightshift_desktop.queue.lists.vocabulary import Heading
from nightshift_desktop.text.language import tr

MAX_ITEMS = 200


@dataclass(frozen=True)
class Item:
    """One chore."""

    text: str
    """Its line without the mark, and the lines under it."""
    context: str
    """What the list says to all its items, and the heading that this one is under."""
    notes: str = ""
    """The list's notes and rules."""

    def prompt(self, is_command: bool = False) -> str:
        """The item comes first, since a task is known by its first line. A command gets no notes."""
        if is_command:
            return "\n".join(filter(None, [self.context, self.text]))
        said = _paragraphs(self.notes, self.context)
        if not said:
            return self.text
        return f"{self.text}\n\nThis is one item of a list. Do only this one. The list says:\n{said}"


class Reason(Enum):
    """Why a line of a list does not become a task."""

    FINISHED = auto()
    BOX_NOT_EMPTY = auto()
    NOTE = auto()

    @property
    def words(self) -> str:
        return {
            Reason.FINISHED: tr("finished or cancelled"),
            Reason.BOX_NOT_EMPTY: tr("checkbox already marked"),
            Reason.NOTE: tr("notes, given to every task"),
        }[self]


@dataclass(frozen=True)
class Skipped:
    text: str
    reason: Reason


@dataclass(frozen=True)
class Split:
    """A text read as a list."""

    items: tuple[Item, ...]
    skipped: tuple[Skipped, ...]
    is_evident: bool
    """Whether it is plainly a list, and not one prompt of several lines."""

    def prompts(self, is_command: bool = False) -> list[str]:
        """Returns one prompt for each item. Raises BadInput if there are none, or too many."""
        if len(self.items) > MAX_ITEMS:
            cause = tr("The list has {count} items, and the most at a time is {limit}.")
            raise BadInput(cause.format(count=len(self.items), limit=MAX_ITEMS), tr("Add it in parts."))
        if not self.items and self.skipped:
            cause = tr("The list has no open item. {skipped}.").format(skipped=self.skipped_in_words())
            raise BadInput(cause, tr("Give each task an empty checkbox, [ ], under a heading such as TODO."))
        if not self.items:
            raise BadInput(tr("The list has no items."), tr("Write one task on each line."))
        return [item.prompt(is_command) for item in self.items]

    def skipped_in_words(self) -> str:
        """Words the count of skipped items, such as "Skipped 2 (finished or cancelled)"."""
        counts = Counter(one.reason for one in self.skipped)
        parts = [f"{counts[reason]} ({reason.words})" for reason in Reason if counts[reason]]
        return tr("Skipped {counts}").format(counts=", ".join(parts))


def split_list(text: str) -> Split:
    """Reads `text` as a list. Give it unstripped: the first line's indentation counts."""
    lines = read_lines(text)
    sections = sections_of(lines)
    is_plan = any(section.kind is Heading.TASK for section in sections)
    is_marked = is_plan or is_marked_list(lines)
    sorter = _Sorter(is_marked)
    entries, passages = entries_of(sorter.take_sections(sections), is_marked)
    needs_a_box = is_plan or _is_checklist(entries)
    for entry in entries:
        sorter.take_entry(entry, needs_a_box)
    items = sorter.items(shared=_paragraphs(*map(joined, passages)))
    skipped = tuple(one for _, one in sorted(sorter.skipped.items()))
    if is_marked:
        chores = [one for one in skipped if one.reason is not Reason.NOTE]
        is_evident = len(items) + len(chores) > 1
    else:
        is_evident = is_plainly_a_list(entries)
    return Split(items, skipped, is_evident)


@dataclass
class _Sorter:
    """Sorts a list's sections and entries into chores, notes and what is skipped, each by its line number."""

    is_marked: bool
    chores: dict[int, Item] = field(default_factory=dict)
    notes: dict[int, str] = field(default_factory=dict)
    skipped: dict[int, Skipped] = field(default_factory=dict)

    def items(self, shared: str) -> tuple[Item, ...]:
        notes = "\n".join(text for _, text in sorted(self.notes.items()))
        return tuple(
            replace(item, context=_paragraphs(shared, item.context), notes=notes)
            for _, item in sorted(self.chores.items())
        )

    def take_sections(self, sections: list[Section]) -> list[Line]:
        """Takes the sections whose heading says what they are, and returns the lines of the others."""
        rest = []
        for section in sections:
            has_open_box = any(line.is_open_box for line in section.body)
            if section.kind is Heading.FINISHED:
                self._skip_entries(section.body, Reason.FINISHED)
            elif section.kind is Heading.RULES or (section.kind is Heading.NOTES and not has_open_box):
                self.notes[section.lines[0].number] = joined(section.lines)
                self._skip_entries([line for line in section.body if line.mark], Reason.NOTE)
            elif section.kind is Heading.TASK:
                self._take_task(section.lines[0], section.body)
            else:
                rest += section.lines
        return rest

    def take_entry(self, entry: Entry, needs_a_box: bool) -> None:
        first = entry.first
        text = self._text_of(first)
        box = first.mark.box if first.mark and self.is_marked else None
        boxes_under = [line for line in entry.under if line.mark and line.mark.box]
        heads_finished_items = bool(entry.under) and vocabulary.phrase_kind(text) is Heading.FINISHED
        if box is Box.TICKED:
            self._skip(first, Reason.FINISHED)
            self._take_open_boxes_under(entry)
        elif box is Box.OTHER:
            self._skip_with_open_boxes(entry, Reason.BOX_NOT_EMPTY)
        elif vocabulary.is_finished_item(text) or heads_finished_items:
            self._skip_with_open_boxes(entry, Reason.FINISHED)
        elif box is None and _are_all_closed(boxes_under):
            self._skip(first, Reason.FINISHED)
        elif box is None and not boxes_under and (needs_a_box or self._reads_as_a_note(text)):
            self._take_note(entry)
        elif own := _with_lines_under(text, entry.under):
            self.chores[first.number] = Item(own, joined(entry.heading))

    def _take_task(self, heading: Line, body: list[Line]) -> None:
        boxes = [line for line in body if line.mark and line.mark.is_checklist]
        if (
            vocabulary.is_finished_heading(heading.text)
            or _are_all_closed(boxes)
            or _has_finished_status(body)
        ):
            self._skip(heading, Reason.FINISHED)
        else:
            self.chores[heading.number] = Item(_with_lines_under(self._text_of(heading), body), "")

    def _take_open_boxes_under(self, parent: Entry) -> None:
        first_box = next((place for place, line in enumerate(parent.under) if line.mark), None)
        if first_box is None or not any(line.is_open_box for line in parent.under):
            return
        children, _ = entries_of(parent.under[first_box:], is_marked=True)
        for child in children:
            if any(line.mark and line.mark.box for line in [child.first, *child.under]):
                child.heading = [*parent.heading, parent.first]
                self.take_entry(child, needs_a_box=True)

    def _take_note(self, entry: Entry) -> None:
        """Keeps a note for every task, under its heading if that is not among the notes yet."""
        if entry.heading:
            self.notes[entry.heading[0].number] = joined(entry.heading)
        self.notes[entry.first.number] = joined([entry.first, *entry.under])
        self._skip(entry.first, Reason.NOTE)

    def _reads_as_a_note(self, text: str) -> bool:
        return vocabulary.is_note(text) or (vocabulary.is_metadata(text) and not self.chores)

    def _skip_entries(self, lines: list[Line], reason: Reason) -> None:
        entries, _ = entries_of(lines, self.is_marked)
        for entry in entries:
            self._skip(entry.first, reason)

    def _skip_with_open_boxes(self, entry: Entry, reason: Reason) -> None:
        for line in [entry.first, *(line for line in entry.under if line.is_open_box)]:
            self._skip(line, reason)

    def _skip(self, line: Line, reason: Reason) -> None:
        if text := self._text_of(line):
            self.skipped[line.number] = Skipped(text, reason)

    def _text_of(self, line: Line) -> str:
        if line.is_title:
            return line.text.strip("#* ")
        return line.mark.text if line.mark and self.is_marked else line.text


def _is_checklist(entries: list[Entry]) -> bool:
    """Whether the chores have boxes. Some people add one to a plain bullet only in order to tick it."""
    with_box = [entry for entry in entries if entry.first.mark and entry.first.mark.is_checklist]
    marks = [entry.first.mark for entry in with_box if entry.first.mark and entry.first.mark.text]
    if any(mark.box is not Box.TICKED for mark in marks):
        return True
    headings = [entry.heading for entry in with_box]
    plain = [entry for entry in entries if entry.first.mark and entry.first.mark.box is None]
    return bool(marks) and not any(entry.heading in headings for entry in plain)


def _are_all_closed(boxes: list[Line]) -> bool:
    return bool(boxes) and not any(line.is_open_box for line in boxes)


def _has_finished_status(body: list[Line]) -> bool:
    """Whether a plan's task has a line such as "Status: done"."""
    texts = [line.mark.text if line.mark else line.text for line in body if not line.is_code]
    return any(vocabulary.is_metadata(text) and vocabulary.is_finished_heading(text) for text in texts)


def _with_lines_under(text: str, under: list[Line]) -> str:
    gap = "\n\n" if under and under[0].follows_blank else "\n"
    return gap.join([text, joined(under)]).strip()


def _paragraphs(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))
