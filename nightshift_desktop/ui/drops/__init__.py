"""Dragging text, a text file or a folder onto the tray icon, the drop pad or a window."""

from nightshift_desktop.ui.drops.receiver import DroppedFolder, DroppedText, DropReceiver, read_drop
from nightshift_desktop.ui.drops.targets import TrayDrops

__all__ = ["DropReceiver", "DroppedFolder", "DroppedText", "TrayDrops", "read_drop"]
