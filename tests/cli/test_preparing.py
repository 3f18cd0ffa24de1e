"""Rules and derived columns give what a table prepared by hand gives."""

import runpy
from pathlib import Path

import numpy as np
import pytest

import workbench


def people(seed=0, rows=120):
    random = np.random.default_rng(seed)
    age, pay = random.integers(10, 70, rows), random.normal(50, 10, rows).round(1)
    town = random.choice(["Ayr", "Bath", "Cork"], rows)
    won = np.where(random.random(rows) < 1 / (1 + np.exp(5 - pay / 10)), "yes", "no")
    return [
        {"id": n + 1, "age": "" if n % 17 == 3 else a, "pay": p, "town": t, "won": w}
        for n, (a, p, t, w) in enumerate(zip(age, pay, town, won, strict=True))
    ]


def text(rows):
    return "|".join([",".join(rows[0]), *(",".join(map(str, row.values())) for row in rows)])


ROWS = people()
TABLE = text(ROWS)
ADULTS = [row for row in ROWS if row["age"] != "" and row["age"] >= 18]


def same_fit(one, other):
    assert one["rows"] == other["rows"] and one["features"] == other["features"]
    assert one["coefficients"][0] == pytest.approx(other["coefficients"][0])
    return True


def test_a_rule_keeps_rows_and_counts_the_others(command):
    report = command.report(TABLE, "--where 'age >= 18'")
    assert same_fit(report, command.report(text(ADULTS), "--features age,pay,town"))
    assert report["skipped_rows"] == len(ROWS) - len(ADULTS)


def test_a_column_that_only_a_rule_needs_is_no_feature(command):
    report = command.report(TABLE, "--holdout-where 'id > 100'")
    assert report["columns"] == ["age", "pay", "town"] and report["test"]["rows"] == 19
    assert command.report(TABLE, "--holdout-where 'age > 50' --features pay")["columns"] == ["pay"]


def test_a_derived_label_takes_its_median_over_the_rows_kept(command):
    flags = "--where 'age >= 18' --derive 'lp = log(pay)' --derive 'rich = lp > median(lp)' --label rich"
    report, median = command.report(TABLE, flags), np.median([np.log(row["pay"]) for row in ADULTS])
    by_hand = [row | {"rich": int(np.log(row["pay"]) > median)} for row in ADULTS]
    assert same_fit(report, command.report(text(by_hand), "--label rich --features age,town,won"))
    assert report["classes"] == ["0", "1"] and f"median(lp) is {median:.10g}" in " ".join(report["notes"])
    assert command.report(TABLE, f"{flags} --features pay --positive 0")["classes"] == ["1", "0"]


def test_a_column_made_from_the_label_is_no_feature(command):
    assert "leak" not in command.report(TABLE, "--derive \"leak = won == 'yes'\"")["columns"]


def test_features_keep_their_order_and_a_derived_one_can_be_logged(command):
    report = command.report(TABLE, "--derive 'Both = age * pay' --features both,3 --log BOTH")
    assert report["features"] == ["log(Both)", "pay"]


def test_a_rule_can_drop_a_class(command):
    report = command.report(TABLE, "--label town --where \"town != 'Bath'\" --positive Ayr")
    assert report["classes"] == ["Cork", "Ayr"] and "empty-class" not in str(report["diagnoses"])


def test_test_rows_and_new_rows_use_the_training_statistics(command):
    other = people(seed=1, rows=40)
    flags = "--derive 'z = (pay - mean(pay))^2' --features z"
    report = command.report(TABLE, flags, test=text(other), predict="pay|80|20")
    mean = np.mean([row["pay"] for row in ROWS])

    def by_hand(rows):
        return text([{"z": (row["pay"] - mean) ** 2, "won": row.get("won", "no")} for row in rows])

    expected = command.report(by_hand(ROWS), test=by_hand(other), predict=by_hand([{"pay": 80}, {"pay": 20}]))
    assert report["test"]["log_loss"] == pytest.approx(expected["test"]["log_loss"])
    for got, wanted in zip(report["predictions"], expected["predictions"], strict=True):
        assert got["probabilities"] == pytest.approx(wanted["probabilities"])


def test_a_test_table_needs_no_derived_label(command):
    report = command.report(
        "x,y|1,5|2,1|3,7|4,2|5,9|6,8", "--derive 'c = y > 6' --label c", test="x,y|1,9|6,7"
    )
    assert report["test"]["confusion"] == [[0, 0], [1, 1]]


