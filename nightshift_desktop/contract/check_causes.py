"""Why a check has its result. It is stored as a code, and put into words when it is shown."""

from nightshift_desktop.api_types import CheckCause, CheckView
from nightshift_desktop.text.language import in_english, tr
from nightshift_desktop.text.plain import headline, spelled_duration


def checked(run: str, result: str, output: str, code: str, **values: str | float) -> CheckView:
    """A check as it is stored and as the agent hears of it: with its cause, and its detail in English."""
    cause: CheckCause = {"code": code, "values": values}
    with in_english():
        detail = _in_words(cause)
    return {"run": run, "result": result, "output": output, "detail": detail, "cause": cause}


def shown(check: CheckView) -> CheckView:
    """The check with its detail in the user's language. One that has no cause keeps its stored words."""
    if "cause" not in check:
        return check
    detail = _in_words(check["cause"]) or check["detail"]
    return {**check, "detail": "; ".join(filter(None, (detail, changes_in_words(check))))}


def changes_in_words(check: CheckView) -> str:
    """Names the tracked files that the check changed, if there are any."""
    files = headline(", ".join(check.get("changed", ())), 200)
    return files and tr("it changed {files}, and those changes were dropped").format(files=files)


def _in_words(cause: CheckCause) -> str:
    values = cause["values"]
    match cause["code"]:
        case "exited":
            return tr("exit code {code}").format(code=values["exitCode"])
        case "timed_out":
            return tr("still running after {time}").format(time=spelled_duration(float(values["seconds"])))
        case "no_match":
            return tr("the output does not match {pattern}").format(pattern=values["pattern"])
        case "slow_regex":
            return tr("the output regex took too long")
        case "not_run":
            return tr("it did not run")
        case "not_prepared":
            return tr("`{command}` failed before the check could run, with {detail}").format_map(values)
        case "lock_outdated":
            words = tr("the lock file does not match the dependencies; `{relock}` regenerates it")
            return words.format_map(values)
        case "cannot_install":
            words = tr(
                "the dependencies differ from yours, and {manager} can only install them through a "
                "`setup` command"
            )
            return words.format_map(values)
        case "enters_checkout":
            return tr("`{command}` changes directory to your checkout; use a relative path").format_map(
                values
            )
        case "not_started":
            return str(values["error"])
    return ""
