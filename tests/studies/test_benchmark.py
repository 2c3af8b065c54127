import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from trueprob import benchmark, experiment, simulate, true_probabilities
from trueprob.errors import InputError, MissingLibrary, ModelFailed
from trueprob.estimators import RidgeLogistic
from trueprob.paths import project_path
from trueprob.runs import Key, Result
from trueprob.runs.store import Store
from trueprob.studies.benchmark.board import Board
from trueprob.studies.benchmark.scenarios import SIZES, TABLES, TRUTHS, benchmark_table, cells
from trueprob.studies.benchmark.study import trials
from trueprob.workflows.verification import verify_store

FITS = len(cells("pima"))


def made_up(model, mse, dataset="pima"):
    """A result whose planted fits have these mean squared errors, with a row for each replicate."""
    mse = np.asarray(mse, dtype=float) * np.ones(FITS)
    is_observed = np.arange(FITS) == FITS - 1
    losses = np.dstack([np.where(is_observed, np.nan, mse), np.where(is_observed, mse, np.nan)])
    key = Key(study="benchmark", dataset=dataset, model=model, seed=1, settings={})
    arrays = {"scores": losses, "seconds": np.ones_like(mse)}
    axis = dict(zip(["truth", "size"], zip(*cells(dataset), strict=True), strict=True))
    return Result(key, arrays, {"scores": ["mse", "brier"], "seconds": ["seconds"]}, [axis])


def rows(*results):
    return Board(results).leaderboard().set_index("model")


def test_a_ratio_is_a_geometric_mean_to_each_scenarios_best_entrant():
    uneven = np.tile(np.resize([1, 16], FITS), (2, 1))
    found = rows(made_up("lg", [[4], [4]]), made_up("rf", uneven), made_up("mine", [[0.25], [0.25]]))
    # The best RMSEs are 1 and 2 in turn, and the reader's model does not move them.
    assert found.rmse_ratio.to_dict() == pytest.approx({"mine": 0.5 / 2**0.5, "lg": 2**0.5, "rf": 2**0.5})
    assert found.worst_ratio.to_dict() == {"mine": 0.5, "lg": 2, "rf": 2}
    assert found.brier_ratio.to_dict() == pytest.approx({"mine": 0.25, "lg": 4, "rf": 1})


def test_a_fit_that_raised_is_scored_as_the_constant():
    found = rows(made_up("constant", [[7], [7]]), made_up("lg", [[1], [1]]), made_up("mine", [[1], [np.nan]]))
    assert found.loc["mine", ["rmse_ratio", "failures"]].tolist() == pytest.approx([2, FITS])


def test_the_monte_carlo_error_is_the_spread_of_independent_runs():
    random, found = np.random.default_rng(0), []
    for _ in range(40):
        # Noise that the models share, and noise that a model's scenarios share.
        shared, own = random.lognormal(0, 0.5, (10, FITS)), random.lognormal(0, 0.2, (10, 1))
        found.append(rows(made_up("lg", shared), made_up("rf", 4 * shared * own)).loc["rf"])
    found = pd.DataFrame(found)
    assert found.rmse_ratio_mcse.mean() == pytest.approx(found.rmse_ratio.std(), rel=0.3)


def on_four_tables(errors):
    """From each model's RMSE on each table, which two replicates agree on."""
    return Board(
        made_up(model, np.square([one, one]).reshape(2, -1), table)
        for model, by_table in errors.items()
        for table, one in zip(("pima", "liver", "german", "other"), by_table, strict=True)
    )


def test_errors_and_ties_come_from_the_spread_over_tables():
    board = on_four_tables({"lg": [1, 1, 1, 2], "ridge": [2, 2, 2, 1], "rf": [9, 9, 9, 9]})
    assert board.places().T.to_dict("list") == {"lg": [1, 2], "ridge": [1, 2], "rf": [3, 3]}
    # The logs of lg's ratios are 0, 0, 0 and log 2, whose mean and standard error are both a quarter of log 2.
    found = board.ranking().loc["lg", ["ratio", "se", "mcse"]].tolist()
    assert found == pytest.approx([2**0.25, 2**0.25 * np.log(2) / 4, 0])


