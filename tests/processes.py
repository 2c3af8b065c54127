"""Start `trueprob` as a process of its own, and watch what it starts."""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import psutil

from trueprob.paths import project_path

PATIENCE = 90
"""Seconds. Only a failing test waits this long."""

FULL_DISK = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200))"


@contextmanager
def started(*arguments, before="", prefix=(), stdout=subprocess.PIPE, **variables):
    """The running command, in a process group of its own. `before` is code to run first."""
    program = f"""
import signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job inherits "ignore".
sys.path.append({str(project_path("tests"))!r})
from trueprob.cli import commands, main
{before}
main()
"""
    with subprocess.Popen(
        [*prefix, sys.executable, "-c", program, *map(str, arguments)],
        env=os.environ | {name: str(value) for name, value in variables.items()},
        stdout=stdout,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
        start_new_session=True,
    ) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def ending(process):
    """The exit status, and the lines of stderr that are not progress."""
    _, error = process.communicate(timeout=PATIENCE)
    lines = [line for line in error.splitlines() if line and "%|" not in line and "Compiling" not in line]
    return process.returncode, lines


def wait_until(condition, process=None):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert process is None or process.poll() is None, ending(process)
        assert time.monotonic() < deadline
        time.sleep(0.02)


def descendants(process):
    return psutil.Process(process.pid).children(recursive=True)


def is_gone(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
