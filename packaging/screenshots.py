"""Makes the pictures in docs/images from the running app. Run it on a Linux desktop, once for each language:

    python packaging/screenshots.py en
    python packaging/screenshots.py zh

The agent, the checks and the window are real. The model is scripted, and the home is a temporary folder.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from PySide6.QtCore import QEventLoop, QTimer

from nightshift_desktop.demo.cache import PrefixCache
from nightshift_desktop.demo.provider import ScriptedProvider
from nightshift_desktop.engine.service import Service
from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.home import Home
from nightshift_desktop.pricing.schedule import DAY_NAMES
from nightshift_desktop.ui.application import start_application
from nightshift_desktop.ui.desktop import Desktop

IMAGES = Path(__file__).resolve().parents[1] / "docs" / "images"
CHECK = "python3 -m unittest"

PROJECT = {
    ".gitignore": "__pycache__/\n",
    "billing.py": "def total(prices):\n    return sum(prices)\n",
    "shipping.py": "FREE_FROM = 50\n",
    "importer.py": '''"""Imports the day's orders."""


def import_orders(client, rows):
    for row in rows:
        client.create_many([row])
    return len(rows)
''',
    "test_shipping.py": """import unittest

import shipping


class ShippingTest(unittest.TestCase):
    def test_free_shipping(self):
        self.assertEqual(shipping.FREE_FROM, 50)
""",
}
BATCHES = {
    "importer.py": '''"""Imports the day's orders."""

BATCH_SIZE = 100


def import_orders(client, rows):
    for at in range(0, len(rows), BATCH_SIZE):
        client.create_many(rows[at : at + BATCH_SIZE])
    return len(rows)
