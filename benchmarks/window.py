"""The longest stall of the Qt thread, with a long queue, a large output, a large diff and a large answer."""

import asyncio
import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.table import Row, show

_LIMIT_MS = 200
_REVIEW_MS = 100
_CONFIG = """port = 0
queue = { agent = "shell", provider = "local", quiet_s = 0, gap_s = 0 }
desktop.keep_awake = "never"
providers.local = { openai_url = "http://127.0.0.1:9", model = "unused" }
"""
_PRINTER = """import time
for _ in range({megabytes}):
    print(("x" * 99 + "\\n") * 10_000, end="", flush=True)
    time.sleep(2 / {megabytes})
"""


def _patch(files: int, lines: int) -> str:
    """Python, in which every second line replaces the one before it."""
    pairs = (
        f'-    total = price({at}, "old")\n+    total = price({at}, "new")\n' for at in range(lines // 2)
    )
    hunk = f"@@ -1,{lines // 2} +1,{lines // 2} @@\n" + "".join(pairs)
    return "".join(f"diff --git a/m{number}.py b/m{number}.py\n{hunk}" for number in range(files))


class _Bench:
    def __init__(self, scratch: Path) -> None:
        from PySide6.QtWidgets import QApplication

        from nightshift_desktop.home import Home
        from nightshift_desktop.ui.link import EngineLink
        from nightshift_desktop.ui.theme import apply_theme
        from nightshift_desktop.ui.window import MainWindow

        self.app: Any = QApplication.instance() or QApplication([])
        apply_theme(self.app)
        home = Home(scratch / "home")
        home.create()
        home.config.write_text(_CONFIG, encoding="utf-8")
        self.link, self.longest_s = EngineLink(home), 0.0
        self.link.start()
        self.until(lambda: self.link.state)
        self.window = MainWindow(self.link, demo=True)
        self.window.show()

    def until(self, condition: Callable[[], object]) -> None:
        deadline = time.monotonic() + 300
        while not condition():
            began = time.monotonic()
            assert began < deadline
            self.app.processEvents()
            time.sleep(0.001)
            self.longest_s = max(self.longest_s, time.monotonic() - began)

    def call(self, work: Callable[[Any], Any]) -> Any:
        results: list[Any] = []
        self.link.call(work, results.append)
        self.until(lambda: results)
        return results[0]

    def add(self, prompt: str) -> str:
        return str(self.call(lambda service: service.enqueue({"prompt": prompt}))["id"])

    def output(self, megabytes: int, script: Path) -> Row:
        script.write_text(_PRINTER.format(megabytes=megabytes), encoding="utf-8")
        self.window.show_task(self.add(f'"{sys.executable}" "{script}"'))
        view = self.window.body.current.view
        self.until(lambda: view.task.get("status") == "running")
        view.sections.setCurrentWidget(view.log)
        self.longest_s = 0
        self.until(lambda: view.task["status"] == "done")
        return self._row(f"following {megabytes} MB of output")

    def review(self, what: str, patch: str = "", answer: str = "") -> tuple[float, Row]:
        """Opens them on the task's page, and scrolls through. Also gives the time to the first paint."""
        from nightshift_desktop.git.patch import parse_patch
        from nightshift_desktop.ui.window.task.conversation import Turn
        from nightshift_desktop.ui.window.task.markdown import first_part, rendered

        view = self.window.body.current.view
        self.longest_s = 0
        began = time.monotonic()
        # As the page does it: parsed on another thread, and then shown.
        files = self.call(lambda _: asyncio.to_thread(parse_patch, patch))
        self.call(lambda _: asyncio.to_thread(rendered, first_part(answer)))
        self.timed(lambda: view.conversation.show_turns([Turn("answer", answer, None)], is_whole=True))
        self.timed(lambda: view.diff.show_files(files))
        self.timed(lambda: view.sections.setCurrentWidget(view.diff if patch else view.conversation))
        self.timed(self.window.repaint)
        painted_s = time.monotonic() - began
        bar = view.sections.verticalScrollBar()
        for step in range(20):
            self.timed(partial(bar.setValue, bar.maximum() * step // 20))
            self.rest(0.05)
        row = Row(f"Longest stall of the window, {what}", self.longest_s * 1000, unit="ms", limit=_REVIEW_MS)
        return painted_s, row

    def timed(self, action: Callable[[], object]) -> None:
        began = time.monotonic()
        action()
        self.app.processEvents()
        self.longest_s = max(self.longest_s, time.monotonic() - began)

    def rest(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        self.until(lambda: time.monotonic() > end)

    def reviews(self) -> Iterator[Row]:
        self.rest(1)
        size = self.window.size()
        painted_s, row = self.review("reading a diff of 5,000 lines", _patch(50, 100))
        yield Row("A diff of 5,000 lines, until it is painted", painted_s * 1000, unit="ms", limit=_LIMIT_MS)
        yield row
        yield self.review("reading a diff of 20,000 lines", _patch(1, 20_000))[1]
        self.window.resize(1920, 1080)
        self.rest(1)
        yield self.review("reading a diff of 20,000 lines side by side", _patch(1, 20_000))[1]
        self.window.resize(size)
        self.rest(1)
        endless = "diff --git a/a.js b/a.js\n@@ -0,0 +1 @@\n+" + "var a=1;" * 131_072
        yield self.review("reading a line of 1 MB", endless)[1]
        markup = '<div><img src="a.png"><table><tr><td>a</td></tr></table></div>\n' * 16_000
        yield self.review("reading 1 MB of HTML as an answer", answer=markup)[1]
        table = "| a | b | c |\n|---|---|---|\n" + "| one | `two` | **three** |\n" * 5000
        yield self.review("reading a table of 5,000 rows as an answer", answer=table)[1]

    def queue(self, length: int) -> Row:
        async def fill(service: Any) -> None:
            await service.pause()
            for number in range(len(self.link.state["queue"]), length):
                await service.enqueue({"prompt": f"echo {number}"})
            await service.pause()

        self.window.show_queue()
        self.call(fill)
        self.until(lambda: len(self.link.state["queue"]) == length)
        self.longest_s, bar = 0, self.window.body.current.list.verticalScrollBar()
        for step in range(10):
            first, *_, last = (task["id"] for task in self.link.state["queue"])
            bar.setValue(bar.maximum() * step // 10)
            self.call(lambda service, last=last, first=first: service.move(last, first))
            self.until(lambda last=last: self.link.state["queue"][0]["id"] == last)
        return self._row(f"reordering and scrolling {length:,} tasks")

    def _row(self, what: str) -> Row:
        return Row(f"Longest stall of the window, {what}", self.longest_s * 1000, unit="ms", limit=_LIMIT_MS)


def rows() -> Iterator[Row]:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    os.environ["PYTHON_KEYRING_BACKEND"] = "keyring.backends.fail.Keyring"
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        bench = _Bench(Path(scratch))
        try:
            yield bench.output(100, Path(scratch, "printer.py"))
            yield from bench.reviews()
            yield bench.queue(100)
        finally:
            bench.window.close()
            bench.link.stop()
            bench.link.join()


if __name__ == "__main__":
    sys.exit(not show(rows()))
