"""What the joint check found, in words."""

from nightshift_desktop.api_types import TogetherView
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import headline


def troubles_in_words(joint: TogetherView) -> dict[str, str]:
    """For each task that does not fit in, a sentence that says why."""
    titles = joint["titles"]
    said = {}
    for conflict in joint["conflicts"]:
        others = ", ".join(f'"{titles[other]}"' for other in conflict["with"]) or joint["base"]
        files = headline(", ".join(conflict["files"]), 300)
        sentence = tr('"{title}" conflicts with {others} in {files}.')
        said[conflict["task"]] = sentence.format(title=titles[conflict["task"]], others=others, files=files)
    for breakage in joint["broken"]:
        sentence = tr('"{title}" merges, but then `{check}` fails.')
        check = headline(breakage["check"])
        said[breakage["task"]] = sentence.format(title=titles[breakage["task"]], check=check)
    return said


def held_back_in_words(joint: TogetherView) -> dict[str, str]:
    """For each task whose trouble is that of a task that it builds on, a sentence that names that one."""
    titles = joint["titles"]
    return {
        one["task"]: needs_its_parent(titles[one["task"]], one["parentTitle"]) for one in joint["heldBack"]
    }


def needs_its_parent(title: str, parent_title: str) -> str:
    sentence = tr('"{title}" builds on "{parent}", and cannot land without it.')
    return sentence.format(title=title, parent=parent_title)