def test_the_reference_level_is_dropped_and_the_fit_is_the_same(command):
    plain, report = (
        command.report(TABLE, f"--features town {more}") for more in ("", "--reference Town=bath")
    )
    bath, cork = plain["coefficients"][0]
    assert report["features"] == ["town=Ayr", "town=Cork"]
    assert report["coefficients"][0] == pytest.approx([-bath, cork - bath])


@pytest.mark.parametrize("rows", [3, 37, 80, 119])
def test_exactly_so_many_rows_are_trained_on(command, rows):
    report = command.report(TABLE, f"--features pay --l2 1 --label town --train-rows {rows}")
    sizes = np.unique([row["town"] for row in ROWS], return_counts=True)[1]
    assert (report["rows"], report["test"]["rows"]) == (rows, 120 - rows)
    assert np.abs(np.sum(report["train"]["confusion"], axis=1) - sizes * rows / 120).max() < 1


@pytest.mark.parametrize(
    ("flags", "words", "status"),
    [
        ("--where 'aeg > 1'", "Did you mean “age”", 1),
        ("--where 'age > 100'", "No row meets", 1),
        ("--holdout-where 'pay > 0'", "Every row meets", 1),
        ("--derive 'Pay = 2 * pay'", "already a column “pay”", 1),
        ("--derive 'a = b' --derive 'b = 1'", "no column “b”", 1),
        ("--derive 'a = age' --where 'a > 1'", "kept before “a” is made", 1),
        ("--derive 'a = pay' --label a", "different values", 1),
        ("--derive 'a = pay > 50' --label a --features a", "both the label and a feature", 1),
        ("--derive 'pay > 50'", "NAME = FORMULA", 1),
        ("--reference pay=1", "read as numbers", 1),
        ("--reference town=Derby", "no value of “town”", 1),
        ("--reference town=Ayr --where \"town != 'Ayr'\"", "No training row", 1),
        ("--reference town", "COLUMN=LEVEL", 2),
        ("--train-rows 120", "fewer than all 120", 1),
        ("--holdout 0.2 --holdout-where 'age > 50'", "give only one", 2),
    ],
)
def test_refusals(command, flags, words, status):
    assert words in command.refusal(TABLE, flags, status)


def test_a_saved_project_keeps_its_steps_and_the_rows_left_out(shell):
    Path("people.csv").write_text(TABLE.replace("|", "\n"))
    Path("new.csv").write_text("age,pay,town,won\n30,50,Ayr,no\n")
    steps = "--derive 'sq = age^2' --derive 'rich = pay > median(pay)' --label rich --reference town=Cork"
    first = shell.report(f"fit people.csv --where 'age >= 18' {steps} --predict new.csv --save p.workbench")
    assert shell.report("fit p.workbench --predict new.csv") == first
    wider = shell.report("fit p.workbench --where 'pay > 0' --test people.csv")
    assert same_fit(wider, shell.report(f"fit people.csv {steps}")) and wider["test"]["rows"] == wider["rows"]


@pytest.mark.parametrize(
    "flags",
    [
        "--where \"age >= 18 and town != 'Bath'\" --holdout-where 'id > 90'",
        "--derive 'old = age > median(age)' --label old --holdout 0.3 --reference town=Bath",
        "--derive \"both = pay * (town == 'Ayr') / (age - 9)\" --features both,town --positive no --fill",
        "--label town --where \"town != 'Ayr' and (age < 12 or log(age - 11) > 1)\" --derive 'c = 1' --l2 1",
    ],
)
def test_a_script_repeats_the_steps(shell, flags):
    Path("people.csv").write_text(TABLE.replace("|", "\n"))
    report = shell.report(f"export people.csv fit.py {flags}")
    found = runpy.run_path("fit.py")
    assert "column = dict(zip(TABLE" in Path("fit.py").read_text(encoding="utf-8")
    assert found["N"] == report["rows"]
    assert found["w"].ravel() == pytest.approx(report["coefficients"][0], rel=1e-5, abs=1e-9)


def test_keywords(tmp_path):
    (path := tmp_path / "people.csv").write_text(TABLE.replace("|", "\n"))
    data = workbench.read_table(
        path, where="age >= 18", derive="rich = pay > 50", label="rich", reference={"town": "Cork"}
    )
    result = workbench.fit(data, workbench.Setup(l2=0.1))
    assert result.report()["features"] == ["age", "town=Ayr", "town=Bath", "won=yes"]
    assert result.predict([[30, "Ayr", "no"]])[0] in data.classes
    arrays = workbench.from_arrays([[-2], [-1], [0], [1], [2]], [1, 0, 0, 0, 1], derive=["sq = x1^2"])
    assert workbench.fit(arrays, l2=0.01).predict([[-3], [0.1]]).tolist() == [1, 0]
