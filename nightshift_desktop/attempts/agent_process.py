"""The agent's process during one attempt: its grant for the gate, its scratch folder and its session."""

import asyncio
import shutil
from dataclasses import replace
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

from nightshift_desktop.agents.interface import Agent, Launch, Session, Stopped
from nightshift_desktop.attempts.dependencies import AttemptDependencies
from nightshift_desktop.attempts.messages import opening_note
from nightshift_desktop.attempts.record import Record
from nightshift_desktop.attempts.tools import ToolMonitor
from nightshift_desktop.contract.commands import Runner
from nightshift_desktop.contract.trust import Trust
from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.gate.calls import Grant
from nightshift_desktop.gate.client_setup import gate_urls, without_proxy_for_gate
from nightshift_desktop.gate.question import ask_model
from nightshift_desktop.guidance.briefing import Briefing
from nightshift_desktop.guidance.files import find_files
from nightshift_desktop.guidance.notes import Notes
from nightshift_desktop.runtime import threads
from nightshift_desktop.runtime.problems import log
from nightshift_desktop.sandbox.openings import project_of
from nightshift_desktop.sandbox.policy import Access, Kind, paths
from nightshift_desktop.sandbox.sandbox import Sandbox
from nightshift_desktop.sandbox.tasks import root_of
from nightshift_desktop.settings.model import Provider
from nightshift_desktop.store.message import MessageKind
from nightshift_desktop.store.tables import Task
from nightshift_desktop.tasks.attachment_folder import attachment_variables
from nightshift_desktop.tasks.lifecycle import progress
from nightshift_desktop.tasks.outcomes import Outcome
from nightshift_desktop.text.language import tr

HELLO_LIMIT_S = 10
_SUBJECTS_SHOWN = 10


