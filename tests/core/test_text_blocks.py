import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from workbench.core.project.editing import opening_project
from workbench.core.project.lesson import StepPicture
from workbench.core.project.project import Step
from workbench.core.project.text_blocks import clicks_in, step_blocks, text_blocks, without_picture
from workbench.core.project.view import View

A, B, C = (StepPicture(name.encode(), 1, 1, name) for name in "abc")


def read(text, **options):
    return text_blocks(text, formatted=True, **options)


def test_each_line_is_a_block_of_its_kind():
    blocks = read("# A\n### B\n\nc\n- d\n    * e\n      7) f\n    - g\n2. h\n$$x$$. i\n#j\n-5\n\\- k")
    assert [(one.kind, one.level, one.words) for one in blocks] == [
        *(("heading", 0, "A"), ("heading", 2, "B"), ("paragraph", 0, "c"), ("bullet", 0, "d")),
        *(("bullet", 1, "e"), ("numbered", 2, "f"), ("bullet", 1, "g"), ("numbered", 0, "h")),
        *(("formula", 0, "$x$."), *(("paragraph", 0, words) for words in ("i", "#j", "-5", "- k"))),
    ]
    assert (blocks[2].blank_lines, blocks[5].number, blocks[7].number) == (1, 7, 2)


@pytest.mark.parametrize(
    ("text", "spans"),
    [
        ("a **b** *c*", ["a ", "B:b", " ", "I:c"]),
        ("*a **b** c*", ["I:a ", "BI:b", "I: c"]),
        ("***a***", ["BI:a"]),
        ("**a $w^*$ b**", ["B:a ", "BF:w^*", "B: b"]),
        ("分**类**器", ["分", "B:类", "器"]),
        (r"\*a\*", ["*a*"]),
        *(
            (text, [text])
            for text in ["2*3*4", "a * b * c", "w* and b*", "**a", "x_1_2", "<b>a</b> [a](b) ![a](b.png)"]
        ),
    ],
)
def test_stars_mark_emphasis_only_around_words(text, spans):
    (block,) = read(text)
    marks = ["B" * one.bold + "I" * one.italic + "F" * one.is_formula for one in block.spans]
    assert [f"{mark}:{one.text}".lstrip(":") for mark, one in zip(marks, block.spans, strict=True)] == spans


def test_a_marked_line_and_what_follows_wait_for_a_click():
    blocks = read("a\n> - b\nc\n  > 1. d\n> $$x$$\n>0\n> [picture 2]\n>", pictures=(A, B))
    assert [(one.words, one.click) for one in blocks] == [
        *(("a", 0), ("b", 1), ("c", 1), ("d", 2), ("$x$", 3), (">0", 3), ("b", 4), ("a", 4))
    ]
    assert clicks_in(blocks) == 4 and clicks_in(read("")) == 0


def test_a_formula_that_cannot_be_set_stays_as_typed():
    (block,) = read("a $$*x* y$$ b", can_set=lambda latex, displayed: False)
    assert [(one.text, one.italic) for one in block.spans] == [("a $$*x* y$$ b", False)]


def test_removing_a_picture_keeps_the_others_in_their_places():
    step = Step(
        opening_project(), View(), text="[picture 3]\n> [picture 2]\nx\n[picture 1]", pictures=(A, B, C)
    )
    assert [one.words for one in step_blocks(without_picture(step, 1))] == ["c", "x", "a"]
    assert read("[picture 4]", pictures=(A,))[0].words == "[picture 4]"


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*"ab*_#->\\ \n", "1. ", "[picture 1]", "**"])).map("".join))
def test_plain_text_loses_nothing_and_formatted_text_no_letter(text):
    plain = text_blocks(text)
    assert " ".join(one.words for one in plain).split() == text.split()
    assert all(one.kind == "paragraph" and one.click == 0 for one in plain)
    assert [c for one in read(text) for c in one.words if c in "ab"] == [c for c in text if c in "ab"]
