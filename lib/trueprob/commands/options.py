"""What several commands share."""

import codecs
import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

import click

from trueprob.errors import require_whole
from trueprob.studies import DEFAULT_SEED


def whole_option(name: str, *, minimum: int, **attributes: Any) -> Any:
    """An option that is checked as it is parsed, in the words that the library uses."""

    def check(_context: click.Context, _option: click.Parameter, value: int | None) -> int | None:
        return None if value is None else require_whole(name, value, minimum=minimum)

    return click.option(f"--{name}", type=int, callback=check, **attributes)


DECIMAL_MARK = click.Choice([".", ","])
FILE = click.Path(path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)
store_option = click.option("--store", type=FOLDER, help="Read and write this result store alone.")
seed_option = whole_option("seed", minimum=0, default=DEFAULT_SEED, show_default=True)
jobs_option = whole_option("jobs", minimum=1, help="Workers.  [default: all cores]")


def known_encoding(_context: click.Context, _option: click.Parameter, name: str | None) -> str | None:
    try:
        codecs.lookup(name or "utf-8")
    except LookupError as error:
        raise click.BadParameter(f"{name!r} is no text encoding, as cp1252 and utf-16 are.") from error
    return name


def stop(message: str, status: int) -> NoReturn:
    """End the command with one sentence."""
    try:
        sys.stdout.flush()
    except OSError:  # Python would try again as it exits, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    with suppress(OSError):  # The terminal may be gone.
        click.echo(message, err=True)
    sys.exit(status)
