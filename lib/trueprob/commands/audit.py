"""`trueprob audit`."""

from pathlib import Path
from typing import Any

import click

from trueprob import auditing
from trueprob.auditing.trials import REPLICATES
from trueprob.commands.options import FOLDER, jobs_option, stop
from trueprob.experiments.designs import FOLDS
from trueprob.studies.study import DEFAULT_SEED


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--target", required=True, metavar="COLUMN", help="The column with the two classes.")
@click.option("--out", type=FOLDER, help="Where to write.  [default: FILE's name and -audit, here]")
@click.option("--predict", type=click.Path(path_type=Path), metavar="NEW_FILE", help="Rows to estimate.")
@click.option("--positive", metavar="LABEL", help="The event.  [default: 1, yes or true; else the rarer]")
@click.option("--categorical", multiple=True, metavar="COLUMN", help="Read as labels. Repeat, or use commas.")
@click.option("--numeric", multiple=True, metavar="COLUMN", help="Read <x as x/2, >x as x, words as missing.")
@click.option("--ignore", multiple=True, metavar="COLUMN", help="Leave out. Repeat, or use commas.")
@click.option("--sheet", metavar="NAME", help="Or its number.  [default: the one with the target]")
@click.option("--predict-sheet", metavar="NAME", help="Of NEW_FILE.  [default: the one with the predictors]")
@click.option("--encoding", metavar="NAME", help="Of text files.  [default: utf-8]")
@click.option("--decimal", metavar="MARK", help="A point or a comma, to settle numbers such as 1,234.")
@click.option("--replicates", type=int, default=REPLICATES, show_default=True, help=f"Of {FOLDS} folds each.")
@click.option("--seed", type=int, default=DEFAULT_SEED, show_default=True)
@jobs_option
def audit(file: Path, out: Path | None, **options: Any) -> None:
    """Find which model's probabilities to trust on your own CSV, TSV, xlsx, Parquet or Stata file."""
    try:
        auditing.audit(file, out=out or Path(f"{file.stem}-audit"), tell=click.echo, **options)
    except KeyboardInterrupt:
        stop("Interrupted. Earlier output is as it was.", 130)
