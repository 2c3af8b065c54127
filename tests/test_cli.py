import sys
from dataclasses import replace

import pandas as pd
import pytest

from toys import Toy, toy_study
from trueprob.data import MissingData
from trueprob.data.published import published
from trueprob.errors import BuildFailed
from trueprob.runs.store import Store, committed_store
from trueprob.studies import regeneration
from trueprob.studies.registry import STUDIES
from trueprob.studies.study import Study

CHEAP = ("simulate", "thesis", "--dataset", "german", "--model", "tree", "--jobs", 1)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("simulate", "thesys"), "no study 'thesys'; choose from: "),
        (("simulate", "thesis", "--dataset", "germn"), "no data set 'germn'; choose from: census, iowa"),
        (("simulate", "thesis", "--model", "forest"), "no model 'forest'; choose from: lg, lg_step"),
        (("simulate", "thesis", "--replicates", "0"), "at least 1"),
        (("simulate", "thesis", "--seed", "-1"), "seed must be a whole number of at least 0"),
        (("audit", "t.csv", "--target", "y", "--replicates", "0"), "at least 1"),
        (("audit", "t.csv", "--target", "y", "--encoding", "latin-99"), "'latin-99' is no text encoding"),
        (("audit", "t.csv", "--target", "y", "--prevalence", "2"), "not in the range 0<x<1"),
        (("simulate", "thesis", "--replicates", "many"), "not a valid integer"),
        (("simulate", "circle", "--table", "x.csv"), "no summary table"),
        (("simulate", "all", "--dataset", "german"), "name one study"),
        (("simulate", "all", "--replicates", "1"), "at least 2"),
        (("data", "germn"), "no data set 'germn'"),
        (("chapter",), "Name a chapter"),
        (("chapter", "result"), "no chapter 'result'; choose from: "),
        (("chapter", "results", "-p", "replicate", "3"), "choose from: dataset, replicates, draws, seed"),
        (("verify", "--store", "no-such-folder"), "There is no store"),
    ],
)
def test_bad_input_is_one_sentence_and_status_2(command, arguments, message):
    status, _, error = command(*arguments)
    assert status == 2
    assert message in error
    assert error.count("\n") == 1


def test_an_absent_file_stops_the_run_before_any_work(command, tmp_path, monkeypatch):
    monkeypatch.setenv("TRUEPROB_DATA", str(tmp_path))
    status, _, error = command(
        *CHEAP, "--dataset", "census_nhis", "--replicates", 2, "--store", tmp_path / "new"
    )
    assert status == 2
    assert "adult19csv.zip" in error
    assert not (tmp_path / "new").exists()


def test_all_names_an_absent_file_before_any_work(command, tmp_path, monkeypatch):
    class Absent(Toy):
        def inputs(self):
            raise MissingData("The file is absent.")

    late = Study(name="late", tasks=lambda *_: [Absent("late")], datasets=["d"], replicates=2)
    monkeypatch.setattr(regeneration, "STUDIES", {"toy": toy_study(), "late": late})
    assert command("simulate", "all", "--store", tmp_path / "new") == (2, "", "The file is absent.\n")
    assert not (tmp_path / "new").exists()


@pytest.mark.parametrize(("options", "count"), [((), 6), (("--replicates", 3), 3), (("--replicates", 50), 6)])
def test_all_runs_each_study_in_full_or_up_to_a_limit(command, tmp_path, monkeypatch, options, count):
    monkeypatch.setattr(regeneration, "STUDIES", {"toy": toy_study()})
    status, output, _ = command("simulate", "all", "--store", tmp_path, "--jobs", 1, *options)
    assert (status, output) == (0, "toy: 2 results computed, 0 already stored.\n")
    assert [path.suffixes[-2] for path in Store(tmp_path).paths()] == [f".n{count}"] * 2


def test_all_is_exactly_what_is_committed():
    stems = {task.key.stem for study in STUDIES.values() for task in regeneration.book_tasks(study)}
    store = committed_store()
    paths = (
        path for path in store.paths() if STUDIES[path.parent.name].datasets
    )  # The others run only by name.
    assert stems == {path.relative_to(store.root).as_posix().rsplit(".", 2)[0] for path in paths}


def test_a_pdf_without_a_browser_is_refused_before_the_build(command, tmp_path, monkeypatch):
    monkeypatch.setenv("TRUEPROB_BROWSER", str(tmp_path / "no-browser"))
    status, _, error = command("book", "--pdf", "--out", tmp_path / "book")
    assert status == 2
    assert "needs Chromium or Chrome" in error
    assert not (tmp_path / "book").exists()


def test_a_readers_own_pdf_is_refused_before_the_build(command, tmp_path, monkeypatch):
    monkeypatch.setenv("TRUEPROB_BROWSER", sys.executable)
    (tmp_path / "book.pdf").write_text("mine")
    status, _, error = command("book", "--pdf", "--out", tmp_path)
    assert (status, (tmp_path / "book.pdf").read_text()) == (2, "mine")
    assert "book.pdf exists" in error


def test_a_failed_build_gives_its_message_without_a_traceback(command, monkeypatch):
    def fail(_):
        raise BuildFailed("index gave warnings")

    monkeypatch.setattr("trueprob.book.site.build_book", fail)
    assert command("book") == (1, "", "index gave warnings\n")


def test_the_table_has_the_published_key_columns(command, tmp_path):
    command(*CHEAP, "--replicates", 3, "--store", tmp_path, "--table", tmp_path / "table.csv")
    table, printed = pd.read_csv(tmp_path / "table.csv"), published("thesis_bias_rmse")
    assert list(table) == [*printed, "mcse_x1000", "replicates"]
    assert len(table.merge(printed, on=list(printed)[:-1])) == len(table) == 16
    assert (table.mcse_x1000.notna() == table.statistic.isin(["mean", "median"])).all()


def test_verify_fails_on_a_changed_number_even_under_a_fresh_checksum(command, tmp_path):
    command(*CHEAP, "--replicates", 3, "--store", tmp_path)
    assert command("verify", "--store", tmp_path, "--jobs", 1)[0] == 0
    store = Store(tmp_path)
    result = store.read(store.paths()[0])
    store.write(replace(result, arrays=result.arrays | {"scores": result["scores"] * (1 + 1e-6)}))
    status, output, _ = command("verify", "--store", tmp_path, "--jobs", 1)
    assert status == 1
    assert f"FAILED  {result.key.stem}" in output


def test_verify_fails_if_it_checked_nothing(command, tmp_path):
    status, _, error = command("verify", "--store", tmp_path)
    assert status == 1
    assert "no result could be checked" in error
