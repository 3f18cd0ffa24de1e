import pytest

from workbench.core.questions.typed import typed_number

READ = {"0.25": 0.25, " 0,25 ": 0.25, "−1/3": -1 / 3, "1,5 / -3": -0.5, "½": 0.5, "2e−3": 0.002, "25 %": 0.25}


@pytest.mark.parametrize(("text", "value"), [*READ.items(), ("１２", 12), (".5", 0.5), ("+3.", 3)])
def test_a_number_is_read_as_people_write_it(text, value):
    assert typed_number(text) == value


@pytest.mark.parametrize(
    "text", ["", "-", "1/0", "nan", "inf", "1e999", "1,000.5", "10²", "1½", "1 2", "1_0", "2+2"]
)
def test_anything_else_is_no_number(text):
    assert typed_number(text) is None
