import csv
import io
from html.parser import HTMLParser

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from workbench.files.number_tables import NumberTable, html_text, tabbed_text


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.cells, self.in_cell = set(), [], False
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.in_cell = tag in ("td", "th")
        self.cells += [""] * self.in_cell

    def handle_endtag(self, tag):
        self.in_cell = False

    def handle_data(self, data):
        if self.in_cell:
            self.cells[-1] += data


def pasted(table):
    return list(csv.reader(io.StringIO(tabbed_text([table])), delimiter="\t"))


@settings(derandomize=True, max_examples=50)
@given(st.floats(allow_nan=False, allow_infinity=False))
def test_a_number_reads_back_exactly(value):
    table = NumberTable(["x"], [[np.float64(value)]])
    assert float(pasted(table)[1][0]) == float(Page(html_text([table])).cells[1]) == value


def test_what_is_not_a_finite_number():
    table = NumberTable(list("abcdef"), [[None, np.nan, -np.inf, np.int64(7), True, ["p", "q"]]])
    assert pasted(table)[1] == Page(html_text([table])).cells[6:] == ["", "", "−inf", "7", "1", "p, q"]


def test_text_becomes_neither_formula_nor_markup_nor_further_cells():
    texts = ["=1+1", " @x", '"=1"', "a\t=b\n=c", "<img src=x>", "</table>&amp;", "-x"]
    kept = ["'=1+1", "'@x", '"=1"', "a =b =c", "<img src=x>", "</table>&amp;", "'-x"]
    table = NumberTable(texts, [texts], "=<i>title", "+<b>note")
    assert pasted(table) == [["'=<i>title"], kept, kept, ["'+<b>note"]]
    page = Page(html_text([table]))
    assert page.cells == kept * 2 and not page.tags & {"img", "i", "b"}
