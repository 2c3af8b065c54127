"""Writing an audit's files, so that nothing earlier is lost."""

import itertools
import tempfile
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path

import pandas as pd

from trueprob.errors import InputError
from trueprob.report.page import inert
from trueprob.runs.files import replacing

SUMMARY, INTERVALS, PREDICTIONS, REPORT = "summary.csv", "intervals.csv", "predictions.csv", "report.html"
UNFINISHED = ".unfinished"


def require_writable(paths: list[Path], inputs: Iterable[Path]) -> None:
    """Their folder is made and tried now, so that a long run does not end in vain."""
    files = list(filter(Path.is_file, paths))
    try:
        if not all(map(Path.is_char_device, paths)) and not any(map(Path.is_fifo, paths)):
            paths[0].parent.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=paths[0].parent).close()
        for path in (*files, *filter(Path.is_dir, paths)):
            path.open("ab").close()
    except OSError as error:
        raise InputError(
            f"Cannot write in {paths[0].parent} ({error.strerror}); close any program that has its files open, "
            "or name another place with --out."
        ) from error
    for path, given in itertools.product(files, filter(Path.exists, inputs)):
        if path.samefile(given):
            raise InputError(f"This would overwrite its input {path}; name another place with --out.")


def write_all(contents: dict[Path, bytes]) -> list[str]:
    """Replace the files once all are whole. Differing earlier predictions are renamed, and the notes say so."""
    notes = []
    with ExitStack() as staged:
        for path, content in contents.items():
            staged.enter_context(replacing(path)).write_bytes(content)
        for path, content in contents.items():
            if path.name == PREDICTIONS and path.is_file() and path.read_bytes() != content:
                names = (path.with_stem(f"{path.stem}-{number}") for number in itertools.count(1))
                kept = path.rename(next(name for name in names if not name.exists()))
                notes.append(f"The earlier predictions are now in {kept}.")
    return notes


def for_spreadsheet(text: str) -> bytes:
    """Excel needs the byte-order mark to read anything beyond ASCII."""
    return text.encode("ascii" if text.isascii() else "utf-8-sig")


def figures_csv(frame: pd.DataFrame) -> bytes:
    safe = frame.map(lambda cell: inert(cell) if isinstance(cell, str) else cell)
    return for_spreadsheet(safe.to_csv(index=False, float_format="%.8g", lineterminator="\n"))
