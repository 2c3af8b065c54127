"""`trueprob simulate`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from trueprob.commands.choices import written_choices
from trueprob.commands.options import jobs_option, seed_option, store_option
from trueprob.errors import InputError, choose, require_known, require_whole
from trueprob.studies.registry import STUDIES

if TYPE_CHECKING:
    from trueprob.runs import Result


@click.command(epilog=f"Studies: {', '.join(STUDIES)}. `all` is every result that the book shows.")
@click.argument("study")
@click.option("--dataset", "datasets", multiple=True, help="Repeatable, or with commas.  [default: all]")
@click.option("--model", "models", multiple=True, help="Repeatable, or with commas.  [default: all]")
@click.option("--replicates", type=int, help="[default: as many as are stored, else the study's full number]")
@seed_option
@jobs_option
@click.option("--scheduler", metavar="ADDRESS", help="Compute on this Dask cluster.")
@store_option
@click.option("--table", type=click.Path(dir_okay=False, path_type=Path), help="Write the summary as CSV.")
def simulate(
    study: str, datasets: tuple[str, ...], models: tuple[str, ...], table: Path | None, **options: Any
) -> None:
    """Compute what the store lacks of a study. An interrupted run resumes."""
    is_all = require_known("study", study, [*STUDIES, "all"]) == "all"
    if is_all and (datasets or models or table):
        raise InputError("`all` takes no --dataset, --model or --table; name one study to use them.")
    if options["replicates"] is not None:
        require_whole("replicates", options["replicates"], minimum=2 if is_all else 1)
    if choices := written_choices().get(study):
        choose("data set", datasets or None, choices["datasets"].split())
        choose("model", models or None, choices["models"].split())
        if table and not choices["tables"]:
            raise InputError(f"The study {study} has no summary table; leave out --table.")

    from trueprob.runs.files import replacing
    from trueprob.studies import regeneration, simulation

    if is_all:
        for name, results in regeneration.simulate_all(**options):
            _report(name, results)
        return
    results = simulation.simulate(
        study, datasets=datasets or None, models=models or None, repair=True, **options
    )
    _report(study, results)
    if table:
        tables = STUDIES[study].tables
        summary = tables.get(table.stem, next(iter(tables.values())))(results)
        with replacing(table) as temporary:
            summary.to_csv(temporary, index=False, lineterminator="\n")
        click.echo(table)


def _report(study: str, results: Sequence["Result"]) -> None:
    computed = sum(result.computed_now for result in results)
    click.echo(f"{study}: {computed} results computed, {len(results) - computed} already stored.")
