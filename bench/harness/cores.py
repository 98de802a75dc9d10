"""Keeps the process's threads and heap from disturbing a measurement. Linux only."""

import ctypes
import os
import threading
import time
from contextlib import suppress
from pathlib import Path

ALLOWED = sorted(os.sched_getaffinity(0))

M_TRIM_THRESHOLD, M_MMAP_MAX = -1, -4


def keep_heap() -> None:
    """Has glibc keep freed memory, so that a peer's temporaries do not cost it page faults."""
    with suppress(AttributeError):
        libc = ctypes.CDLL(None)
        libc.mallopt(M_MMAP_MAX, 0)
        libc.mallopt(M_TRIM_THRESHOLD, 2**31 - 1)


def workers() -> set[int]:
    return {int(name) for name in os.listdir("/proc/self/task")} - {threading.get_native_id()}


def pin(threads: int) -> None:
    """Gives this thread a core, and the threads of every pool the next `threads` - 1."""
    own, *others = ALLOWED[::-1][:threads]
    os.sched_setaffinity(0, [own])
    for worker in workers():
        with suppress(ProcessLookupError):
            os.sched_setaffinity(worker, others or [own])


def unpin() -> None:
    os.sched_setaffinity(0, ALLOWED)


def is_running(worker: int) -> bool:
    try:
        status = Path(f"/proc/self/task/{worker}/stat").read_bytes()
    except OSError:
        return False
    return status.rpartition(b") ")[2].startswith(b"R")


def settle() -> None:
    """Waits for pools that spin after their call, which would take the next contender's core."""
    deadline = time.monotonic() + 0.5  # OpenBLAS spins for about a tenth of a second.
    for worker in workers():
        while is_running(worker) and time.monotonic() < deadline:
            time.sleep(0.0002)