def test_one_table_parts_no_models():
    places = Board([made_up("lg", [[1], [1]]), made_up("rf", [[9], [9]])]).places()
    assert places.T.to_dict("list") == {"lg": [1, 2], "rf": [1, 2]}


def test_places_take_a_truth_and_a_size():
    poor_once = [4 if cell == ("tm", 2500) else 1 for cell in cells("pima")]
    board = on_four_tables({"lg": [poor_once] * 4, "rf": [2] * 4})
    assert board.places("tm", 2500).best.to_dict() == {"rf": 1, "lg": 2}
    assert (
        board.places(size=2500).best.to_dict()
        == board.places("observed").best.to_dict()
        == {"lg": 1, "rf": 2}
    )
    assert board.ranking("tm").ratio.tolist() == pytest.approx([2**0.5] * 2)
    with pytest.raises(InputError, match=r"size 300 .* choose from: 250, 2500"):
        board.places(size=300)


def test_a_truth_agrees_with_the_observed_outcomes_if_it_orders_the_models_as_they_do():
    poor_under_tm = [9 if truth == "tm" else 1 for truth, _ in cells("pima")]
    agreement = on_four_tables({"lg": [poor_under_tm] * 4, "ridge": [2] * 4, "rf": [3] * 4}).agreement()
    assert agreement.correlation.to_dict() == pytest.approx(dict.fromkeys(TRUTHS, 1) | {"tm": -0.5})


def test_a_model_is_neither_ranked_nor_failed_at_a_size_that_it_skips():
    def at(size, model, mse):
        key = Key(study="sealed", dataset="flights", model=model, seed=1, settings={"sizes": [size]})
        arrays = {
            "scores": np.tile([[mse, np.nan], [np.nan, mse]], (2, 1, 1)),
            "seconds": np.full((2, 2), size),
        }
        axis = {"truth": ["tree", "observed"], "size": [size, size]}
        return Result(key, arrays, {"scores": ["mse", "brier"], "seconds": ["seconds"]}, [axis])

    small = [at(250, "constant", 9), at(250, "stack", 4), at(250, "bart", 1)]
    board = Board([*small, at(20_000, "constant", 100), at(20_000, "stack", 1)])
    assert board.ranking(size=20_000).ratio.to_dict() == pytest.approx({"stack": 1, "constant": 10})
    found = board.leaderboard().set_index("model")
    assert found.worst_ratio.to_dict() == pytest.approx({"bart": 1, "stack": 2, "constant": 3})
    assert (set(found.seconds), set(found.failures)) == ({250}, {0})


@pytest.mark.parametrize("name", TABLES)
def test_a_table_is_complete_and_its_truths_are_probabilities(name):
    X, truths = benchmark_table(name)
    assert X.notna().all(axis=None)
    assert ((truths >= 0) & (truths <= 1)).all(axis=None)
    shares = truths.mean()
    assert shares.pop("rare") == pytest.approx(0.02, abs=1e-4)
    assert shares.to_numpy() == pytest.approx(shares.observed, abs=0.002)


def test_german_credits_truths_are_those_of_the_rest_of_the_book():
    for truth in ("lgm", "tm", "smooth"):
        assert benchmark_table("german")[1][truth].to_numpy() == pytest.approx(
            true_probabilities("german", truth), abs=1e-6
        )


def test_every_entrant_has_every_scenario_in_the_committed_table():
    table = pd.read_csv(project_path("outputs", "tables", "benchmark.csv")).query("measure == 'rmse'")
    assert set(table.groupby("model").size()) == {len(TABLES) * len(TRUTHS) * len(SIZES)}
    assert (table.replicates + table.failures).min() >= 10


