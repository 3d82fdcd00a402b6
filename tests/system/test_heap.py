import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Only glibc has a heap for each thread")

ALLOCATE_ON_THREADS = """
import ctypes, threading
together = threading.Barrier(4)
threads = [threading.Thread(target=lambda: (bytearray(10_000), together.wait())) for _ in range(4)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
ctypes.CDLL(None).malloc_stats()
"""
SHARE = "from nightshift_desktop.system.heap import share_one_heap; share_one_heap()"


def heaps_after(script):
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    return result.stderr.count("Arena ")


def test_threads_share_one_heap():
    assert heaps_after(ALLOCATE_ON_THREADS) > 1
    assert heaps_after(SHARE + ALLOCATE_ON_THREADS) == 1
