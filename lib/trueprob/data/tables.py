"""Parse a catalogued file, and tell whether its table is the one that the catalogue describes."""

import hashlib
import zipfile
import zlib
from pathlib import Path
from typing import IO

import pandas as pd

from trueprob.data.source import Source, checksum


class WrongFile(Exception):
    """The message continues the sentence 'The file ...'."""


def read_checked(path: Path, source: Source) -> pd.DataFrame:
    """The file's table, if the file has the catalogue's checksum or its table has the right content."""
    try:
        table = _read(path, source)
    except (OSError, ValueError, EOFError, KeyError, zipfile.BadZipFile, zlib.error) as error:
        reason = " ".join(str(error).split()).rstrip(".")
        raise WrongFile(f"cannot be read ({reason})") from error
    if checksum(path) != source.sha256:
        _check_content(table, source)
    return table


def digests(table: pd.DataFrame) -> tuple[str, str]:
    """Fingerprints of a table's names and values: with the rows in their order, and in any order."""
    as_floats = table.astype(dict.fromkeys(table.select_dtypes("number"), float))
    header, *rows = as_floats.to_csv(index=False, lineterminator="\n", float_format="%.12g").splitlines()

    def digest(lines: list[str]) -> str:
        return hashlib.sha256("\n".join([header, *lines]).encode()).hexdigest()[:32]

    return digest(rows), digest(sorted(rows))


def _read(path: Path, source: Source) -> pd.DataFrame:
    if source.member and path.suffix == ".zip":
        with zipfile.ZipFile(path) as archive, archive.open(source.member) as member:
            return _parse(member, source)
    return _parse(path, source)


def _parse(file: Path | IO[bytes], source: Source) -> pd.DataFrame:
    # pandas's own list of missing values holds words, such as "None", that can be levels.
    options = {"keep_default_na": False, "na_values": ["", "?", "NA"], **source.read_options}
    table = pd.read_csv(file, low_memory=False, **options)
    return table.rename(columns=lambda name: str(name).strip())


def _check_content(table: pd.DataFrame, source: Source) -> None:
    if source.rows is None:
        raise WrongFile("has changed since its checksum was taken")
    if source.columns not in (None, table.shape[1]):
        raise WrongFile(f"should have {source.columns} columns but reads as {table.shape[1]}")
    if len(table) != source.rows:
        cut_short = ", so it may be truncated" if len(table) < source.rows else ""
        raise WrongFile(f"should have {source.rows:,} rows but has {len(table):,}{cut_short}")
    if source.table_digest is None:
        return
    in_order, in_any_order = digests(table)
    if in_any_order != source.sorted_digest:
        raise WrongFile("has the right size but other values or column names")
    if in_order != source.table_digest:
        raise WrongFile("has the right rows in another order, which would change every sample and split")
