"""Translation for every layer, with or without Qt.

Mark text as `tr("Saved {amount}").format(amount=…)`. Qt's lupdate collects those calls into
resources/translations/, and the same file is read here, so the engine and the window agree.
"""

from functools import cache

_language = "en"


def set_language(language: str) -> None:
    """Choose "en" or "zh"."""
    global _language
    _language = language


def current_language() -> str:
    return _language


def tr(text: str) -> str:
    return text if _language == "en" else _catalog(_language).get(text) or text


@cache
def _catalog(language: str) -> dict[str | None, str | None]:
    from xml.etree import ElementTree

    from nightshift_desktop.bundled import resource

    messages = ElementTree.parse(resource("translations", f"{language}.ts")).iter("message")
    return {message.findtext("source"): message.findtext("translation") for message in messages}
