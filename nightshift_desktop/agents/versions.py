"""Whether an installed agent starts, and is a version that Nightshift was tested with."""

import asyncio
import re
import secrets
import shutil
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from nightshift_desktop.agents.acp.agent import AcpAgent
from nightshift_desktop.agents.interface import Launch, Stopped
from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.text.language import joined, tr

ANSWER_LIMIT_S = 30


@dataclass(frozen=True)
class Version:
    """An agent's version as it gives it, and a warning if it may not work."""

    number: str
    warning: str = ""


async def version_of(agent: AcpAgent, environment: Mapping[str, str]) -> Version:
    """Starts the agent in an empty folder and asks it. Raises NightshiftError if it does not answer."""
    scratch = Path(await asyncio.to_thread(tempfile.mkdtemp, prefix="nightshift-"))
    try:
        launch = Launch(scratch, scratch, scratch, secrets.token_hex(8), environment)
        number = await asyncio.wait_for(agent.version(launch), ANSWER_LIMIT_S)
    except (Stopped, OSError) as error:
        cause = tr("It does not start: {error}.").format(error=str(error) or tr("it did not answer"))
        raise NightshiftError(cause, agent.how_to_install()) from None
    finally:
        await asyncio.to_thread(shutil.rmtree, scratch, ignore_errors=True)
    return Version(number, _warning(agent, number))


def _warning(agent: AcpAgent, number: str) -> str:
    """Warns of any but the tested minor version, since minor ones have changed tools and requests."""
    found = _parts(number)
    tested = _parts(agent.tested_version)
    if not tested or not found:
        return ""
    versions = {"found": number, "tested": agent.tested_version}
    if found < tested:
        cause = tr("Version {found} is older than {tested}, the one that Nightshift was tested with.")
        return joined(cause.format(**versions), agent.how_to_install())
    if found > tested:
        cause = tr("Version {found} is newer than {tested}, the one that Nightshift was tested with.")
        remedy = tr("`nightshift doctor --live --agent {agent}` shows whether it works.")
        return joined(cause.format(**versions), remedy.format(agent=agent.name))
    return ""


def _parts(version: str) -> list[int]:
    return [int(part) for part in re.findall(r"\d{1,9}", version)[:2]]
