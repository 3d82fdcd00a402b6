"""Drags text out of another program, with the real pointer. Run as a script, this is that program."""

import itertools
import subprocess
import sys
from contextlib import contextmanager

from tests.support.waiting import eventually

_WAITING, _DRAGGING, _WELCOME = "drag: waiting", "drag: under way", "drag: welcome here"


@contextmanager
def dragging(desktop, text, destination):
    """Holds the text over a window that will take it, and lets go on leaving."""
    source = desktop.start(
        sys.executable,
        "-m",
        __name__,
        text,
        cwd=__file__.rsplit("/", 3)[0],
        stdout=subprocess.PIPE,
        text=True,
    )
    start = eventually(lambda: desktop.window(_WAITING)).centre
    desktop.pointer("mousemove", *start, "mousedown", 1)
    jiggle = itertools.cycle((1, 0, -1, 0))

    def seen_near(point, title):
        # Drag and drop only advances while the pointer moves.
        desktop.pointer("mousemove", point[0] + next(jiggle), point[1])
        return desktop.window(title)

    try:
        eventually(lambda: seen_near(start, _DRAGGING), within_s=30)
        eventually(lambda: seen_near(destination, _WELCOME), within_s=30)
        yield
    finally:
        desktop.pointer("mouseup", 1)
    assert source.stdout.readline().strip() == "CopyAction"


def _be_the_source(text):
    from PySide6.QtCore import QMimeData, Qt
    from PySide6.QtGui import QDrag
    from PySide6.QtWidgets import QApplication, QLabel

    class Source(QLabel):
        def mouseMoveEvent(self, event):
            drag, data = QDrag(self), QMimeData()
            data.setText(text)
            drag.setMimeData(data)
            drag.actionChanged.connect(self.tell)
            self.setWindowTitle(_DRAGGING)
            # As an editor does, it would rather move the text than copy it.
            actions = Qt.DropAction.CopyAction | Qt.DropAction.MoveAction
            print(drag.exec(actions, Qt.DropAction.MoveAction).name, flush=True)
            self.hide()

        def tell(self, action):
            self.setWindowTitle(_DRAGGING if action == Qt.DropAction.IgnoreAction else _WELCOME)

    application = QApplication([])
    # The target asks for the text after the drop.
    application.setQuitOnLastWindowClosed(False)
    source = Source(windowTitle=_WAITING, textFormat=Qt.TextFormat.PlainText, text=text[:80])
    source.setGeometry(10, 30, 240, 80)
    source.show()
    application.exec()


if __name__ == "__main__":
    _be_the_source(sys.argv[1])
