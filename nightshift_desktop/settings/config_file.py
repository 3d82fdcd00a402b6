"""Follows config.toml as it is edited, and writes to it without losing the user's comments."""

import os
import threading
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from nightshift_desktop.errors import BadInput, NightshiftError
from nightshift_desktop.settings.model import Settings, system_language
from nightshift_desktop.settings.toml_file import _text_to_edit, parse_model, read_model
from nightshift_desktop.system.atomic_write import write_atomically
from nightshift_desktop.text.language import set_language, tr

_SAVE_TAKES_S = 2


class ConfigFile:
    def __init__(self, path: Path) -> None:
        """Reads the file. Raises BadInput if it is broken, since there are no good settings yet."""
        set_language(system_language())
        self.path = path
        self.problem: NightshiftError | None = None
        self._changing = threading.Lock()
        self._seen = self._version()
        self._adopt(read_model(path, Settings) if os.path.lexists(path) else Settings())

    def is_stale(self) -> bool:
        """Whether the file is other than it was when last read. This looks only at its size and date."""
        return self._version() != self._seen

    def refresh(self) -> bool:
        """Reads the file again, and says whether it changed. If it is broken, the last good settings stay."""
        with self._changing:
            return self._read_if_changed()

    def _read_if_changed(self) -> bool:
        version = self._version()
        if version == self._seen:
            return False
        # An editor empties the file before it writes it, and an empty file means the defaults.
        if version and version[0] == 0 and 0 <= time.time() - version[1] / 1e9 < _SAVE_TAKES_S:
            return False
        try:
            self._adopt(read_model(self.path, Settings))
        except BadInput as error:
            self.problem = BadInput(str(error), tr("The last valid settings are still in use."))
        self._seen = version
        return True

    def edited(self, changes: Mapping[tuple[str, ...], Any]) -> tuple[str, Settings]:
        """The file's text and settings with each key set, or removed for None. Raises BadInput."""
        import tomlkit
        from tomlkit.exceptions import TOMLKitError

        text = _text_to_edit(self.path) if self.path.exists() else ""
        try:
            document = tomlkit.parse(text)
        except TOMLKitError:
            parse_model(text, Settings, str(self.path))
            raise
        for (*tables, key), value in changes.items():
            table: Any = document
            for name in tables:
                if _spelling(table, name) not in table:
                    table[name] = tomlkit.table(is_super_table=True)
                table = table[_spelling(table, name)]
            if value is None:
                table.pop(_spelling(table, key), None)
            else:
                table[_spelling(table, key)] = value
        text = tomlkit.dumps(document)
        return text, parse_model(text, Settings, self.path.name)

    def save(self, changes: Mapping[tuple[str, ...], Any]) -> None:
        """Writes the changes and applies them. Nothing is written unless the result is valid."""
        with self._changing:
            self._write(changes)

    def _write(self, changes: Mapping[tuple[str, ...], Any]) -> None:
        text, settings = self.edited(changes)
        write_atomically(self.path.resolve(), text)
        self._seen = self._version()
        self._adopt(settings)

    def _adopt(self, settings: Settings) -> None:
        self.settings = settings
        self.problem = None
        set_language(settings.spoken_language)

    def _version(self) -> tuple[int, int, int] | None:
        try:
            status = os.stat(self.path)
        except OSError:
            return None
        return status.st_size, status.st_mtime_ns, status.st_ino


def _spelling(table: Mapping[str, Any], name: str) -> str:
    """The key as the user typed it."""
    return next((key for key in table if key.lower().replace("-", "_") == name.replace("-", "_")), name)
