"""Finding the label, pairing a file of labels with its rows, and choosing among words."""

import pytest

import workbench
from workbench import WorkbenchError
from workbench.files.tables import Choices, parse_text, to_dataset
from workbench.files.tables.words import words_of

ADS = "text,n,class\nad win 2 cash,1,spam\nad win prize,2,spam\nad see you,4,ham\nad you there,3,ham\n"


def read(text, **choices):
    return to_dataset(parse_text(text, "t.csv"), Choices(**choices))


@pytest.mark.parametrize("first", [lambda n: 20 + n % 17, lambda n: n * 1.5])
def test_the_rival_label_is_a_column_like_it(first):
    rows = "".join(f"{first(n)},{n * 7.3:.1f},{n % 2},{n // 3 % 2}\n" for n in range(60))
    assert "it could be “loan”:" in read("age,income,loan,card\n" + rows).notes[0]


@pytest.mark.parametrize("rows", [30, 90])
def test_a_label_and_then_a_message(rows):
    text = "type,text\n" + "".join(f"{('ham', 'spam')[n % 2]},call me at w{n}\n" for n in range(rows))
    with pytest.raises(WorkbenchError, match=r"words of “text”.*“Words”"):
        read(text)
    assert read(text, words=("text",)).classes == ("ham", "spam")


def test_features_name_single_words():
    dataset = read(ADS, words=("text",), features=("you", "n", "2"))
    assert dataset.column_names == ("you", "n", "2")
    assert dataset.values.tolist() == [[0, 1, 1], [0, 2, 0], [1, 4, 0], [1, 3, 0]]
    assert len(read(ADS, words=("text",), features=("1", "2")).columns) == 9
    with pytest.raises(WorkbenchError, match="“lose” is neither a column"):
        read(ADS, words=("text",), features=("win", "lose"))


def test_unseen_marks_cut_no_word():
    persian, sinhala = "کتاب\u200cها", "ශ්\u200dරී"
    assert words_of(f"{persian} \u200c{sinhala}\u200f") == {persian, sinhala}
    assert words_of("Ge\u00adwinn col·legi 👩\u200d🔬 a\u200bb") == {"gewinn", "col·legi", "a", "b"}


@pytest.mark.parametrize(
    ("rows", "labels", "line"),
    [
        ("", "", "s{id},{label}"),
        ("", "", "10{id},{label}"),
        ("sample,x\n", "name,kind\n", "s{id},{label}"),
        ("id,x\n", "", "s{id},{label}"),
        ("id,x\n", "kind,id\n", "{label},s{id}"),
    ],
)
def test_ids_of_labels_must_be_in_the_order_of_the_rows(tmp_path, rows, labels, line):
    prefix = "s" if "s{" in line else "10"
    (table := tmp_path / "x.csv").write_text(rows + "".join(f"{prefix}{n},{n / 3}\n" for n in range(8)))

    def paired(order):
        lines = (line.format(id=n, label="ab"[n % 2]) + "\n" for n in order)
        (tmp_path / "y.csv").write_text(labels + "".join(lines))
        return workbench.read_table(table, labels_from=tmp_path / "y.csv")

    assert paired(range(8)).classes == ["a", "b"]
    with pytest.raises(WorkbenchError, match="same order"):
        paired([0, 1, 3, 2, 4, 5, 6, 7])
