"""Finding, downloading and checking files, on a made-up data set and a server on this machine."""

import hashlib
import re
import socket
import threading
import zipfile
from dataclasses import replace
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from io import BytesIO

import pandas as pd
import pytest

from trueprob.data import CATALOGUE, MissingData, Source, dataset_state, fetch_dataset, load_dataset, loading
from trueprob.data.recipes import with_class_column
from trueprob.data.tables import digests
from trueprob.errors import InputError
from trueprob.paths import project_path

TOY = b"size,colour,class\n1.5,red,yes\n2,None,no\n,blue,no\n"
RECIPE = partial(with_class_column, positive="yes", categorical=["colour"])


@pytest.fixture
def folders(tmp_path, monkeypatch):
    """Empty folders `own` (TRUEPROB_DATA), `cache/data` and `served`."""
    for name in ("own", "cache/data", "served"):
        (tmp_path / name).mkdir(parents=True)
    monkeypatch.setenv("TRUEPROB_DATA", str(tmp_path / "own"))
    monkeypatch.setattr(loading, "cache_path", (tmp_path / "cache").joinpath)
    return tmp_path


@pytest.fixture
def server(folders, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folders / "served")
    ) as http:
        threading.Thread(target=http.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{http.server_port}"
        http.shutdown()


@pytest.fixture
def toy(server, monkeypatch):
    """Register the data set `toy`, with two addresses on the server, and allow downloads."""
    in_order, in_any_order = digests(pd.read_csv(BytesIO(TOY), keep_default_na=False, na_values=""))
    source = Source(
        title="Toy",
        file="toy.csv",
        sha256=hashlib.sha256(TOY).hexdigest(),
        recipe=RECIPE,
        rows=3,
        columns=3,
        table_digest=in_order,
        sorted_digest=in_any_order,
        downloads=[f"{server}/first.csv", f"{server}/second.csv"],
    )
    monkeypatch.setitem(CATALOGUE, "toy", source)
    monkeypatch.delenv("TRUEPROB_OFFLINE")
    return source


def test_an_absent_file_is_downloaded_to_the_cache_once(toy, folders):
    (folders / "served/first.csv").write_bytes(TOY)
    assert dataset_state("toy") == "absent"
    assert load_dataset("toy").y.tolist() == [1, 0, 0]
    (folders / "served/first.csv").unlink()
    assert fetch_dataset("toy") == folders / "cache/data/toy.csv"
    assert dataset_state("toy") == f"found at {folders / 'cache/data/toy.csv'}"


def test_without_a_cache_folder_a_data_set_still_loads(toy, folders, monkeypatch, command):
    (folders / "served/first.csv").write_bytes(TOY)
    monkeypatch.setattr(loading, "cache_path", (folders / "served/first.csv").joinpath)
    assert load_dataset("toy").y.tolist() == [1, 0, 0]
    status, _, error = command("data", "toy")
    assert status == 2 and "first.csv/data (Not a directory)" in error.splitlines()[-1]


def test_the_second_address_serves_when_the_first_has_the_wrong_file(toy, folders):
    (folders / "served/first.csv").write_bytes(b"<html>Please sign in</html>")
    (folders / "served/second.csv").write_bytes(TOY)
    assert fetch_dataset("toy").read_bytes() == TOY


@pytest.mark.parametrize(("served", "reason"), [(None, "download failed"), (TOY[:-9], "wrong checksum")])
def test_a_failed_download_names_the_file_address_and_place_and_leaves_nothing(toy, folders, served, reason):
    if served:
        (folders / "served/second.csv").write_bytes(served)
    with pytest.raises(MissingData, match=reason) as error:
        load_dataset("toy")
    assert toy.downloads[0] in str(error.value) and str(folders / "own/toy.csv") in str(error.value)
    assert not list((folders / "cache/data").iterdir())


def test_a_server_that_never_answers_is_given_up(toy, monkeypatch):
    monkeypatch.setattr(loading, "DOWNLOAD_TIMEOUT_SECONDS", 0.05)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        CATALOGUE["toy"] = replace(toy, downloads=[f"http://127.0.0.1:{silent.getsockname()[1]}/toy.csv"])
        with pytest.raises(MissingData, match="Timeout"):
            load_dataset("toy")


def test_offline_nothing_is_downloaded(toy, folders, monkeypatch):
    (folders / "served/first.csv").write_bytes(TOY)
    monkeypatch.setenv("TRUEPROB_OFFLINE", "1")
    with pytest.raises(MissingData, match="TRUEPROB_OFFLINE forbids"):
        fetch_dataset("toy")


def test_bundled_files_come_first_then_the_named_folder_then_the_cache(toy, folders):
    (folders / "own/german.data").write_text("not the file")
    assert (dataset_state("german"), fetch_dataset("german")) == (
        "bundled",
        project_path("data", "raw", "german.data"),
    )
    for folder in ("cache/data", "own"):
        (folders / folder / "toy.csv").write_bytes(TOY)
        assert fetch_dataset("toy") == folders / folder / "toy.csv"


SAME_TABLE = {
    "CRLF": TOY.replace(b"\n", b"\r\n"),
    "CR": TOY.replace(b"\n", b"\r"),
    "BOM": b"\xef\xbb\xbf" + TOY,
    "no last line end": TOY.rstrip(),
    "blank lines": TOY + b"\n\n",
    "quotes": TOY.replace(b"red", b'"red"'),
    "trailing zeros": TOY.replace(b"2,", b"2.00,"),
    "R's NA": TOY.replace(b",blue", b"NA,blue"),
}
OTHER_TABLE = {
    "right rows in another order": b"size,colour,class\n2,None,no\n1.5,red,yes\n,blue,no\n",
    "3 rows but has 2, so it may be truncated": TOY[:-9],
    "3 rows but has 4;": TOY + b"3,red,no\n",
    "other values": TOY[:-2],
    "or column names": TOY.replace(b"size", b"length"),
    "3 columns but reads as 1": TOY.replace(b",", b";"),
    "cannot be read (No columns": b"",
    "cannot be read ('utf-8'": TOY.decode().encode("utf-16"),
}


@pytest.mark.parametrize("form", SAME_TABLE)
def test_a_placed_file_with_the_same_table_is_accepted(toy, folders, form):
    (folders / "own/toy.csv").write_bytes(SAME_TABLE[form])
    X = load_dataset("toy").X
    assert (X["size"].fillna(-1).tolist(), X["colour"].tolist()) == ([1.5, 2, -1], ["red", "None", "blue"])


@pytest.mark.parametrize("fault", OTHER_TABLE)
def test_a_placed_file_with_another_table_is_refused_in_one_line_and_left_alone(toy, folders, fault):
    (folders / "served/first.csv").write_bytes(TOY)
    path = folders / "own/toy.csv"
    path.write_bytes(OTHER_TABLE[fault])
    with pytest.raises(InputError, match=re.escape(fault)) as error:
        fetch_dataset("toy")
    assert str(path) in str(error.value) and toy.downloads[0] in str(error.value)
    assert "\n" not in str(error.value) and not isinstance(error.value, MissingData)
    assert dataset_state("toy").startswith(f"unusable: {path}")
    assert path.read_bytes() == OTHER_TABLE[fault]


@pytest.mark.parametrize("name", [name for name, source in CATALOGUE.items() if source.table_digest])
def test_the_catalogues_digests_are_those_of_the_real_tables(dataset, monkeypatch, name):
    monkeypatch.setitem(CATALOGUE, name, replace(CATALOGUE[name], sha256="so the content decides"))
    assert len(dataset(name).X) > 0


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(InputError, match="'germn'; choose from: census, iowa, hmeq, german"):
        load_dataset("germn")


def test_a_reader_registers_a_file_and_is_told_when_it_changes_or_goes(tmp_path, monkeypatch):
    path = tmp_path / "mine.csv"
    path.write_bytes(TOY.replace(b",", b";"))
    monkeypatch.setitem(CATALOGUE, "mine", Source.from_file(path, RECIPE, read_options={"sep": ";"}))
    assert load_dataset("mine").y.tolist() == [1, 0, 0]
    assert (CATALOGUE["mine"].title, dataset_state("mine")) == ("mine", f"found at {path}")
    path.write_bytes(TOY)
    with pytest.raises(InputError, match="has changed"):
        load_dataset("mine")
    path.unlink()
    with pytest.raises(MissingData, match=re.escape(f"save it as {path}")):
        load_dataset("mine")


@pytest.fixture
def survey():
    """A made-up table with the size and codes of the 2019 survey's adult file."""
    people = pd.read_csv(project_path("data", "raw", "census_synthetic.csv"))
    table = people.sample(31997, replace=True, random_state=0, ignore_index=True).assign(
        HHX="H0", UNUSED=None
    )
    for position, (column, code) in enumerate(
        [("AGEP_A", 97), ("SEX_A", 7), ("TELCEL_A", 9), ("TELCURWRK_A", 8), ("PHSTAT_A", 7), ("EDUC_A", 99)]
    ):
        table.loc[position::50, column] = code
    return table


def test_the_survey_is_read_zipped_or_not_and_unanswered_rows_are_left_out(survey, folders):
    with zipfile.ZipFile(folders / "cache/data/adult19csv.zip", "w") as archive:
        archive.writestr("readme.txt", "Made up.")
        archive.writestr("adult19.csv", survey.to_csv(index=False))
    X = load_dataset("census_nhis").X
    assert (len(X), list(X)) == (6000, list(load_dataset("census").X))
    assert X[["SEX_A", "AGEP_A", "TELCEL_A", "TELCURWRK_A", "PHSTAT_A"]].astype(int).max().tolist() == [
        *[1, 85, 2, 2, 5]
    ]
    assert list(X["EDUC_A"].cat.categories) == [*range(2, 12), 97]
    survey.to_csv(folders / "own/adult19.csv", index=False)
    pd.testing.assert_frame_equal(load_dataset("census_nhis").X, X)


def test_a_survey_file_that_is_cut_short_or_lacks_a_column_is_refused(survey, folders):
    (folders / "cache/data/adult19csv.zip").write_bytes(b"PK\x03\x04")
    with pytest.raises(InputError, match=r"adult19csv\.zip .* cannot be read"):
        load_dataset("census_nhis")
    survey.drop(columns="REGION").to_csv(folders / "own/adult19.csv", index=False)
    with pytest.raises(InputError, match="lacks REGION"):
        load_dataset("census_nhis")