class AgentProcess:
    """Starts an agent behind the gate and the guard, and leaves nothing of it behind."""

    def __init__(self, dependencies: AttemptDependencies, record: Record, attempt_id: str) -> None:
        self._dependencies = dependencies
        self._home = dependencies.home
        self._gate = dependencies.gate
        self._url = dependencies.url
        self._record = record
        self._attempt_id = attempt_id
        self._scratch = self._home.attempts / attempt_id
        self._grant: Grant | None = None
        self.session: Session | None = None

    async def start(
        self,
        agent: Agent,
        provider: Provider,
        key: str | None,
        runner: Runner,
        tools: ToolMonitor,
    ) -> Session:
        """Starts the agent and returns its session.

        Raises Stopped or NightshiftError. Call `close` whatever happens.
        """
        task = self._record.task
        await threads.folders.run(self._scratch.mkdir, parents=True)
        environment = await threads.folders.run(without_proxy_for_gate, runner.environment)
        self._grant = Grant(
            provider.name, key, tr("task {id}").format(id=task.id), task.id, urls=provider.urls
        )
        self._gate.issue(self._grant)
        briefing = Briefing()
        subjects: list[str] = []
        if agent.converses:
            briefing = await threads.folders.run(self._briefing, agent, runner)
            subjects = await threads.folders.run(self._recent_subjects)
        launch = Launch(
            folder=runner.folder,
            scratch=self._scratch,
            log=self._home.activity(task.id),
            mark=self._attempt_id,
            environment=environment | attachment_variables(task.attachments),
            model=task.model,
            session_id=task.session_id,
            gate_urls=gate_urls(self._url, provider.name, provider.urls),
            guard_url=f"{self._url}/guard",
            token=self._grant.token,
            provider=provider,
            steps=tools.step_log,
            given=tuple(task.environment),
            note=opening_note(task, runner.sandbox, briefing, subjects),
            sandbox=await threads.folders.run(self._with_gate, runner.sandbox, briefing),
            project_servers=tuple(item["name"] for item in briefing.items if item["kind"] == "server"),
        )
        session = await self._open_with_servers(agent, launch, tools, briefing)
        self._record.note(partial(progress.briefed, guidance=[dict(item) for item in briefing.items]))
        if agent.has_plugin:
            await _hear_hello(tools)
        return session

    async def ask_model(self, provider: Provider, question: str) -> str:
        """Outside the agent's conversation, but on its grant. Raises NightshiftError."""
        assert self._grant is not None
        urls = gate_urls(self._url, provider.name, provider.urls)
        return await ask_model(urls, self._grant.token, self._record.task.model, question)

    async def close(self) -> None:
        try:
            if self.session:
                await self.session.close()
        except Exception:
            log.exception("The agent of task %s did not close in order", self._record.task.id)
        if self._grant:
            self._gate.revoke(self._grant)
            await threads.folders.run(shutil.rmtree, self._scratch, ignore_errors=True)

    def _briefing(self, agent: Agent, runner: Runner) -> Briefing:
        task = self._record.task
        database = self._dependencies.database
        folder = Path(task.folder)
        if task.branch is not None:
            root, user_root = root_of(task), Path(task.branch.checkout)
        else:
            project = project_of(folder)
            root = user_root = project if runner.folder.is_relative_to(project) else runner.folder
        variables = runner.sandbox.variables(runner.environment) if runner.sandbox else runner.environment
        home = Path(variables.get("HOME") or Path.home())
        briefing = Briefing()
        briefing.add_notes(Notes(database).of(folder)["notes"])
        briefing.add_files(find_files(runner.folder, root, user_root, home), agent.reads)
        briefing.add_servers(
            Trust(database, self._dependencies.config.settings), folder, runner.folder, variables
        )
        return briefing

    def _recent_subjects(self) -> list[str]:
        task = self._record.task
        if task.branch is None:
            return []
        git = self._dependencies.workspaces.branch_records.repository(task).git
        options = ("--no-merges", "--no-commit-header", "--format=%s", f"--max-count={_SUBJECTS_SHOWN}")
        return git.text("rev-list", *options, task.branch.start or "HEAD", "--").splitlines()

    def _with_gate(self, sandbox: Sandbox | None, briefing: Briefing) -> Sandbox | None:
        """The agent's sandbox: that of the checks, with the gate, the guard and the attempt's own files."""
        if sandbox is None or sandbox.only is not None:
            return None
        port = urlsplit(self._url).port
        assert port is not None
        access = Access(ports=(port,)) | paths(Kind.WRITE, [self._scratch])
        return sandbox.allowing(access | briefing.access(sandbox) if sandbox.is_enforced else access)

    async def _open_with_servers(
        self, agent: Agent, launch: Launch, tools: ToolMonitor, briefing: Briefing
    ) -> Session:
        """A server that does not start must not cost the night, so the agent then starts without it."""
        while True:
            try:
                return await self._open(agent, replace(launch, servers=briefing.servers), tools)
            except Stopped as stopped:
                if not briefing.servers or self.session is None:
                    raise
                await self.session.close()
                briefing.drop_failed_servers(stopped.ending.detail)

    async def _open(self, agent: Agent, launch: Launch, tools: ToolMonitor) -> Session:
        self.session = session = agent.session(launch, tools)
        try:
            session_id = await session.open()
        except Stopped as stopped:
            is_lost = stopped.ending.outcome is Outcome.CONVERSATION_LOST
            if not is_lost or launch.servers or _has_history(self._record.task):
                raise
            await session.close()
            return await self._open(agent, replace(launch, session_id=None), tools)
        await self._record.save(partial(progress.conversation_opened, session_id=session_id))
        return session


def _has_history(task: Task) -> bool:
    """Whether its conversation holds anything that a new one would lack."""
    return task.continues or task.message.answered or task.message.kind != MessageKind.PROMPT


async def _hear_hello(tools: ToolMonitor) -> None:
    try:
        await asyncio.wait_for(tools.greeted.wait(), HELLO_LIMIT_S)
    except TimeoutError:
        cause = tr("The guard did not load into the agent, so nothing was run.")
        raise NightshiftError(cause, tr("Correct the agent's command or settings.")) from None
