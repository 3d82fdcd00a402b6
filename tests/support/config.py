"""Writes a config.toml that points at the scripted provider, with a tariff that a test can move."""

import sys
import time
from pathlib import Path

import tomlkit

from nightshift_desktop.sandbox.enforcement import Protection
from tests.support.platforms import is_wine

KEY = "sk-scripted-7f3a9c1e5b2d"
LIGHT_AGENT = [sys.executable, "-I", "-S", str(Path(__file__).with_name("light_agent.py"))]
FLASH = {"uncached_input": 1, "cache_read": 0.02, "output": 4}


def window(start_s, end_s):
    """A peak window, in seconds from now, and the instant at which it ends."""
    now = int(time.time())
    return "-".join(time.strftime("%H:%M:%S", time.gmtime(now + at)) for at in (start_s, end_s)), now + end_s


class Config:
    """Off-peak until told otherwise."""

    def __init__(self, path, provider_url):
        self.path = path
        self.table = {
            "port": 0,
            "currency": "CNY",
            "queue": {"quiet_s": 0, "gap_s": 0, "retry_base_s": 0.2},
            "gate": {"margin_s": 0},
            "desktop": {"keep_awake": "never"},
            "providers": {
                "deepseek": {
                    "openai_url": provider_url,
                    "anthropic_url": f"{provider_url}/anthropic",
                    "tariff": "test",
                }
            },
            # A copy, because tests edit this table in place.
            "tariffs": {"test": {"timezone": "UTC", "prices": {"deepseek-flash": dict(FLASH)}}},
        }
        if is_wine():
            self.table["sandbox"] = {"enabled": False}
        elif sys.platform != "linux":
            self.table["sandbox"] = {"agreed": [one.value for one in Protection]}
        self.off_peak()

    def set(self, dotted_key, value):
        *tables, key = dotted_key.split(".")
        table = self.table
        for name in tables:
            table = table.setdefault(name, {})
        table[key] = value
        self.path.parent.mkdir(parents=True, exist_ok=True)
        draft = self.path.with_suffix(".draft")
        draft.write_text(tomlkit.dumps(self.table), encoding="utf-8")
        draft.replace(self.path)

    def peak(self, ends_in_s=3600, starts_in_s=-3600):
        """Returns the instant at which it ends."""
        hours, end = window(starts_in_s, ends_in_s)
        self.set("tariffs.test.peak", [hours])
        return end

    def off_peak(self):
        self.peak(starts_in_s=6 * 3600, ends_in_s=7 * 3600)
