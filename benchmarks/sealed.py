"""Computes what a store lacks of the sealed test, the cheapest entrants first. `make sealed` starts this."""

import click
import yaml

from trueprob import simulate
from trueprob.paths import project_path
from trueprob.runs.blocks import version
from trueprob.studies.benchmark.entries import SEALED_ENTRANTS
from trueprob.studies.benchmark.sealed import SEALED, TABLES
from trueprob.studies.models import find_model


@click.command()
@click.option("--jobs", type=click.IntRange(min=1), help="Worker processes.  [default: all cores]")
@click.option("--store", required=True, help="The folder for the results.")
@click.option("--dataset", "datasets", multiple=True, default=TABLES, help="Repeatable.  [default: all]")
@click.option("--model", "models", multiple=True, default=SEALED_ENTRANTS, help="Repeatable.  [default: all]")
def main(models: tuple[str, ...], **options: object) -> None:
    seal = yaml.safe_load(project_path("data", "board", "seal.yml").read_text(encoding="utf-8"))
    for library, sealed in seal["libraries"].items():
        if version(library) != sealed:
            raise click.ClickException(
                f"The test was sealed with {library} {sealed}; this is {version(library)}."
            )
    for model in sorted(models, key=lambda name: find_model(name).cost):
        results = simulate(SEALED.name, models=model, replicates=SEALED.replicates, repair=True, **options)
        computed = sum(result.computed_now for result in results)
        click.echo(f"{model}: {computed} results computed, {len(results) - computed} already stored.")


if __name__ == "__main__":
    main()
