"""Ready-made chores to start a routine from. The prompts are model-written."""

from dataclasses import dataclass

from nightshift_desktop.errors import BadInput
from nightshift_desktop.text.language import tr


@dataclass(frozen=True)
class Chore:
    """A prompt that suits most projects, and how often it is worth running."""

    name: str
    title: str
    instructions: str
    every: str

    @property
    def prompt(self) -> str:
        """The title, in the user's language, and then the instructions."""
        return f"{self.title}\n\n{self.instructions}"


def chores() -> list[Chore]:
    """Lists the ready-made chores, in the order in which they are offered."""
    return [
        Chore(
            "dependencies",
            tr("Update the dependencies"),
            "Update this project's dependencies to their newest compatible versions, with its own package "
            "manager, and update the lock file. Take no new major version, but list those that exist. "
            "If an update breaks the tests and the fix is not small, leave that one out and say why.",
            "week",
        ),
        Chore(
            "lint",
            tr("Fix the linter's findings"),
            "Run the linters and type checkers that this project is set up for, and fix what they find "
            "without changing behaviour. Do not silence a finding or loosen a rule. "
            "If they find nothing, change nothing.",
            "night",
        ),
        Chore(
            "tests",
            tr("Add tests for untested code"),
            "Find the most important piece of behaviour that has no test, and add tests for it in the style "
            "of the existing ones. Keep the change small enough to review in five minutes. "
            "Do not change the code under test: if you find a bug, describe it.",
            "weekday",
        ),
        Chore(
            "docs",
            tr("Compare the docs with the code"),
            "Compare the README and the other documentation with the code: commands, options, defaults, "
            "examples and links. Correct the documentation where it is wrong, and leave its style alone. "
            "If it is all true, change nothing.",
            "week",
        ),
    ]


def chore_named(name: str) -> Chore:
    """The chore with this name. Raises BadInput."""
    known = {chore.name: chore for chore in chores()}
    if chore := known.get(name.strip().lower()):
        return chore
    cause = tr('There is no ready-made chore "{name}".').format(name=name[:100])
    raise BadInput(cause, tr("Use one of {known}.").format(known=", ".join(known)))
