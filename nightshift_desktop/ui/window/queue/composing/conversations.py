"""The choice between a new conversation and one to continue."""

from PySide6.QtCore import Signal

from nightshift_desktop.api_types import Conversation
from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import headline
from nightshift_desktop.ui.window.hub import Hub
from nightshift_desktop.ui.window.parts.controls import Choice

_LIST_THEM = "?"


class ConversationChoice(Choice):
    """Chooses a conversation to continue. It lists them only when asked, since that starts the agent."""

    chosen = Signal(str)  # The conversation's folder, or nothing for a new one
    told = Signal(str, str)  # A message and its tone

    def __init__(self, hub: Hub, agent: Choice) -> None:
        super().__init__()
        self._hub = hub
        self._agent = agent
        self._folders: dict[str, str] = {}
        self.setAccessibleName(tr("Conversation"))
        self.setMinimumContentsLength(13)
        self._offer([])
        self.activated.connect(self._activated)
        agent.activated.connect(self._start_over)

    @property
    def session_id(self) -> str:
        """The chosen conversation's id. Empty for a new conversation."""
        return str(self.value()).removeprefix(_LIST_THEM)

    def _start_over(self) -> None:
        self._offer([])
        self.chosen.emit("")

    def _activated(self) -> None:
        if self.value() == _LIST_THEM:
            agent = self._agent.value() or None
            self.setItemText(self.currentIndex(), tr("Asking the agent…"))
            self._hub.call(self, lambda service: service.sessions(agent), self._listed, self._not_listed)
        self.chosen.emit(self._folders.get(self.value(), ""))

    def _listed(self, conversations: list[Conversation]) -> None:
        self._offer(conversations)
        if conversations:
            self.showPopup()
        else:
            self.told.emit(tr("This agent has no conversation to continue yet."), "accent")

    def _not_listed(self, error: NightshiftError) -> None:
        self._offer([])
        self.told.emit(str(error), "bad")

    def _offer(self, conversations: list[Conversation]) -> None:
        self._folders = {one["sessionId"]: one["cwd"] for one in conversations}
        known = [(headline(one["title"] or one["sessionId"]), one["sessionId"]) for one in conversations]
        self.offer([(tr("New conversation"), ""), *known, (tr("Continue a conversation…"), _LIST_THEM)])
        self.choose("")
