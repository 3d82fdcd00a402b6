"""Each outcome in words, with what mends it."""

from nightshift_desktop.tasks.outcomes import Outcome
from nightshift_desktop.text.language import Translatable, joined, tr
from nightshift_desktop.text.stored import translated


def explain(outcome: Outcome, detail: str = "") -> str:
    detail = translated(detail)
    cause, remedy = _words().get(outcome, ("", ""))
    if not (cause and detail):
        return joined(cause or detail, remedy)
    with_detail = f"{cause[:-1]} ({detail.rstrip('.。')}){cause[-1]}"
    if isinstance(cause, Translatable):
        # A sentence that was cut open has no template, so its translation is followed by the detail.
        with_detail = Translatable(with_detail, values=[cause, " (", detail, ")"])
    return joined(with_detail, remedy)


def _words() -> dict[Outcome, tuple[str, str]]:
    then_retry = tr("Then retry the task.")
    return {
        Outcome.CUT_SHORT: (
            tr("The answer kept hitting the output limit."),
            tr("Retry it, or ask for less at once."),
        ),
        Outcome.CANCELLED: (tr("You cancelled it."), ""),
        Outcome.ABORTED: (tr("The agent aborted its turn."), ""),
        Outcome.PAUSED_BY_HAND: (tr("You paused it."), ""),
        Outcome.PAUSED_WITH_QUEUE: (tr("Paused with the queue."), ""),
        Outcome.PAUSED_FOR_PEAK: (tr("Paused for the peak."), ""),
        Outcome.PAUSED_FOR_DAILY_BUDGET: (tr("Paused: the daily budget is spent."), ""),
        Outcome.PROVIDER_BUSY: (tr("The provider could not answer."), ""),
        Outcome.STREAM_BROKEN: (tr("The provider's reply was interrupted."), ""),
        Outcome.AGENT_CRASHED: (tr("The agent stopped unexpectedly."), ""),
        Outcome.UNREACHABLE: (tr("The provider cannot be reached."), ""),
        Outcome.PROVIDER_DOWN: (tr("The provider is busy or down."), ""),
        Outcome.OUT_OF_QUOTA: (tr("The provider's quota or balance is spent."), ""),
        Outcome.INTERRUPTED: (tr("Nightshift stopped while it ran."), ""),
        Outcome.CONVERSATION_BUSY: (
            tr("Its conversation is open in another program."),
            tr("Close it there."),
        ),
        Outcome.REQUEST_REJECTED: (tr("The provider rejected the request."), ""),
        Outcome.TIME_LIMIT: (tr("It reached its time limit."), tr("Retry it to give it more time.")),
        Outcome.ACCEPTANCE_FAILED: (tr("Its checks did not pass."), tr("The brief has their output.")),
        Outcome.COMMAND_FAILED: (tr("The command failed."), ""),
        Outcome.KEY_REFUSED: (tr("The provider refused the key."), tr("Set a new key, then retry the task.")),
        Outcome.NO_BALANCE: (tr("The account has no balance left."), tr("Top it up, then retry the task.")),
        Outcome.NO_KEY: ("", then_retry),
        Outcome.BUDGET_SPENT: (tr("Its budget is spent."), tr("Retry it with a larger one.")),
        Outcome.BUDGET_BLIND: (
            tr("The cost of three of its requests is unknown, so its budget cannot be enforced."),
            tr(
                "Give the model a price under [tariffs], have the client ask for usage and read each "
                "reply to its end, or run it without a budget."
            ),
        ),
        Outcome.NEEDS_PERMISSION: (
            tr("The agent asked to leave its sandbox, and was refused."),
            tr("Retry it, or reply with another approach."),
        ),
        Outcome.NO_SANDBOX: ("", then_retry),
        Outcome.NO_ANSWER: (
            tr("The model gave no answer, or only reasoning, even when asked again."),
            tr("Look at what it did, then reply or retry."),
        ),
        Outcome.REPEATING: (
            tr("The agent kept repeating the same action."),
            tr("Reply with another approach."),
        ),
        Outcome.CONVERSATION_LOST: (
            tr("Its conversation cannot be opened."),
            tr("Retry it to start a new conversation."),
        ),
        Outcome.COMMAND_INTERRUPTED: (
            tr("The command was interrupted, and running it again would repeat its effects."),
            tr("Read its output, then retry or cancel it."),
        ),
        Outcome.CANNOT_START: ("", then_retry),
        Outcome.AGENT_NEEDS_LOGIN: (
            tr("The agent will not work until you sign in to it."),
            tr("Sign in by running it once in a terminal, then retry the task."),
        ),
    }
