"""Makes each owner once, and hands it what it uses."""

from functools import cached_property
from typing import TYPE_CHECKING

from nightshift_desktop.engine._attempt.roster import Roster
from nightshift_desktop.engine._base import threads
from nightshift_desktop.engine._base.address import Address
from nightshift_desktop.engine._base.agents import Agents
from nightshift_desktop.engine._base.chores import Chores
from nightshift_desktop.engine._base.problems import Problems, log
from nightshift_desktop.engine._branching.facade import Branches
from nightshift_desktop.engine._evening.attachments import Attachments
from nightshift_desktop.engine._evening.notices import Notices
from nightshift_desktop.engine._evening.orders import Orders
from nightshift_desktop.engine._evening.projects import Projects
from nightshift_desktop.engine._evening.routines import Routines
from nightshift_desktop.engine._evening.tonight import Forecaster
from nightshift_desktop.engine._maintenance.recovery import Recovery
from nightshift_desktop.engine._maintenance.retention import Retention
from nightshift_desktop.engine._providers.billing import Billing
from nightshift_desktop.engine._providers.directory import Directory
from nightshift_desktop.engine._providers.holds import Holds
from nightshift_desktop.engine._providers.keys import Keys
from nightshift_desktop.engine._providers.standings import Standings
from nightshift_desktop.engine._providers.trials import Trials
from nightshift_desktop.engine._queue.chronicle import entries_for
from nightshift_desktop.engine._queue.controls import Controls
from nightshift_desktop.engine._queue.conversations import Conversations
from nightshift_desktop.engine._queue.intake import Intake
from nightshift_desktop.engine._queue.look_ahead import LookAhead
from nightshift_desktop.engine._queue.lookout import Lookout
from nightshift_desktop.engine._queue.pause import QueuePause
from nightshift_desktop.engine._queue.quiet import QuietFolders
from nightshift_desktop.engine._review.reports import Reports
from nightshift_desktop.engine._review.review import Review
from nightshift_desktop.engine._views.overview import Overview
from nightshift_desktop.engine._workspaces.catalog import Workspaces
from nightshift_desktop.engine.events import Events, Topic
from nightshift_desktop.home import Home
from nightshift_desktop.settings.config_file import ConfigFile
from nightshift_desktop.store._tasks import TaskStore
from nightshift_desktop.store.database import Database
from nightshift_desktop.text import unwritable

if TYPE_CHECKING:
    from nightshift_desktop.engine._review.runs import Runs


class Parts:
    """The engine's wiring, with no state of its own. Only the service and the running engine see it."""

    def __init__(self, home: Home) -> None:
        """Opens the home, and so blocks."""
        try:
            home.create()
        except OSError as error:
            raise unwritable(home.root, error) from None
        self.home = home
        self.config = config = ConfigFile(home.config)
        self.database = database = Database(home.database)
        self.store = store = TaskStore(database, entries_for)
        self.events = events = Events()
        self.problems = Problems(config, events)
        self.chores = Chores(self.problems)
        self.address = Address()
        self.agents = Agents(config, home)

        self.billing = Billing(database, config, self.problems)
        self.providers = Directory(config, events)
        self.holds = Holds(config)
        self.keys = Keys(config, database, home)
        self.standings = Standings(database, config, events, self.problems, self.chores)
        self.workspaces = Workspaces(home, database, config, store)
        self.roster = Roster()

        self.pause = QueuePause(database)
        self.quiet = QuietFolders(config, database, self.chores)
        self.lookout = Lookout(
            config, self.address, self.pause, self.billing, self.keys, self.quiet, self.standings
        )
        self.trials = Trials(
            config, database, self.standings, self.keys, self.chores, self.lookout.conditions
        )
        self.conversations = Conversations(config, database, self.agents)
        self.intake = Intake(home, config, database, store, self.agents, self.conversations)
        self.look_ahead = LookAhead(home, config, database, store, self.workspaces, events)
        self.controls = Controls(config, database, store, self.agents, self.lookout, self.pause)

        self.attachments = Attachments(home, database)
        self.orders = Orders(
            self.intake, self.attachments, self.agents, self.look_ahead, self.chores, self.address, events
        )
        self.routines = Routines(config, database, store, self.orders, events)
        self.projects = Projects(config, database)
        self.notices = Notices(home)
        self.forecaster = Forecaster(
            config, database, self.lookout, self.keys, self.agents, self.billing, self.problems, events
        )

        self.overview = Overview(
            home,
            config,
            database,
            self.lookout,
            self.holds,
            self.billing,
            self.problems,
            self.workspaces.folder_runs,
            step_logs=self.roster.step_logs,
        )
        self.review = Review(database, store, self.workspaces)
        self.branches = Branches(
            self.workspaces,
            self.review,
            self.overview,
            self.agents,
            events,
            self.chores,
            self.address,
            self.roster,
        )
        self.reports = Reports(config, database, store, events)
        self.recovery = Recovery(home, config, database, store, self.agents, self.workspaces)
        self.retention = Retention(home, config, database, self.workspaces)

    @cached_property
    def runs(self) -> "Runs":
        """Loads the guard and the snapshots, and so blocks the first time."""
        from nightshift_desktop.engine._review.runs import Runs

        return Runs(self.home, self.config, self.database, self.workspaces)

    async def follow_settings(self) -> None:
        """Takes up an edit of config.toml."""
        if self.config.is_stale() and await threads.reading.run(self.config.refresh):
            if self.config.problem:
                log.warning("%s", self.config.problem)
            self.events.emit(Topic.SETTINGS)

    async def task_changed(self, task_id: str) -> None:
        """Tells the task's attempt, and then everyone else, of an order that was just stored."""
        await self.roster.follow(task_id)
        self.events.emit(Topic.TASK, task_id)
