"""What an attempt is given."""

from dataclasses import dataclass

from nightshift_desktop.agents.catalog import Agents
from nightshift_desktop.gate.billing import Billing
from nightshift_desktop.gate.holds import Holds
from nightshift_desktop.gate.outage_probes import OutageProbes
from nightshift_desktop.gate.relay import Gate
from nightshift_desktop.home import Home
from nightshift_desktop.providers.keys import Keys
from nightshift_desktop.runtime.events import Events
from nightshift_desktop.runtime.problems import Problems
from nightshift_desktop.settings.config_file import ConfigFile
from nightshift_desktop.store.database import Database
from nightshift_desktop.tasks.store import TaskStore
from nightshift_desktop.workspaces.catalog import Workspaces


@dataclass(frozen=True, kw_only=True)
class AttemptDependencies:
    """The owners that the runner hands on to an attempt's parts. No part is given the whole."""

    home: Home
    config: ConfigFile
    database: Database
    store: TaskStore
    events: Events
    problems: Problems
    agents: Agents
    keys: Keys
    holds: Holds
    outage_probes: OutageProbes
    billing: Billing
    workspaces: Workspaces
    gate: Gate
    url: str
