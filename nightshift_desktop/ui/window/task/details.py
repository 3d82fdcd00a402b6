"""The last section: the prompt, tokens, attempts, coverage and snapshots."""

from nightshift_desktop.api_types import AttemptView, Brief, PreflightView, TaskDetails
from nightshift_desktop.contract.words import result_name, spelled_coverage
from nightshift_desktop.guidance.words import guidance_blocks
from nightshift_desktop.pricing.words import cost_of, saved_of, task_tokens_in_words
from nightshift_desktop.text.document import Block
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import local_time, money
from nightshift_desktop.ui.window.hub import Hub
from nightshift_desktop.ui.window.parts.labels import shortened
from nightshift_desktop.ui.window.task.checks import by_heading, own_sections
from nightshift_desktop.ui.window.task.prose import fitted_blocks
from nightshift_desktop.ui.window.task.section import FoldedSection

_LINES_SHOWN = 1000
_TEXT_SHOWN = 50_000


class Details(FoldedSection):
    """Tokens, attempts, coverage and snapshots."""

    def __init__(self, hub: Hub) -> None:
        self.summary = fitted_blocks()
        self.brief = fitted_blocks()
        super().__init__(hub, tr("Details"), self.summary, self.brief)

    def forget(self) -> None:
        super().forget()
        self.summary.show_blocks([])
        self.brief.show_blocks([])

    def show_task(self, task: TaskDetails) -> None:
        super().show_task(task)
        model = "" if task["agent"] == "shell" else task["model"]
        self.heading.say(tr("Details"), " · ".join(filter(None, (task["agent"], model, task["id"]))))
        self.summary.show_blocks(_summary_blocks(task))
        if not task["startedAt"]:
            self.heading.setChecked(True)
        self.show()

    def show_brief(self, brief: Brief) -> None:
        parts = by_heading(brief)
        parts.pop(tr("Evidence"), None)  # It leads the page.
        rest = (part for heading, part in parts.items() if heading not in own_sections())
        self.brief.show_blocks([block for part in rest for block in part])


def _summary_blocks(task: TaskDetails) -> list[Block]:
    cost = tr("Cost: {cost}").format(cost=cost_of(task))
    if task["budgetApplies"]:
        cost += " · " + tr("Budget: {budget}").format(budget=money(task["maxCost"], task["currency"]))
    saved = tr("Saved compared with the peak price: {saved}").format(saved=saved_of(task))
    tokens = tr("Tokens: {tokens}").format(tokens=task_tokens_in_words(task))
    sections = {
        tr("Prompt"): [_long_text(task["prompt"], task["id"])],
        tr("Checks that must pass"): [
            Block("code", shortened(check["run"])) for check in task["contract"]["acceptance"]
        ],
        tr("Given to the agent"): guidance_blocks(task["guidance"]),
        tr("Tokens and cost"): [Block("line", line) for line in (cost, saved, tokens)],
        tr("Attempts"): [Block("line", _attempt(*numbered)) for numbered in enumerate(task["runs"], 1)][-50:],
    }
    # Once it has started, its brief has the same findings.
    if task["preflight"] and not task["startedAt"]:
        sections[tr("Preflight")] = preflight_blocks(task["preflight"])
    return [one for title, blocks in sections.items() if blocks for one in (Block("heading", title), *blocks)]


def preflight_blocks(preflight: PreflightView) -> list[Block]:
    """The coverage, then each finding that is not in order."""
    findings = [
        Block(
            "line",
            f"{one['check']}, {result_name(one['result'])}: {one['detail']}",
            "bad" if one["result"] == "refused" else "warn",
        )
        for one in preflight["findings"]
        if one["result"] not in ("ok", "noop")
    ]
    return [Block("line", spelled_coverage(preflight["coverage"])), *findings]


def _long_text(text: str, task_id: str) -> Block:
    shown = shortened("\n".join(text.split("\n", _LINES_SHOWN)[:_LINES_SHOWN]), _TEXT_SHOWN)
    if len(text) > _TEXT_SHOWN or text.count("\n") >= _LINES_SHOWN:
        shown += "\n" + tr("`nightshift show {id}` prints all of it.").format(id=task_id)
    return Block("line", shown)


def _attempt(number: int, run: AttemptView) -> str:
    ended = local_time(run["endedAt"] / 1000) if run["endedAt"] else tr("now")
    words = run["reason"] or (tr("Completed.") if run["endedAt"] else "")
    return f"{number}.  {local_time(run['startedAt'] / 1000)} – {ended}   {shortened(words)}"
