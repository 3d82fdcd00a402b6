"""The calls into Windows that Python has no module for, with their types."""

import ctypes
import sys
from ctypes.wintypes import BOOL, DWORD, HANDLE, LPCWSTR, LPDWORD, LPVOID, UINT
from typing import Any

assert sys.platform == "win32"

_kernel = ctypes.WinDLL("kernel32", use_last_error=True)

ConsoleHandler = ctypes.WINFUNCTYPE(BOOL, DWORD)


def _raise_if_failed(result: Any, *_: Any) -> Any:
    if not result:
        raise ctypes.WinError(ctypes.get_last_error())
    return result


def _declared(name: str, result: Any, *arguments: Any) -> Any:
    """A function that returns zero when it fails, which then raises OSError."""
    function = getattr(_kernel, name)
    function.restype = result
    function.argtypes = arguments
    function.errcheck = _raise_if_failed
    return function


assign_process_to_job = _declared("AssignProcessToJobObject", BOOL, HANDLE, HANDLE)
close_handle = _declared("CloseHandle", BOOL, HANDLE)
create_event = _declared("CreateEventW", HANDLE, LPVOID, BOOL, BOOL, LPCWSTR)
create_job = _declared("CreateJobObjectW", HANDLE, LPVOID, LPCWSTR)
get_console_mode = _declared("GetConsoleMode", BOOL, HANDLE, LPDWORD)
open_event = _declared("OpenEventW", HANDLE, DWORD, BOOL, LPCWSTR)
open_process = _declared("OpenProcess", HANDLE, DWORD, BOOL, DWORD)
query_job = _declared("QueryInformationJobObject", BOOL, HANDLE, ctypes.c_int, LPVOID, DWORD, LPDWORD)
set_console_handler = _declared("SetConsoleCtrlHandler", BOOL, ConsoleHandler, BOOL)
set_event = _declared("SetEvent", BOOL, HANDLE)
set_job_information = _declared("SetInformationJobObject", BOOL, HANDLE, ctypes.c_int, LPVOID, DWORD)
terminate_job = _declared("TerminateJobObject", BOOL, HANDLE, UINT)
