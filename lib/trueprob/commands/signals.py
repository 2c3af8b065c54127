"""Ctrl-C, `kill` and a closed terminal all unwind a command, which stops its workers and clears up."""

import _thread
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click

from trueprob.commands.options import stop

_STOPPING = [number for number in signal.Signals if number.name in ("SIGINT", "SIGTERM", "SIGHUP")]
_INTERRUPTED = "Interrupted. Stored results and earlier output are whole; run the same command to go on."


@contextmanager
def stopping_on_signals() -> Iterator[None]:
    """End with one sentence, and the status that a shell gives to that signal."""
    received: list[int] = []

    def interrupt(number: int, _frame: object) -> None:
        received.append(number)
        raise KeyboardInterrupt

    def interrupt_again(lost: Any) -> None:
        """Python ignores an exception in a finaliser or in one of LLVM's callbacks."""
        if received and isinstance(lost.exc_value, KeyboardInterrupt):
            threading.Timer(0.05, _thread.interrupt_main, received[:1]).start()
        elif not received:
            usual_hook(lost)

    heeded = [number for number in _STOPPING if signal.getsignal(number) != signal.SIG_IGN]  # As by nohup.
    usual = {number: signal.signal(number, interrupt) for number in heeded}
    usual_hook, sys.unraisablehook = sys.unraisablehook, interrupt_again
    try:
        yield
    except (Exception, KeyboardInterrupt) as error:
        # An interrupted import can raise any error in its place.
        if not received and not isinstance(error, click.Abort | KeyboardInterrupt):
            raise
        stop(_INTERRUPTED, 128 + (received[0] if received else signal.SIGINT))
    finally:
        sys.unraisablehook = usual_hook
        for number, handler in usual.items():
            signal.signal(number, handler)
