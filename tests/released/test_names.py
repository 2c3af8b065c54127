"""Everything that version 0.1 offered, as names.json lists it, is still there."""

import inspect
import json
import pkgutil
from pathlib import Path

import pandas as pd
import pytest

from trueprob.book.contents import chapters, entries, table_of_contents
from trueprob.cli import commands
from trueprob.paths import project_path

RELEASED = json.loads(Path(__file__).with_name("names.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize(("name", "parameters"), RELEASED["names"].items())
def test_a_name_takes_its_parameters_in_their_order(name, parameters):
    module, _, attribute = name.rpartition(".")
    found = pkgutil.resolve_name(f"{module}:{attribute}")
    if parameters:
        today = inspect.signature(found).parameters
        assert set(parameters) <= set(today)
        positional = [name for name, one in today.items() if one.kind is one.POSITIONAL_OR_KEYWORD]
        assert positional[: len(parameters)] == parameters[: len(positional)]
        added = [one for name, one in today.items() if name not in parameters]
        assert all(
            one.default is not one.empty or one.kind in (one.VAR_KEYWORD, one.VAR_POSITIONAL) for one in added
        )


def test_the_commands_keep_their_flags():
    for name, flags in RELEASED["flags"].items():
        assert set(flags) <= {flag for parameter in commands.commands[name].params for flag in parameter.opts}


def test_the_chapters_keep_their_parameters():
    today = chapters()
    for name, parameters in RELEASED["chapters"].items():
        assert set(parameters) <= set(today[name].defaults), name


def test_the_tables_keep_their_columns():
    for name, columns in RELEASED["tables"].items():
        assert list(pd.read_csv(project_path("outputs", "tables", name)))[: len(columns)] == columns


def test_the_pages_keep_their_addresses():
    listed = {entry["file"] for entry, _ in entries(table_of_contents())} | {"index", "genindex", "search"}
    assert {page.removesuffix(".html") for page in RELEASED["pages"]} <= listed
