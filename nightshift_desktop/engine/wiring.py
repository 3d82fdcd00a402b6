"""Makes each owner once, and hands it what it uses."""

from nightshift_desktop.agents.catalog import Agents
from nightshift_desktop.attempts.active import ActiveAttempts
from nightshift_desktop.engine.pruning import Pruning
from nightshift_desktop.engine.recovery import Recovery
from nightshift_desktop.forecast.rehearsal import Rehearsals
from nightshift_desktop.forecast.tonight import Forecaster
from nightshift_desktop.gate.billing import Billing
from nightshift_desktop.gate.holds import Holds
from nightshift_desktop.gate.outage_probes import OutageProbes
from nightshift_desktop.guidance.notes import Notes
from nightshift_desktop.home import Home
from nightshift_desktop.notices.service import Notices
from nightshift_desktop.providers.catalog import Providers
from nightshift_desktop.providers.keys import Keys
from nightshift_desktop.providers.outages import Outages
from nightshift_desktop.queue.attachments import Attachments
from nightshift_desktop.queue.controls import Controls
from nightshift_desktop.queue.conversations import Conversations
from nightshift_desktop.queue.drafts import Drafter
from nightshift_desktop.queue.early_preflight import EarlyPreflight
from nightshift_desktop.queue.intake import Intake
from nightshift_desktop.queue.journal_entries import entries_for
from nightshift_desktop.queue.notes import NotesService
from nightshift_desktop.queue.pause import QueuePause
from nightshift_desktop.queue.projects import Projects
from nightshift_desktop.queue.quiet import QuietFolders
from nightshift_desktop.queue.reader import QueueReader
from nightshift_desktop.queue.trust import TrustService
from nightshift_desktop.queue.views.overview import Overview
from nightshift_desktop.reports.service import Reports
from nightshift_desktop.review.kept_files import KeptFilesService
from nightshift_desktop.review.service import ReviewService
from nightshift_desktop.routines.service import Routines
from nightshift_desktop.runs.service import Runs
from nightshift_desktop.runtime import threads
from nightshift_desktop.runtime.address import Address
from nightshift_desktop.runtime.background_jobs import BackgroundJobs
from nightshift_desktop.runtime.events import Events, Topic
from nightshift_desktop.runtime.problems import Problems, log
from nightshift_desktop.sandbox.service import SandboxService
from nightshift_desktop.settings.config_file import ConfigFile
from nightshift_desktop.store.database import Database
from nightshift_desktop.tasks.store import TaskStore
from nightshift_desktop.text.plain import unwritable
from nightshift_desktop.workspaces.catalog import Workspaces


class Wiring:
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
        self.jobs = BackgroundJobs(self.problems)
        self.address = Address()
        self.agents = Agents(config, home)

        self.billing = Billing(database, config, self.problems)
        self.providers = Providers(config, events)
        self.holds = Holds(config)
        self.keys = Keys(config, database, home)
        self.outages = Outages(database, config, events, self.problems, self.jobs)
        self.workspaces = Workspaces(home, database, config, store)
        self.active_attempts = ActiveAttempts()

        self.pause = QueuePause(database)
        self.quiet = QuietFolders(config, database, self.jobs)
        self.queue_reader = QueueReader(
            config, self.address, self.pause, self.billing, self.keys, self.quiet, self.outages
        )
        self.outage_probes = OutageProbes(
            config, database, self.outages, self.keys, self.jobs, self.queue_reader.conditions
        )
        self.conversations = Conversations(home, config, database, self.agents)
        self.controls = Controls(config, database, store, self.agents, self.queue_reader, self.pause)

        self.attachments = Attachments(home, database)
        drafter = Drafter(home, config, database, self.agents, self.conversations, self.attachments)
        early_preflight = EarlyPreflight(
            home, config, database, store, self.workspaces, self.jobs, self.address, events
        )
        self.intake = Intake(drafter, home, database, store, early_preflight, events)
        self.routines = Routines(config, database, store, self.intake, events)
        self.projects = Projects(home, config, database)
        self.sandbox = SandboxService(config, store, events)
        self.trust = TrustService(config, database, self.intake)
        self.notes = NotesService(Notes(database))
        self.notices = Notices(home)
        rehearsals = Rehearsals(self.workspaces.checker, store, self.jobs, self.address, events)
        self.forecaster = Forecaster(
            config,
            database,
            self.queue_reader,
            self.keys,
            self.agents,
            self.billing,
            self.problems,
            events,
            rehearsals,
        )

        self.overview = Overview(
            home,
            config,
            database,
            self.queue_reader,
            self.holds,
            self.billing,
            self.problems,
            self.workspaces.folder_runs,
            self.active_attempts.step_logs,
        )
        self.review = ReviewService(
            self.workspaces, self.overview, self.agents, events, self.jobs, self.address, self.active_attempts
        )
        self.kept_files = KeptFilesService(self.workspaces, self.overview, events)
        self.reports = Reports(config, database, store, events)
        self.recovery = Recovery(home, config, database, store, self.agents, self.workspaces)
        self.retention = Pruning(home, config, database, self.workspaces)
        self.runs = Runs(home, config, database, self.workspaces)

    async def follow_settings(self) -> None:
        """Takes up an edit of config.toml."""
        if self.config.is_stale() and await threads.reading.run(self.config.refresh):
            if self.config.problem:
                log.warning("%s", self.config.problem)
            self.events.emit(Topic.SETTINGS)

    async def task_changed(self, task_id: str) -> None:
        """Tells the task's attempt, and then everyone else, of an order that was just stored."""
        await self.active_attempts.follow(task_id)
        self.events.emit(Topic.TASK, task_id)
