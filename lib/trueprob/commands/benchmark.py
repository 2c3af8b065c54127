"""`trueprob benchmark`."""

import runpy
import sys
import traceback
import warnings
from functools import partial
from pathlib import Path
from typing import Any

import click

from trueprob.commands.options import FOLDER, jobs_option, whole_option
from trueprob.errors import InputError


@click.command()
@click.argument("model", metavar="FILE.py:NAME")
@whole_option("replicates", minimum=1, help="[default: all that the entrants have]")
@click.option(
    "--dataset",
    "datasets",
    multiple=True,
    callback=lambda _, __, names: names or None,
    help="Repeatable.  [default: the ten sealed tables]",
)
@click.option("--large", is_flag=True, help="Also train on 20,000 rows.")
@click.option("--out", type=FOLDER, help="Where to write.  [default: NAME-benchmark, here]")
@jobs_option
def benchmark(model: str, out: Path | None, **options: Any) -> None:
    """Enter the classifier NAME, which FILE.py defines, in the leaderboard. An interrupted run resumes."""
    file, _, name = model.rpartition(":")
    if not file or not name.isidentifier():
        raise InputError(f"Name a Python file and a classifier in it, as in mine.py:model, not {model!r}.")
    here, path = Path.cwd(), Path(file).expanduser()  # The file may change the current folder.
    classifier = _defined(path, name)

    from trueprob.report.benchmark import writing
    from trueprob.runs.destination import default_destination
    from trueprob.workflows.benchmark import benchmark as run_benchmark
    from trueprob.workflows.benchmark import own_label

    label, entry = own_label(name), f"{path.name}:{name}"
    at = partial(writing.destination, entry=entry, model=label)
    place = at(here / out) if out else default_destination(here / f"{name}-benchmark", at)
    place.check([writing.LEADERBOARD, writing.REPORT])
    with warnings.catch_warnings(record=True) as caught:
        board = run_benchmark({name: classifier}, store=place.folder / "store", **options)
    for line in writing.write_report(
        board, label, entry, classifier, place, [str(one.message) for one in caught]
    ):
        click.echo(line)


def _run(file: Path) -> dict[str, Any]:
    """What the file defines, when it is run as a script that was given no arguments."""
    path = file.resolve()
    sys.path.append(str(path.parent))  # For the modules beside it.
    del sys.argv[1:]
    try:
        return runpy.run_path(str(path))
    except (Exception, SystemExit) as error:
        cause = " ".join(f"{type(error).__name__}: {error}".split()).removesuffix(":")
        lines = [one.lineno for one in traceback.extract_tb(error.__traceback__) if one.filename == str(path)]
        place = f"stopped at line {lines[-1]}" if lines else "did not run as Python"
        raise InputError(f"{file} {place} ({cause}); mend it.") from error


def _defined(file: Path, name: str) -> Any:
    if not file.is_file():
        raise InputError(f"There is no file {file}; name the Python file that defines {name}.")
    names = _run(file)

    from trueprob.experiments.classifiers import is_classifier

    if name not in names:
        found = ", ".join(one for one, value in names.items() if is_classifier(value))
        remedy = f"choose from: {found}" if found else "assign it outside any function or `__main__` block"
        raise InputError(f"{file} defines no {name}; {remedy}.")
    if isinstance(names[name], type):
        raise InputError(f"{name} is a class; name an instance, as in `model = {name}()`.")
    if not is_classifier(names[name]):
        kind = type(names[name]).__name__
        raise InputError(
            f"{name} is no classifier with fit and predict_proba (its type is {kind}); name one."
        )
    return names[name]
