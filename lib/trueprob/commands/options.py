"""What several commands share."""

import sys
from pathlib import Path
from typing import NoReturn

import click

from trueprob.studies import DEFAULT_SEED

FOLDER = click.Path(file_okay=False, path_type=Path)
store_option = click.option("--store", type=FOLDER, help="Read and write this result store alone.")
seed_option = click.option("--seed", type=int, default=DEFAULT_SEED, show_default=True)
jobs_option = click.option("--jobs", type=click.IntRange(min=1), help="Workers.  [default: all cores]")


def stop(message: str, status: int) -> NoReturn:
    click.echo(message, err=True)
    sys.exit(status)
