"""Gathers what an agent is given beside its task, and words it. The words are English."""

import os
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from nightshift_desktop.api_types import GuidanceView
from nightshift_desktop.contract.mcp_servers import MCP_FILE, McpServer
from nightshift_desktop.contract.trust import Trust
from nightshift_desktop.errors import BadInput
from nightshift_desktop.guidance import servers
from nightshift_desktop.guidance.files import GuidanceFile, description_in
from nightshift_desktop.sandbox.policy import Access, Kind, paths
from nightshift_desktop.sandbox.sandbox import Sandbox
from nightshift_desktop.text.language import in_english, tr
from nightshift_desktop.text.plain import headline, read_text_file

MAX_FILE_BYTES = 100 * 1024

_HEADINGS = {
    "instructions": "These instruction files apply to your work. Where they differ, the later one counts.",
    "skill": "You also have these skills. If one suits the task, read its file first, and follow it.",
    "note": "The user's standing notes for this project, which you must follow:",
}


@dataclass
class Briefing:
    """What one attempt's agent is given. Every call that adds to it blocks."""

    items: list[GuidanceView] = field(default_factory=list)
    servers: dict[str, McpServer] = field(default_factory=dict)
    _words: dict[tuple[str, str], str] = field(default_factory=dict)
    """For each item that the agent would not find by itself, by its kind and name."""
    _skill_folders: list[str] = field(default_factory=list)

    def add_notes(self, notes: list[str]) -> None:
        for note in notes:
            self._add("note", note, words="- " + note.replace("\n", "\n  "))

    def add_files(self, files: list[GuidanceFile], agent_reads: Collection[str]) -> None:
        """`agent_reads` are the places in which the agent looks by itself."""
        texts = {}
        for file in files:
            try:
                texts[file] = read_text_file(file.path, MAX_FILE_BYTES).strip()
            except BadInput as error:
                self._add(
                    _kind_of(file), file.name, problem=None if file.place in agent_reads else error.cause
                )
        # One file is often a link to another, or a copy of it.
        known = {"", *(text for file, text in texts.items() if file.place in agent_reads)}
        for file, text in texts.items():
            self._add(_kind_of(file), file.name, words="" if text in known else _worded(file, text))
            known.add(text)
            if file.is_skill and file.place.startswith("~"):
                self._skill_folders.append(str(file.path.parent))

    def add_servers(self, trust: Trust, project: Path, folder: Path, variables: Mapping[str, str]) -> None:
        """Takes the servers from the user's `project`, for an agent that works in `folder`."""
        with in_english():
            try:
                named = trust.servers_for(project)
            except BadInput as error:
                self._add("server", MCP_FILE, problem=error.cause)
                return
            for name, server in named.items():
                try:
                    if server is None:
                        raise BadInput(tr("The project is not trusted."), tr("Run `nightshift trust` there."))
                    self.servers[name] = servers.resolved(server, folder, variables)
                    self._add("server", name)
                except BadInput as error:
                    self._add("server", name, problem=str(error))

    def drop_failed_servers(self, error: str) -> None:
        """Goes on without the servers that the agent's error names, or if it names none, without any."""
        failed = [name for name in self.servers if f"({name})" in error] or list(self.servers)
        with in_english():
            problem = tr("It did not start: {error}").format(error=headline(error, 300))
        self.servers = {name: server for name, server in self.servers.items() if name not in failed}
        for item in self.items:
            if item["kind"] == "server" and item["name"] in failed:
                item["problem"] = problem

    def in_words(self, told: Collection[GuidanceView] = ()) -> str:
        """What to tell the agent, apart from what this conversation was `told` earlier."""
        known = {(item["kind"], item["name"]) for item in told if not item["problem"]}
        sections = []
        for kind, heading in _HEADINGS.items():
            if news := [words for key, words in self._words.items() if key[0] == kind and key not in known]:
                sections.append("\n".join([heading, *news]))
        return "\n\n".join(sections)

    def access(self, sandbox: Sandbox) -> Access:
        """What the skills and the servers need inside the sandbox. Blocks."""
        folders = [*self._skill_folders, *map(os.path.realpath, self._skill_folders)]
        return paths(Kind.READ, folders) | servers.access_for(self.servers.values(), sandbox)

    def _add(self, kind: str, name: str, words: str = "", problem: str | None = None) -> None:
        self.items.append({"kind": kind, "name": name, "problem": problem})
        if words:
            self._words[kind, name] = words


def _kind_of(file: GuidanceFile) -> str:
    return "skill" if file.is_skill else "instructions"


def _worded(file: GuidanceFile, text: str) -> str:
    if file.is_skill:
        return f"- {file.path}: {headline(description_in(text), 500)}"
    return f'<instructions file="{file.name}">\n{text}\n</instructions>'
