"""The user's language and region on macOS, where a program that Finder starts gets no LANG."""

import plistlib
import re
from pathlib import Path
from xml.parsers.expat import ExpatError


def apple_locale() -> str:
    """The locale in System Settings, such as zh_CN, or "" if none is saved."""
    file = Path.home() / "Library" / "Preferences" / ".GlobalPreferences.plist"
    try:
        preferences = plistlib.loads(file.read_bytes())
    except (OSError, ValueError, ExpatError):
        return ""
    formats = preferences.get("AppleLocale", "")
    languages = preferences.get("AppleLanguages") or [formats]
    language = re.split("[-_@]", languages[0])[0]
    region = _region_in(formats)
    return f"{language}_{region}" if region else language


def _region_in(identifier: str) -> str:
    """The region of zh_CN or zh-Hans_US. In a locale with rg=cnzzzz, that overrides it."""
    found = re.search("rg=([a-z]{2})", identifier) or re.search(r"[-_]([A-Z]{2}|\d{3})\b", identifier)
    return found[1].upper() if found else ""
