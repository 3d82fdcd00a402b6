"""A read-only table of text, of any length."""

from collections.abc import Sequence

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QHeaderView, QTableView

from nightshift_desktop.ui.theme import colour

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_ROWS_MEASURED = 50


class _Cells(QAbstractTableModel):
    def __init__(self, table: QTableView, numeric_from: int) -> None:
        super().__init__(table)
        self.rows: Sequence[Sequence[str]] = [[]]
        self.tones: Sequence[str] = ()
        self._numeric_from = numeric_from

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.rows) - 1

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.rows[0])

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        if role == Qt.ItemDataRole.ForegroundRole and self.tones and index.column() == 1:
            return colour(self.tones[index.row()])
        return self._cell(index.row() + 1, index.column(), role)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> object:
        return self._cell(0, section, role) if orientation == Qt.Orientation.Horizontal else None

    def _cell(self, row: int, column: int, role: int) -> object:
        if role == Qt.ItemDataRole.TextAlignmentRole:
            side = Qt.AlignmentFlag.AlignRight if column >= self._numeric_from else Qt.AlignmentFlag.AlignLeft
            return side | Qt.AlignmentFlag.AlignVCenter
        return self.rows[row][column] if role == Qt.ItemDataRole.DisplayRole else None


class Table(QTableView):
    def __init__(self, name: str, numeric_from: int = 99) -> None:
        super().__init__()
        self.cells = _Cells(self, numeric_from)
        self.setModel(self.cells)
        self.setObjectName("bare")
        self.setAccessibleName(name)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 14)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setMinimumSectionSize(80)

    def show_rows(self, rows: Sequence[Sequence[str]], tones: Sequence[str] = ()) -> None:
        """Shows the rows, of which the first is the header. `tones` colour the second column."""
        cells = self.cells
        if len(rows) == len(cells.rows) and rows[0] == cells.rows[0]:
            cells.rows, cells.tones = rows, tones
            self.viewport().update()
        else:
            cells.beginResetModel()
            cells.rows, cells.tones = rows, tones
            cells.endResetModel()
        self.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        for column in range(1, len(rows[0])):
            texts = sorted((row[column] for row in rows), key=len)[-_ROWS_MEASURED:]
            self.setColumnWidth(column, max(map(self.fontMetrics().horizontalAdvance, texts)) + 28)

    def fit_rows(self, at_most: int) -> None:
        rows_height = min(at_most, self.cells.rowCount()) * self.verticalHeader().defaultSectionSize()
        self.setFixedHeight(self.horizontalHeader().sizeHint().height() + rows_height + 2)
