"""What the terminal and the window say of the ignored files that a task made."""

from collections.abc import Sequence

from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import headline


def kept_files_in_words(paths: Sequence[str], most: int = 8) -> str:
    """Names the ignored files that a task made."""
    names = [headline(path, 200) for path in paths[:most]]
    if len(paths) > most:
        names.append(tr("…and {count} more").format(count=len(paths) - most))
    return tr("Ignored by git, so kept beside its branch: {files}").format(files=", ".join(names))


def kept_files_lines(task_id: str, paths: Sequence[str]) -> list[str]:
    """For the terminal: the files, and the command that deals with them. Empty if there are none."""
    advice = tr("`nightshift kept {id} --add` commits them, and `--save FOLDER` copies them.")
    return [kept_files_in_words(paths), advice.format(id=task_id)] if paths else []
