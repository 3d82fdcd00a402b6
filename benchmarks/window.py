"""The longest stall of the Qt thread, with a long queue and with a large output."""

import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from benchmarks.table import Row, show

_LIMIT_MS = 200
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
        view.tabs.setCurrentWidget(view.log)
        self.longest_s = 0
        self.until(lambda: view.task["status"] == "done")
        return self._row(f"following {megabytes} MB of output")

    def queue(self, length: int) -> Row:
        from nightshift_desktop.engine.intake import Order, draft_task, store_task

        async def fill(service: Any) -> None:
            await service.pause()
            for number in range(len(self.link.state["queue"]), length):
                store_task(service.core, await draft_task(service.core, Order(prompt=f"echo {number}")))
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
            yield from (bench.output(megabytes, Path(scratch, "printer.py")) for megabytes in (10, 100))
            yield from (bench.queue(length) for length in (100, 1000))
        finally:
            bench.window.close()
            bench.link.stop()
            bench.link.join()


if __name__ == "__main__":
    sys.exit(not show(rows()))
