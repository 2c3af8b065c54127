"""Child processes that leave Ctrl-C to their parent, and never outlive it."""

import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from multiprocessing import resource_tracker

import psutil


def end_with(parent: int) -> None:
    """End this process when `parent` has ended, even if that was killed."""

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(parent)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.5)
        os._exit(1)

    if parent != os.getpid():
        threading.Thread(target=watch, daemon=True).start()


@contextmanager
def holding_ctrl_c() -> Iterator[None]:
    """Workers started now inherit the block, so Ctrl-C reaches only this process, which then stops them."""
    if sys.platform == "win32":
        yield
        return
    resource_tracker.ensure_running()  # The first worker would start it, and that lifts the block.
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
