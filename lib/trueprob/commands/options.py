"""What several commands share."""

import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

import click

from trueprob.studies import DEFAULT_SEED

FILE = click.Path(path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)
store_option = click.option("--store", type=FOLDER, help="Read and write this result store alone.")
seed_option = click.option("--seed", type=int, default=DEFAULT_SEED, show_default=True)
jobs_option = click.option("--jobs", type=click.IntRange(min=1), help="Workers.  [default: all cores]")


def stop(message: str, status: int) -> NoReturn:
    """End the command with one sentence."""
    try:
        sys.stdout.flush()
    except OSError:  # Python would try again as it exits, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    with suppress(OSError):  # The terminal may be gone.
        click.echo(message, err=True)
    sys.exit(status)
