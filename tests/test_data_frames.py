"""A data frame gives what the same table gives as a file."""

import numpy as np
import pandas as pd
import pytest

from workbench import WorkbenchError, fit, from_arrays, read_table

ROWS = np.arange(40)
WEIGHT = np.random.default_rng(0).normal(size=40).round(3)
Y = pd.Series(np.where(ROWS % 3, "a", "b"), name="class")
NAMES = [f"car model {n % 35}" for n in ROWS]
DAYS = pd.Series(pd.date_range("2024-01-01", periods=40, unit="ns")).mask(ROWS == 3)
COLUMNS = {
    "name": NAMES,
    "make": pd.Categorical(NAMES),
    "id": ROWS * 7,
    "Unnamed: 0": ROWS,
    "day": DAYS,
    "zoned": DAYS.dt.tz_localize("UTC"),
    "empty": np.full(40, np.nan),
    " padded ": ROWS % 7 * 0.5,
    "flag": ROWS % 2 == 0,
    "gaps": pd.array([None, *ROWS[1:] % 7], dtype="Int64"),
}


@pytest.mark.parametrize("name", COLUMNS)
def test_a_frame_gives_the_report_of_its_file(tmp_path, name):
    frame = pd.DataFrame({"weight": WEIGHT, name: COLUMNS[name]})
    frame.join(Y).to_csv(path := tmp_path / "t.csv", index=False)
    ours, theirs = fit(from_arrays(frame, Y, test=(frame, Y)), l2=1), fit(read_table(path, test=path), l2=1)
    for key in ("columns", "features", "coefficients", "train", "test", "notes"):
        assert ours.report()[key] == theirs.report()[key]
    assert ours.predict(frame[4:].to_numpy()).tolist() == theirs.predict(frame[4:]).tolist()


def test_a_column_that_is_left_out_can_be_asked_for():
    frame = pd.DataFrame({"weight": WEIGHT, "name": NAMES})
    assert from_arrays(frame, Y).columns == ["weight"]
    assert from_arrays(frame, Y, features=["weight", "name"]).columns == ["weight", "name"]
    assert from_arrays(frame, Y, words="name", word_count=2).columns == ["weight", "car", "model"]


def test_numbers_as_text_have_a_decimal_mark():
    written = [str(value).replace(".", ",") for value in WEIGHT]
    assert fit(from_arrays(written, Y)).probabilities(["1,500", 0.5]) == pytest.approx(
        fit(from_arrays(WEIGHT, Y)).probabilities([1.5, 0.5])
    )
    with pytest.raises(WorkbenchError, match="decimals or thousands"):
        from_arrays(["1,200", "3,400"], [0, 1])
    assert len(from_arrays(["1,200", "3,400"], [0, 1], decimal=".")) == 2


def test_structured_and_masked_arrays():
    records = np.rec.fromarrays([WEIGHT, np.where(ROWS % 2, b"u", b"v")], names="weight,kind")
    assert fit(from_arrays(records, Y)).report()["features"] == ["weight", "kind=v"]
    assert fit(from_arrays(np.ma.array(WEIGHT, mask=ROWS < 4), Y)).report()["rows"] == 36


def test_labels_whose_index_is_in_another_order():
    shuffled = pd.DataFrame({"weight": WEIGHT}).sample(frac=1, random_state=0)
    with pytest.raises(WorkbenchError, match="another order"):
        from_arrays(shuffled, Y)
    assert len(from_arrays(shuffled, Y.loc[shuffled.index])) == 40
