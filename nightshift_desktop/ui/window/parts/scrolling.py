"""Scrolling for views whose text wraps."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractScrollArea


def keep_room_for_bar(view: QAbstractScrollArea) -> None:
    """Reserves the scroll bar's width.

    A bar that came and went would change the width, and wrap every line again. This one only fades.
    """
    bar = view.verticalScrollBar()
    view.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
    bar.setSingleStep(2 * view.fontMetrics().height())
    bar.setEnabled(False)
    bar.rangeChanged.connect(lambda _, most: bar.setEnabled(most > 0))