def test_the_wider_a_table_is_the_more_a_model_costs_on_it():
    tasks = [trials(name, ["rf"], 1)[0] for name in ("liver", "pima", "german", "spam")]
    assert (np.diff([task.cost(task.inputs()) for task in tasks]) > 0).all()


def test_a_readers_model_meets_the_stored_draws():
    own = {"ridge": RidgeLogistic(), "piped": make_pipeline(RidgeLogistic())}
    board = benchmark(own, replicates=1, datasets="german", jobs=1)
    ratios = board.ratios()
    for label in ("ridge (yours)", "piped"):
        assert ratios[label].to_numpy() == pytest.approx(ratios.ridge, rel=1e-6)
    assert set(board.leaderboard().replicates) == {1}
    paired = board.compare("ridge").query("model == 'piped' and measure == 'brier'")
    assert paired.ratio.tolist() == pytest.approx([1])


def test_a_readers_model_meets_the_sealed_draws_and_the_largest_size_only_when_asked():
    own = {"ridge": RidgeLogistic(), "piped": make_pipeline(RidgeLogistic())}
    board = benchmark(own, replicates=1, datasets="employment", jobs=1)
    ratios = board.ratios().dropna()
    assert ratios.index.unique("size").tolist() == [250, 2500]
    for label in ("ridge (yours)", "piped"):
        assert ratios[label].to_numpy() == pytest.approx(ratios.ridge, rel=1e-6)
    paired = board.compare("ridge").query("model == 'piped' and measure == 'brier'")
    assert paired.ratio.tolist() == pytest.approx([1, 1])
    assert "piped" not in board.places(size=20_000).index
    large = benchmark({"mine": "constant"}, replicates=1, datasets="fertility", large=True, jobs=1)
    assert large.ranking(size=20_000).ratio["mine"] == large.ranking(size=20_000).ratio["constant"]
    assert large.ranking().ratio["mine"] == large.ranking().ratio["constant"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"datasets": ["pima", "hotel"]}, "different leaderboards"),
        ({"datasets": "hotel", "large": True}, "have 20,000 rows"),
        ({"replicates": 3}, "have 2 replicates"),
    ],
)
def test_what_the_entrants_did_not_meet_is_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        benchmark(FailsWhenSmall(), **options)


class FailsWhenSmall(ClassifierMixin, BaseEstimator):
    def fit(self, X, y):
        if len(y) < 1000:
            raise ValueError("too few rows")
        self.share_ = y.mean()
        return self

    def predict_proba(self, X):
        return np.tile([1 - self.share_, self.share_], (len(X), 1))


@pytest.mark.parametrize("table", ["liver", "computing"])
def test_failures_are_counted_and_warnings_come_once(table):
    own = {"fussy": FailsWhenSmall(), "hasty": LogisticRegression(max_iter=1)}
    with pytest.warns(UserWarning, match="'hasty' gave warnings, such as ConvergenceWarning") as caught:
        board = benchmark(own, replicates=1, datasets=table, jobs=1)
    found = board.leaderboard().set_index("model")
    assert (len(caught), found.failures.fussy) == (1, len(TRUTHS) + 1)
    assert found.rmse_ratio.fussy == pytest.approx(found.rmse_ratio.constant)


def test_a_model_that_fails_in_every_fit_to_a_table_is_named():
    with pytest.raises(ModelFailed, match=r"'odd' raised .* every replicate on liver"):
        benchmark({"odd": LogisticRegression(C=-1)}, replicates=1, datasets="liver", jobs=1)


def test_without_an_outside_library_its_results_are_read_but_not_computed_or_verified(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "catboost", None)
    (stored,) = simulate("benchmark", datasets="liver", models="catboost")
    assert stored["libraries"].tolist() == ["catboost 1.2.10"]
    Store(tmp_path).write(stored)
    (finding,) = verify_store(Store(tmp_path))
    assert (finding.outcome, finding.detail) == ("skipped", "needs catboost (the extra `peers`)")
    with pytest.raises(MissingLibrary, match="extra `peers`"):
        experiment("german", models="catboost", store=tmp_path)


