"""An error of the system in words."""

import errno
import os
import sys

# C has no words for the errors of Windows' sockets. The usual ones get those that they have elsewhere.
_SOCKET_ERRORS = {
    errno.EADDRINUSE: "Address already in use",
    errno.ECONNREFUSED: "Connection refused",
    errno.ECONNRESET: "Connection reset by peer",
    errno.ENETUNREACH: "Network is unreachable",
    errno.ETIMEDOUT: "Connection timed out",
}


def system_words(error: OSError) -> str:
    """The system's words for an error, without the address or the path that Python adds."""
    code = error.errno or 0
    if sys.platform == "win32" and (error.winerror or code >= errno.WSABASEERR):
        import ctypes

        return _SOCKET_ERRORS.get(code) or ctypes.FormatError(error.winerror or code).rstrip(".。")
    return os.strerror(code) if code else str(error)
