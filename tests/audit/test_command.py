import tempfile

import pandas as pd
import pytest
from bs4 import BeautifulSoup
from markdown_it.renderer import RendererHTML
from myst_parser.config.main import MdParserConfig
from myst_parser.parsers.mdit import create_md_parser

import trueprob
from trueprob import auditing
from trueprob.book import standalone
from trueprob.errors import InputError
from trueprob.paths import output_path
from trueprob.report.audit.wording import plain
from trueprob.studies.audit.running import audit_catalogued

MARKUP = "=<b>a</b> $x$ {ref}`y` *z* |[l](u) \\ &lt; _i_"


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def table(clean):
    return clean.rename(columns={"ratio": MARKUP})


@pytest.fixture(scope="module")
def result(table):
    return trueprob.audit(table, target="churn", predict=table[10:60], replicates=1, seed=4, jobs=1)


def test_the_call_recommends_logistic_regression_where_it_is_true(result, table):
    assert result.recommended == "logistic"
    assert repr(result).startswith("Use logistic regression.")
    pd.testing.assert_frame_equal(result.predictions.drop(columns="probability"), table[10:60])
    truth = (table.age - 55) / 12 + (table[MARKUP] - 5) / 2
    assert result.predictions.probability.corr(truth, method="spearman") > 0.8


def test_the_command_writes_what_the_call_found_and_nothing_else(
    result, table, command, tmp_path, monkeypatch
):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    monkeypatch.chdir(tmp_path)
    table.to_csv("in.csv", sep=";", decimal=",")
    table[10:60].iloc[:, 3::-1].to_parquet("new.parquet", index=False)
    stored = set(output_path().rglob("*"))

    options = ("--replicates", 1, "--seed", 4, "--jobs", 1)
    status, said, _ = command("audit", "in.csv", "--target", "Churn", "--predict", "new.parquet", *options)

    out = tmp_path / "in-audit"
    assert (status, repr(result) in said) == (0, True)
    assert {path.name for path in tmp_path.rglob("*")} == {
        *("scratch", "in.csv", "new.parquet", "in-audit", "report.html", "summary.csv", "predictions.csv")
    }
    assert set(output_path().rglob("*")) == stored
    summary = pd.read_csv(out / "summary.csv")
    assert (list(summary), len(summary)) == (["model", "brier", "log_loss", "auc"], 7)
    pd.testing.assert_frame_equal(summary, result.summary, rtol=1e-7)
    predictions = pd.read_csv(out / "predictions.csv")
    assert list(predictions) == ["city", f"'{MARKUP}", "income", "age", "probability"]
    assert predictions.probability.tolist() == pytest.approx(result.predictions.probability.tolist())

    page = BeautifulSoup((out / "report.html").read_text(encoding="utf-8"), "html.parser")
    assert page.find("p").text == "Use logistic regression."
    assert MARKUP in [cell.text for cell in page.find_all("td")]
    assert not page.find_all(["script", "a", "iframe"])
    assert [image["src"][:14] for image in page.find_all(src=True)] == ["data:image/png"] * 3
    for words in (
        "Rows are taken as independent",
        "optimistic",
        "capped at 10,000 rows",
        "1 replicate (seed 4)",
    ):
        assert words in " ".join(page.text.split())


def test_a_users_text_stays_text_in_the_book_too():
    parser = create_md_parser(MdParserConfig(enable_extensions={"dollarmath", "amsmath"}), RendererHTML)
    (token,) = parser.parseInline(plain(MARKUP))[0].children
    assert (token.type, token.content) == ("text", MARKUP)


def test_earlier_output_survives_bad_input_and_a_failed_report(result, table, command, tmp_path, monkeypatch):
    table.to_csv(tmp_path / "summary.csv")
    (tmp_path / "report.html").write_text("earlier")
    earlier = contents(tmp_path)
    for arguments, cause in [
        (["--target", "chrun"], "nearest is 'churn'"),
        (["--target", "churn", "--replicates", 0], "at least 1"),
        (["--target", "churn", "--predict", tmp_path / "absent.csv"], "There is no file"),
        (["--target", "churn"], "would overwrite its input"),
    ]:
        status, said, error = command("audit", tmp_path / "summary.csv", "--out", tmp_path, *arguments)
        assert (status, said, error.count("\n"), cause in error) == (2, "", 1, True)
    monkeypatch.setattr(standalone, "write_report", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        result.write(tmp_path)
    assert contents(tmp_path) == earlier


def test_a_later_write_spares_the_input_but_does_not_need_it(result, table, tmp_path, monkeypatch):
    monkeypatch.setattr(auditing, "audit_own", lambda *_: result.findings)
    monkeypatch.setattr(standalone, "write_report", lambda _, path: path.touch())
    monkeypatch.chdir(tmp_path)
    table.to_csv("summary.csv")
    earlier, audited = contents(tmp_path), trueprob.audit("summary.csv", "churn")
    monkeypatch.chdir(tmp_path.parent)
    with pytest.raises(InputError, match="would overwrite its input"):
        audited.write(tmp_path)
    assert contents(tmp_path) == earlier
    first = audited.write(tmp_path / "out")
    (tmp_path / "summary.csv").unlink()
    assert audited.write(tmp_path / "out") == first


def test_the_books_page_reads_stored_results(monkeypatch):
    monkeypatch.setenv("TRUEPROB_STORE", "")
    findings = audit_catalogued("german", None, 1)
    assert (findings.account.rows, len(findings.account.predictors), findings.replicates) == (1000, 20, 5)
    assert not any(result.computed_now for result in findings.results)