MINE = """
import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.linear_model import LinearRegression


class Half(ClassifierMixin, BaseEstimator):
    def fit(self, X, y):
        with open(__file__ + ".fits", "a") as log:
            log.write(".")
        if len(y) > 1000 and X.shape[1] == 85:
            raise ValueError("<b>too many</b>")
        return self

    def predict_proba(self, X):
        return np.full((len(X), 2), 0.5)


half, line, word = Half(), LinearRegression(), "lg"
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (tmp_path / "my model.py").write_text(MINE)
    (tmp_path / "broken.py").write_text("model = (")
    (tmp_path / "leaves.py").write_text("raise SystemExit(0)")
    (tmp_path / "stops.py").write_text("import json\n\njson.loads('')")
    (tmp_path / "guarded.py").write_text("if __name__ == '__main__':\n    model = 1")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    return tmp_path


def test_the_command_writes_a_row_and_a_report_and_fits_nothing_twice(command, folder):
    arguments = "benchmark", "my model.py:half", "--replicates", 1, "--jobs", 1
    status, printed, _ = command(*arguments)
    table = pd.read_csv(folder / "half-benchmark" / "leaderboard.csv", index_col="model")
    report = (folder / "half-benchmark" / "report.html").read_text(encoding="utf-8")
    assert status == 0
    assert list(table) == list(pd.read_csv(project_path("outputs", "tables", "leaderboard.csv")))[1:]
    assert (table.index[-1], table.failures.half) == ("half", len(TRUTHS) + 1)
    assert f"typically {table.rmse_ratio.half:.2f} times" in printed
    assert "furthest behind where the truth is a rare event" in printed
    assert "&lt;b&gt;too many" in report
    assert "<b>too many" not in report
    assert command(*arguments)[:2] == (0, printed)
    assert len((folder / "my model.py.fits").read_text()) == 10 * 7 * 2


SCRIPT = """# Déjà vu.
import argparse, os
from beside import model

argparse.ArgumentParser().parse_args()
os.chdir(os.path.dirname(__file__))
"""


def test_a_script_from_windows_may_import_its_neighbour_read_options_and_change_folder(command, folder):
    home = folder / ("a b" if sys.platform == "win32" else "a b:c")
    home.mkdir()
    (home / "beside.py").write_text("from sklearn.dummy import DummyClassifier\nmodel = DummyClassifier()")
    (home / "mine.py").write_text(SCRIPT, encoding="utf-8-sig", newline="\r\n")
    assert command("benchmark", f"{home.name}/mine.py:model", "--dataset", "liver", "--jobs", 1)[0] == 0
    report = (folder / "model-benchmark" / "report.html").read_text(encoding="utf-8")
    assert "One table cannot show" in report and "Table: Liver" in report


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ("my model.py", "as in mine.py:model"),
        ("C:\\mine.py", "as in mine.py:model"),
        ("absent.py:model", "There is no file absent.py"),
        ("broken.py:model", "SyntaxError"),
        ("leaves.py:model", "SystemExit"),
        ("stops.py:model", "stops.py stopped at line 3 (JSONDecodeError"),
        ("guarded.py:model", "defines no model; assign it outside"),
        ("my model.py:hal", "defines no hal; choose from: half."),
        ("my model.py:Half", "is a class"),
        ("my model.py:line", "no classifier"),
        ("my model.py:word", "no classifier"),
    ],
)
def test_a_wrong_entry_gets_one_sentence_and_leaves_nothing(command, folder, given, cause):
    before = sorted(folder.iterdir())
    status, printed, error = command("benchmark", given)
    assert (status, printed, error.count("\n")) == (2, "", 1)
    assert cause in error
    assert sorted(folder.iterdir()) == before
