"""Windows' desktop, as far as the tests work it: an app's windows, and its icon in the notification area."""

import ctypes
from ctypes import wintypes

_QT_TRAY_MESSAGE = 0x8000 + 101
_SELECTED = 0x400
_MODIFY_ICON = 1
_QUERY_END_SESSION = 0x11
_END_SESSION = 0x16
_LOGGING_OFF = 0x80000000


class _IconData(ctypes.Structure):
    """The first version of NOTIFYICONDATAW."""

    _fields_ = [("size", wintypes.DWORD), ("window", wintypes.HWND), ("rest", ctypes.c_byte * 152)]


def windows_of(pid):
    """Each top-level window's handle, by its title."""
    user = ctypes.windll.user32
    found = {}

    @ctypes.WINFUNCTYPE(wintypes.BOOL, wintypes.HWND, wintypes.LPARAM)
    def note(window, _):
        owner = wintypes.DWORD()
        user.GetWindowThreadProcessId(window, ctypes.byref(owner))
        if owner.value == pid:
            title = ctypes.create_unicode_buffer(200)
            user.GetWindowTextW(window, title, len(title))
            found.setdefault(title.value, []).append(window)
        return True

    user.EnumWindows(note, 0)
    return found


def shown_titles(pid):
    is_visible = ctypes.windll.user32.IsWindowVisible
    return [title for title, windows in windows_of(pid).items() if any(map(is_visible, windows))]


def docked_icon(pid):
    """The window that hears the icon's clicks, if the shell has an icon of it."""
    for window in windows_of(pid).get("QTrayIconMessageWindow", []):
        data = _IconData(size=ctypes.sizeof(_IconData), window=window)
        if ctypes.windll.shell32.Shell_NotifyIconW(_MODIFY_ICON, ctypes.byref(data)):
            return window
    return None


def click(icon):
    ctypes.windll.user32.PostMessageW(icon, _QT_TRAY_MESSAGE, 0, _SELECTED)


def announce_log_off(pid):
    """Windows may end the process as soon as this returns."""
    windows = [window for named in windows_of(pid).values() for window in named]
    for message in (_QUERY_END_SESSION, _END_SESSION):
        for window in windows:
            ctypes.windll.user32.SendMessageW(window, message, 1, wintypes.LPARAM(_LOGGING_OFF))
