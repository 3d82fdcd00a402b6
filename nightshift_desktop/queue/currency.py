"""Chooses the currency once, and saves it, so that a budget means the same whichever process reads it."""

import threading
from contextlib import suppress

from sqlmodel import col, select

from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.settings.config_file import ConfigFile
from nightshift_desktop.settings.model import _currency_in
from nightshift_desktop.store.database import Database
from nightshift_desktop.store.tables import Task

_choosing = threading.Lock()


def is_chosen(config: ConfigFile) -> bool:
    return "currency" in config.settings.model_fields_set


def choose_currency(config: ConfigFile, database: Database, locale: str) -> None:
    """Chooses the currency and saves it.

    Earlier tasks decide; else the locale of whoever adds the first; else this process's own. Blocks.

    An app that was started at login often has no locale, while the user's terminal does.
    """
    with _choosing, suppress(NightshiftError):
        if is_chosen(config) or config.problem:
            return
        with database.reading() as session:
            in_use = session.exec(select(Task.currency).order_by(col(Task.created_at).desc())).first()
        by_locale = _currency_in(locale.lower()) if locale else config.settings.currency
        config.save({("currency",): in_use or by_locale})
