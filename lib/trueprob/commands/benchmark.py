"""`trueprob benchmark`."""

import runpy
import sys
import warnings
from pathlib import Path
from typing import Any

import click

from trueprob.commands.options import FOLDER, jobs_option, whole_option
from trueprob.errors import InputError


@click.command()
@click.argument("model", metavar="FILE.py:NAME")
@whole_option("replicates", minimum=1, help="[default: all that the entrants have]")
@click.option("--out", type=FOLDER, help="Where to write.  [default: NAME-benchmark, here]")
@jobs_option
def benchmark(model: str, out: Path | None, **options: Any) -> None:
    """Enter the classifier NAME, which FILE.py defines, in the leaderboard. An interrupted run resumes."""
    file, _, name = model.rpartition(":")
    if not file or not name.isidentifier():
        raise InputError(f"Name a Python file and a classifier in it, as in mine.py:model, not {model!r}.")
    classifier = _defined(Path(file).expanduser(), name)

    from trueprob.report.benchmark import write_report
    from trueprob.runs.files import scratch_folder
    from trueprob.studies.benchmark import running

    out = out or Path(f"{name}-benchmark")
    with scratch_folder(out), warnings.catch_warnings(record=True) as caught:  # A bad place is refused now.
        board = running.benchmark({name: classifier}, store=out / "store", **options)
    for line in write_report(board, running.own_label(name), out, [str(one.message) for one in caught]):
        click.echo(line)


def _defined(file: Path, name: str) -> Any:
    if not file.is_file():
        raise InputError(f"There is no file {file}; name the Python file that defines {name}.")
    sys.path.append(str(file.resolve().parent))  # For the modules beside it.
    try:
        names = runpy.run_path(str(file.resolve()))
    except (Exception, SystemExit) as error:
        cause = f"{type(error).__name__}: {' '.join(str(error).split())}"
        raise InputError(f"{file} did not run as Python ({cause}); mend it.") from error

    from trueprob.experiments.classifiers import is_classifier

    if name not in names:
        found = ", ".join(one for one, value in names.items() if is_classifier(value))
        remedy = f"choose from: {found}" if found else "assign your classifier to that name"
        raise InputError(f"{file} defines no {name}; {remedy}.")
    if isinstance(names[name], type):
        raise InputError(f"{name} is a class; name an instance, as in `model = {name}()`.")
    if not is_classifier(names[name]):
        kind = type(names[name]).__name__
        raise InputError(
            f"{name} is no classifier with fit and predict_proba (its type is {kind}); name one."
        )
    return names[name]
