"""The `trueprob` command."""

import os
from collections import Counter
from pathlib import Path
from typing import Any

import click
import yaml

from trueprob.commands.audit import audit
from trueprob.commands.options import FOLDER, jobs_option, stop, store_option
from trueprob.data import CATALOGUE, dataset_state, fetch_dataset
from trueprob.errors import BuildFailed, InputError, require_known
from trueprob.paths import output_path
from trueprob.runs import Result
from trueprob.runs.archive import replacing
from trueprob.runs.store import STORE_VARIABLE, Store, committed_store
from trueprob.studies import regeneration, simulation, verification
from trueprob.studies.registry import STUDIES
from trueprob.studies.study import DEFAULT_SEED


@click.group()
def commands() -> None:
    """Can decision trees and random forests be trusted to estimate probabilities?"""


@commands.command()
@click.option("--out", type=FOLDER, help="Where to build it.  [default: outputs/book]")
@store_option
@click.option("--pdf", is_flag=True, help="Also print it to book.pdf. Needs Chromium or Chrome.")
def book(out: Path | None, store: Path | None, pdf: bool) -> None:
    """Execute every chapter and build the book."""
    from trueprob.book.printing import find_browser, print_book  # The book's tools are slow to import.
    from trueprob.book.site import build_book

    browser = find_browser() if pdf else None
    _pass_to_chapters(store)
    front_page = build_book(out or output_path("book"))
    click.echo(front_page)
    if browser:
        click.echo(print_book(front_page.parent, browser))


@commands.command()
@click.argument("name", required=False)
@click.option("-p", "pairs", nargs=2, multiple=True, metavar="KEY VALUE", help="A parameter; repeatable.")
@click.option("--out", type=FOLDER, help="Where to render it.  [default: outputs/chapters/NAME]")
@store_option
@jobs_option
@click.option("--list", "listing", is_flag=True, help="List the chapters, their parameters and their data.")
def chapter(
    name: str | None,
    pairs: tuple[tuple[str, str], ...],
    out: Path | None,
    store: Path | None,
    jobs: int | None,
    listing: bool,
) -> None:
    """Re-execute one chapter with your parameters and render it. NAME may be the path of your own."""
    from trueprob.book.contents import chapters, page_of
    from trueprob.book.site import build_chapter

    if listing:
        for found in chapters().values():
            defaults = ", ".join(f"{key}={value}" for key, value in found.defaults.items())
            click.echo(f"{found.name}\n  parameters: {defaults or 'none'}\n  data: {found.data_needed}")
        return
    if name is None:
        raise InputError(f"Name a chapter; choose from: {', '.join(chapters())}.")
    _pass_to_chapters(store, jobs)
    page = page_of(name, {key: _parameter_value(value) for key, value in pairs})
    click.echo(build_chapter(page, out or output_path("chapters", page.chapter.name)))


@commands.command(epilog=f"Studies: {', '.join(STUDIES)}. `all` is every result that the book shows.")
@click.argument("study")
@click.option("--dataset", "datasets", multiple=True, help="Repeatable, or with commas.  [default: all]")
@click.option("--model", "models", multiple=True, help="Repeatable, or with commas.  [default: all]")
@click.option("--replicates", type=int, help="[default: as many as are stored, else the study's full number]")
@click.option("--seed", type=int, default=DEFAULT_SEED, show_default=True)
@jobs_option
@click.option("--scheduler", metavar="ADDRESS", help="Compute on this Dask cluster.")
@store_option
@click.option("--table", type=click.Path(dir_okay=False, path_type=Path), help="Write the summary as CSV.")
def simulate(
    study: str, datasets: tuple[str, ...], models: tuple[str, ...], table: Path | None, **options: Any
) -> None:
    """Compute what the store lacks of a study. An interrupted run resumes."""
    if require_known("study", study, [*STUDIES, "all"]) == "all":
        if datasets or models or table:
            raise InputError("`all` takes no --dataset, --model or --table; name one study to use them.")
        for name, results in regeneration.simulate_all(**options):
            _report(name, results)
        return
    if table and not STUDIES[study].tables:
        raise InputError(f"The study {study} has no summary table; leave out --table.")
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


@commands.command()
@click.option("--store", type=FOLDER, help="The store to check.  [default: the committed one]")
@click.option("--against", type=FOLDER, help="Compare with this store, and recompute nothing.")
@click.option(
    "--sample",
    type=click.IntRange(min=0),
    is_flag=False,
    flag_value=0,
    metavar="[SEED]",
    help="Recompute only a seeded sample, with a result of every study and model.",
)
@jobs_option
def verify(store: Path | None, against: Path | None, sample: int | None, jobs: int | None) -> None:
    """Check stored results and their summaries, recomputing from their seeds."""
    os.environ["TRUEPROB_OFFLINE"] = "1"
    checked = Store(store.resolve()) if store else committed_store()
    if against:
        findings = list(verification.compare_stores(checked, Store(against.resolve())))
    else:
        findings = list(verification.verify_store(checked, jobs, sample))
    tally = Counter(finding.outcome for finding in findings)
    if not against and checked == committed_store():
        findings += verification.verify_tables(checked)
    for finding in findings:
        click.echo(f"{finding.outcome:8}{finding.subject}: {finding.detail}")
    failures = sum(finding.outcome == "FAILED" for finding in findings)
    click.echo(
        f"{tally['agrees']} results agree, {tally['fragile']} near-separated fits differ, "
        f"{tally['skipped']} results were skipped, {failures} checks failed."
    )
    if failures or not tally["agrees"]:
        stop("Verification failed." if failures else "Verification failed: no result could be checked.", 1)


@commands.command()
@click.argument("names", nargs=-1)
def data(names: tuple[str, ...]) -> None:
    """List the data sets and their state, or download the named ones."""
    for name in simulation.choose("data set", names or None, CATALOGUE):
        if names:
            fetch_dataset(name)
        click.echo(f"{name:16}{CATALOGUE[name].title:32}{dataset_state(name)}")


commands.add_command(audit)


def main() -> None:
    """Run a command. Bad input ends it with one sentence and status 2."""
    try:
        commands(standalone_mode=False)
    except click.ClickException as error:
        stop(error.format_message(), 2)
    except InputError as error:
        stop(str(error), 2)
    except BuildFailed as error:
        stop(str(error), 1)
    except (PermissionError, NotADirectoryError, FileExistsError) as error:
        stop(f"Cannot use {error.filename} ({error.strerror}); name another place.", 2)
    except click.Abort:
        stop("Interrupted. Finished work is kept; run the same command to go on.", 130)


def _report(study: str, results: list[Result]) -> None:
    computed = sum(result.computed_now for result in results)
    click.echo(f"{study}: {computed} results computed, {len(results) - computed} already stored.")


def _pass_to_chapters(store: Path | None, jobs: int | None = None) -> None:
    if jobs:
        os.environ["LOKY_MAX_CPU_COUNT"] = str(jobs)  # What joblib takes for all cores.
    if store:
        os.environ[STORE_VARIABLE] = str(store.resolve())


def _parameter_value(text: str) -> Any:
    """Numbers, None, lists and dictionaries in braces are read as such; anything else stays text."""
    try:
        value = yaml.safe_load("null" if text == "None" else text)
    except yaml.YAMLError:
        return text
    is_dictionary = isinstance(value, dict) and text.lstrip().startswith("{")
    return value if isinstance(value, int | float | list) or is_dictionary or text == "None" else text
