"""A benchmark's report says what it judged, advises only what can be done, and replaces nothing of the reader's."""

import sys
from datetime import date
from importlib.metadata import version

import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline

from trueprob.report.benchmark import words, writing
from trueprob.studies.benchmark.entries import ON_EITHER_BOARD


@pytest.fixture
def enter(command, tmp_path, monkeypatch):
    for file, strategy in {"mine.py": "prior", "two.py": "uniform"}.items():
        code = f"from sklearn.dummy import DummyClassifier\nmodel = DummyClassifier(strategy={strategy!r})"
        (tmp_path / file).write_text(code, encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    monkeypatch.setattr(writing, "image", lambda *_: "")
    return lambda *arguments: command("benchmark", *arguments, "--dataset", "fertility", "--jobs", 1)


def test_two_files_get_two_reports_that_say_what_they_judged(enter, tmp_path):
    (first := tmp_path / "model-benchmark").mkdir()
    (first / "report.html").write_text(earlier := "<title>model on the leaderboard</title>", encoding="utf-8")
    assert [enter(f"{file}:model")[0] for file in ("mine.py", "two.py")] == [0, 0]
    assert (first / "earlier-1" / "report.html").read_text(encoding="utf-8") == earlier
    assert "mine.py:model" in (first / "report.html").read_text(encoding="utf-8")
    page = (tmp_path / "model-benchmark-2" / "report.html").read_text(encoding="utf-8")
    for named in ("two.py:model", "uniform", f"trueprob {version('trueprob')} on {date.today()}"):
        assert named in page
    assert "belongs to the benchmark of mine.py:model" in enter("two.py:model", "--out", first)[2]


def test_a_readers_own_report_stops_the_run_before_any_fit(enter, tmp_path):
    (tmp_path / "report.html").write_text("mine", encoding="utf-8")
    status, _, error = enter("mine.py:model", "--out", ".")
    assert (status, "no record of writing it" in error, (tmp_path / "store").exists()) == (2, True, False)


def test_the_largest_size_gets_a_sentence_and_leaves_the_verdict_as_it_was(enter):
    usual, large = (enter("mine.py:model", *flag)[1].splitlines() for flag in ([], ["--large"]))
    assert "With 20,000 rows" in " ".join(large) and "20,000" not in " ".join(usual)
    assert usual[0] in large and "ranks" in usual[0]


def test_advice_names_only_settings_that_the_model_has_and_can_move():
    assert words.remedies(GaussianNB(), calmer=True) == []
    assert words.remedies(RandomForestClassifier(), calmer=True) == ["a larger min_samples_leaf"]
    assert words.remedies(RandomForestClassifier(), calmer=False) == []
    assert words.remedies(make_pipeline(LogisticRegression()), calmer=False) == ["a larger C"]
    assert words.reweights(LogisticRegression(class_weight="balanced")) and not words.reweights(GaussianNB())


def test_every_entrant_has_words_of_its_own():
    named = {words.entrant(name) for name in ON_EITHER_BOARD}
    assert len(named) == len(ON_EITHER_BOARD) and not named & ON_EITHER_BOARD
