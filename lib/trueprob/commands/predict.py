"""`trueprob predict`."""

from pathlib import Path
from typing import Any

import click

from trueprob.commands.options import FILE, FOLDER
from trueprob.errors import require_table


@click.command()
@click.argument("audit_dir", type=FOLDER)
@click.argument("new_file", type=FILE)
@click.option(
    "--out", type=FILE, metavar="FILE", help="Where to write.  [default: AUDIT_DIR/predictions.csv]"
)
@click.option(
    "--data", type=FILE, metavar="FILE", help="The audited table, if it has moved or was a DataFrame."
)
@click.option("--sheet", metavar="NAME", help="Of NEW_FILE.  [default: the one with the predictors]")
@click.option("--encoding", metavar="NAME", help="Of NEW_FILE.  [default: the audit's]")
@click.option("--decimal", metavar="MARK", help="Of NEW_FILE: a point or a comma.")
def predict(audit_dir: Path, new_file: Path, out: Path | None, **options: Any) -> None:
    """Estimate new rows with the model that an audit recommended."""
    require_table(new_file)  # Before the slow import.

    from trueprob import auditing

    auditing.predict(
        audit_dir, new_file, out=out or audit_dir / "predictions.csv", tell=click.echo, **options
    )
