import json
import shutil

import numpy as np
import pandas as pd
import pytest

from processes import FULL_DISK, ending, started
from trueprob import audit
from trueprob.auditing import predict, report
from trueprob.errors import InputError


@pytest.fixture(scope="module")
def table(clean):
    """With a step that logistic regression cannot take, so that the model has a seed."""
    churn = np.where(
        (clean.ratio - 5).abs() > 1.8 + np.random.default_rng(0).logistic(size=200) / 2, "yes", "no"
    )
    return clean.assign(churn=churn, grade=pd.Categorical(clean.index % 3), w=1 + clean.index % 2)


@pytest.fixture(scope="module")
def audited(table, tmp_path_factory):
    folder = tmp_path_factory.mktemp("audited")
    table.to_csv(folder / "train.csv", index=False)
    table[:40].drop(columns=["churn", "w"]).to_csv(folder / "new.csv", index=False)
    options = {
        "weights": "w",
        "prevalence": 0.1,
        "categorical": "grade",
        "replicates": 1,
        "seed": 3,
        "jobs": 1,
    }
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(report, "page", lambda *_: "")
        return folder, audit(folder / "train.csv", "churn", predict=folder / "new.csv", out=folder, **options)


@pytest.fixture
def edited(audited, tmp_path):
    """A copy of the record, with these changes."""

    def edit(data=(), **fields):
        record = json.loads((audited[0] / "model.json").read_text())
        (tmp_path / "model.json").write_text(
            json.dumps(record | fields | {"data": record["data"] | dict(data)})
        )
        return tmp_path

    return edit


def test_the_command_the_option_and_the_model_give_the_same_probabilities(audited, table, command, tmp_path):
    folder, result = audited
    assert result.recommended != "logistic"
    assert command("predict", folder, folder / "new.csv", "--out", tmp_path / "p.csv")[0] == 0
    assert (tmp_path / "p.csv").read_bytes() == (folder / "predictions.csv").read_bytes()
    np.testing.assert_array_equal(
        result.model.predict_proba(table[:40].iloc[:, ::-1])[:, 1], result.probabilities
    )
    assert result.model.classes_.tolist() == ["no", "yes"]
    with pytest.warns(UserWarning, match="'age' is outside its training range"):
        result.model.predict_proba(table.assign(age=table.age * 12))


def test_the_record_holds_no_cell_of_a_predictor(audited):
    text = (audited[0] / "model.json").read_text()
    assert len(text) < 2000 and "Oslo" not in text


def test_differing_earlier_predictions_are_renamed(audited, edited, table, command):
    folder = edited()
    for rows in (5, 5, 6, 7):
        table[:rows].to_csv(folder / "rows.csv")
        assert command("predict", folder, folder / "rows.csv")[0] == 0
    kept = {path.name: len(pd.read_csv(path)) for path in folder.glob("predictions*")}
    assert kept == {"predictions.csv": 7, "predictions-1.csv": 5, "predictions-2.csv": 6}
    for spared in (folder / "rows.csv", folder / "model.json", audited[0] / "train.csv"):
        assert "overwrite its input" in command("predict", folder, folder / "rows.csv", "--out", spared)[2]


STOP_BEFORE_RENAMING = """
sys.addaudithook(
    lambda event, about: event == "os.rename" and "predictions" in str(about) and signal.raise_signal(signal.SIGTERM)
)
"""


@pytest.mark.parametrize(
    ("mishap", "expected", "words"),
    [(FULL_DISK, 2, "make room"), (STOP_BEFORE_RENAMING, 143, "Interrupted.")],
    ids=["full disk", "SIGTERM"],
)
def test_a_mishap_is_one_sentence_and_spares_earlier_predictions(audited, edited, mishap, expected, words):
    folder = edited()
    (folder / "predictions.csv").write_bytes(b"earlier")
    with started("predict", folder, audited[0] / "new.csv", before=mishap) as process:
        status, (line,) = ending(process)
    assert status == expected and words in line
    assert {path.name for path in folder.iterdir()} == {"model.json", "predictions.csv"}
    assert (folder / "predictions.csv").read_bytes() == b"earlier"


def test_a_moved_changed_or_absent_table_is_explained_and_data_mends_it(audited, edited, table, tmp_path):
    shutil.copy(audited[0] / "train.csv", moved := tmp_path / "moved.csv")
    table.assign(extra=table.age).to_parquet(saved_again := tmp_path / "table.parquet")
    table.assign(age=table.age.mask(table.index == 7, 99)).to_csv(changed := tmp_path / "changed.csv")
    for path, message in [
        (tmp_path / "gone.csv", "moved or deleted"),
        (changed, "has changed"),
        (None, "a DataFrame"),
    ]:
        with pytest.raises(InputError, match=f"{message}.*--data"):
            predict(edited({"path": path and str(path)}), table)
    for data in (moved, saved_again, table):
        found = predict(edited({"path": None}, reading={"weights": ["w"]}), table[:40], data=data).probability
        np.testing.assert_array_equal(found, audited[1].probabilities)
    with pytest.raises(InputError, match="does not give the rows that were audited"):
        predict(tmp_path, table, data=changed)


def test_another_version_of_the_model_gets_a_note_and_of_the_record_a_refusal(edited, table, tmp_path):
    predict(edited(model_version=0), table, tell=(said := []).append)
    assert any("the audit judged version 0" in line for line in said)
    for fields, message in [({"format": 2, "more": 1}, "upgrade trueprob"), ({"reading": 1}, "is damaged")]:
        with pytest.raises(InputError, match=message):
            predict(edited(**fields), table)
    with pytest.raises(InputError, match="name the folder of an audit"):
        predict(tmp_path / "nowhere", table)