''',
    "test_importer.py": """import unittest
from unittest.mock import Mock

from importer import import_orders


class ImporterTest(unittest.TestCase):
    def test_batches(self):
        client = Mock()
        import_orders(client, list(range(250)))
        self.assertEqual(client.create_many.call_count, 3)
""",
}
HINTS = {"billing.py": "def total(prices: list[int]) -> int:\n    return sum(prices)\n"}
SHIPPING = {name: PROJECT[name].replace("50", "40") for name in ("shipping.py", "test_shipping.py")}

# What each task writes, in the order of its prompt and its answer below.
EDITS: list[dict[str, str]] = [BATCHES, HINTS, SHIPPING, {}]
NIGHT = {
    "en": {
        "Import orders in batches": "The importer now sends orders **100 at a time**, so 2,400 orders "
        "take 24 requests. I added a test that counts the calls to `create_many`.",
        "Add type hints to billing.py": "`total` now has type hints.",
        "Make shipping free from 40": "Shipping is free from 40. The old test expected 50, so I changed it.",
        "Round the prices on invoices": "Should each line be rounded, or only the total?",
    },
    "zh": {
        "分批发送导入的订单": "导入程序现在**每次发送 100 个订单**，2,400 个订单只需 24 次请求。"
        "我加了一个测试，统计 `create_many` 的调用次数。",
        "为 billing.py 添加类型注解": "已为 `total` 添加类型注解。",
        "满 40 元包邮": "现在满 40 元包邮。原来的测试期望 50，所以我改了测试。",
        "对发票上的价格取整": "是每一行分别取整，还是只对总额取整？",
    },
}
QUEUED = {"en": "Upgrade to Django 6 and fix what breaks", "zh": "升级到 Django 6，并修复由此产生的问题"}
TYPED = {
    "en": "Replace the hand-written retry loops with one helper, and test it",
    "zh": "把手写的重试循环合并成一个辅助函数，并为它写测试",
}


def script(edits: dict[str, str], answer: str) -> str:
    lines = []
    for name, content in edits.items():
        if name in PROJECT:
            lines.append(f"@tool read {json.dumps({'file_path': name})}")
        lines.append(f"@tool write {json.dumps({'file_path': name, 'content': content})}")
    # Work that needs a look goes back to the agent once, so the answer may be needed twice.
    return "\n".join([*lines, f"@say {answer}", f"@say {answer}"])


def make_project(folder: Path) -> None:
    folder.mkdir(parents=True)
    for name, content in PROJECT.items():
        (folder / name).write_text(content)
    (Path.home() / ".gitconfig").write_text("[user]\nname = Shop\nemail = shop@example.invalid\n")
    for command in ("init --initial-branch=main", "add .", "commit --message=Start"):
        subprocess.run(["git", *command.split()], cwd=folder, check=True, capture_output=True)


def pause(seconds: float) -> None:
    """Lets the window work."""
    loop = QEventLoop()
    QTimer.singleShot(int(seconds * 1000), loop.quit)
    loop.exec()


def wait_until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + 600
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError("The app did not get to the next picture.")
        pause(0.5)


def ask(desktop: Desktop, request: Callable[[Service], Awaitable[Any]]) -> Any:
    answers: list[Any] = []
    desktop.link.call(request, answers.append, answers.append)
    wait_until(lambda: answers)
    if isinstance(answers[0], Exception):
        raise answers[0]
    return answers[0]


def set_hour(desktop: Desktop, hour: int) -> None:
    """Moves the app and the tariff to a time zone in which it is that hour now."""
    east = (hour - time.gmtime().tm_hour + 11) % 24 - 11
    zone = f"Etc/GMT{-east:+d}"
    os.environ["TZ"] = zone
    time.tzset()
    ask(desktop, lambda service: service.save_settings({("tariffs", "deepseek", "timezone"): zone}))


@contextmanager
def running_app(language: str) -> Iterator[Desktop]:
    scripts = {
        prompt: script(edits, answer)
        for (prompt, answer), edits in zip(NIGHT[language].items(), EDITS, strict=True)
    }
    with tempfile.TemporaryDirectory() as scratch, ScriptedProvider(stand_ins=scripts) as provider:
        provider.cache = PrefixCache()
        os.environ |= {"HOME": scratch, "SCRIPTED_KEY": "scripted-key", "QT_SCALE_FACTOR": "1.5"}
        home = Home(Path(scratch, ".nightshift"))
        home.create()
        home.config.write_text(f"""port = 0
language = "{language}"
currency = "CNY"
queue = {{ quiet_s = 0, gap_s = 0 }}
desktop.keep_awake = "never"
tariffs.deepseek = {{ days = {json.dumps(list(DAY_NAMES))}, holidays = "" }}

[providers.deepseek]
openai_url = "{provider.url}"
anthropic_url = "{provider.url}"
key_env = "SCRIPTED_KEY"
tariff = "deepseek"
""")
        start_application(explain_failure=NightshiftError)
        desktop = Desktop(home, hidden=False)
        try:
            desktop.start()
            wait_until(lambda: desktop.tray_parts)
            yield desktop
        finally:
            desktop.close()


def take_pictures(desktop: Desktop, language: str) -> None:
    folder = Path.home() / "code" / "shop"
    make_project(folder)
    window = desktop.tray_parts.windows.raised()
    window.resize(1240, 860)

    def add(prompt: str) -> str:
        order = {"prompt": prompt, "check": [CHECK], "target": {"cwd": str(folder)}}
        return ask(desktop, lambda service: service.enqueue(order))["id"]

    def save(name: str) -> None:
        pause(8)
        suffix = "" if language == "en" else f".{language}"
        window.grab().save(str(IMAGES / f"{name}{suffix}.png"))

    set_hour(desktop, 6)
    tasks = [add(prompt) for prompt in NIGHT[language]]
    wait_until(lambda: len(desktop.link.state["history"]) == len(tasks))
    wait_until(lambda: ask(desktop, lambda service: service.branches.together(str(folder)))[0]["verdict"])
    ask(desktop, lambda service: service.reports.publish())
    window.show_morning()
    pause(3)
    window.body.current.list.choose(tasks[0])
    save("morning")

    set_hour(desktop, 15)
    add(QUEUED[language])
    window.compose(TYPED[language], folder)
    pause(8)
    save("window")


if __name__ == "__main__":
    with running_app(sys.argv[1]) as app:
        take_pictures(app, sys.argv[1])
