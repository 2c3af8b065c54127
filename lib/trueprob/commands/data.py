"""`trueprob data`."""

import click

from trueprob.errors import choose


@click.command()
@click.argument("names", nargs=-1)
def data(names: tuple[str, ...]) -> None:
    """List the data sets and their state, or download the named ones."""
    from trueprob.data import CATALOGUE

    chosen = choose("data set", names or None, CATALOGUE)

    from trueprob.data import dataset_state, fetch_dataset

    for name in chosen:
        if names:
            fetch_dataset(name)
        click.echo(f"{name:16}{CATALOGUE[name].title:32}{dataset_state(name)}")
