"""Sends notices with Apprise, in a process that can be ended at a time limit and whose log is off.

The process is Nightshift itself, so the frozen build has it too. The URLs travel on its standard input,
where no list of processes shows them, and only codes come back.
"""

import asyncio
import json
import logging
import os
import subprocess
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import asdict, dataclass
from typing import Literal

from nightshift_desktop.system.environment import own_command

TIME_LIMIT_S = 60

Outcome = Literal["ok", "invalid", "failed", "locked"]


@dataclass(frozen=True)
class Notice:
    """Plain text."""

    title: str
    body: str


@dataclass(frozen=True)
class Receipt:
    """What became of one URL."""

    outcome: Outcome
    service: str = ""


async def carry(urls: Sequence[str], notice: Notice | None) -> list[Receipt]:
    """Sends the notice to each URL. With no notice, only asks whether Apprise knows them."""
    request = json.dumps({"urls": list(urls), "notice": notice and asdict(notice)}).encode()
    process = None
    try:
        process = await asyncio.create_subprocess_exec(
            *own_command(),
            "notify",
            "deliver",
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            # Keeps the modules of whatever folder Nightshift was started in away from the URLs.
            env=os.environ | {"PYTHONSAFEPATH": "1"},
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        answer, _ = await asyncio.wait_for(process.communicate(request), TIME_LIMIT_S)
        return [Receipt(**receipt) for receipt in json.loads(answer.splitlines()[-1])]
    except (OSError, ValueError, IndexError):
        return [Receipt("failed") for _ in urls]
    finally:
        if process and process.returncode is None:
            with suppress(ProcessLookupError):
                process.kill()
            await process.wait()


def deliver() -> None:
    """The short-lived process's side of `carry`."""
    # Apprise's log lines quote URLs and servers' replies.
    logging.disable()
    request = json.load(sys.stdin)
    notice = request["notice"] and Notice(**request["notice"])
    with ThreadPoolExecutor() as pool:
        receipts = pool.map(lambda url: _deliver_to(url, notice), request["urls"])
        print(json.dumps([asdict(receipt) for receipt in receipts]))


def _deliver_to(url: str, notice: Notice | None) -> Receipt:
    from apprise import Apprise, NotifyFormat

    service = Apprise.instantiate(url)
    if service is None:
        return Receipt("invalid")
    name = str(service.service_name)
    if notice is None:
        return Receipt("ok", name)
    # Said to be text, it is escaped for the services that read HTML or Markdown.
    sent = Apprise(service).notify(notice.body, notice.title, body_format=NotifyFormat.TEXT)
    return Receipt("ok" if sent else "failed", name)
