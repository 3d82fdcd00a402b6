"""The order in which Tab visits the controls."""

from collections.abc import Iterator
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QScrollArea, QTabWidget, QWidget


def order_as_laid_out(root: QWidget) -> list[QWidget]:
    """Makes Tab visit the controls in the order of the layout, and returns those that it can visit now.

    Qt's own order is that of creation, so a control that was built again would come last.
    """
    stops = list(_stops(root))
    for first, second in pairwise(stops):
        QWidget.setTabOrder(first, second)
    return [stop for stop in stops if stop.isEnabled()]


def _stops(part: QWidget | QLayout | None) -> Iterator[QWidget]:
    if isinstance(part, QLayout):
        for index in range(part.count()):
            if item := part.itemAt(index):
                yield from _stops(item.widget() or item.layout())
    elif part is None or part.isHidden():
        return
    elif isinstance(part, QTabWidget):
        yield part.tabBar()
        yield from _stops(part.currentWidget())
    elif isinstance(part, QScrollArea):
        if part.focusPolicy() & Qt.FocusPolicy.TabFocus:
            yield part
        yield from _stops(part.widget())
    elif part.focusPolicy() & Qt.FocusPolicy.TabFocus:
        yield part
    else:
        yield from _stops(part.layout())
