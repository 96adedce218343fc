import csv
import io
from xml.etree import ElementTree

from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from pytest_pxbench.reports import markdown
from pytest_pxbench.reports.chart import chart
from pytest_pxbench.reports.spreadsheet import as_csv
from tests.support.records import concluded

awkward = st.lists(st.sampled_from([*"=+-@;,\"'\t\r\n <>*_`[]()|#!&~a\\", "<img src=x>", "http://a.b"])).map("".join)


@given(st.lists(awkward, min_size=1, max_size=4))
def test_no_cell_can_become_a_formula(cells):
    (row,) = csv.reader(io.StringIO(as_csv([cells]).decode("utf-8-sig"), newline=""))
    assert len(row) == len(cells)
    assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in row)


@given(awkward)
def test_markdown_keeps_text_as_text(raw):
    _, inline, _ = MarkdownIt("js-default", {"html": True}).parse(markdown.text(f"{raw}."))
    assert {token.type for token in inline.children} == {"text"}
    assert "".join(token.content for token in inline.children).replace("\u200b", "") == " ".join(
        f"{raw}.".replace("\r", "").split()
    )


def test_the_chart_has_each_epoch_the_mean_and_the_floor():
    picture = ElementTree.fromstring(chart(concluded({"<b>": [0.4, 0.5, 0.6]}).cells))
    assert len(picture.findall("{*}circle")) == 3
    assert {"<b>", "0.50", "floor 0.115 (provisional)"} <= {text.text for text in picture.findall("{*}text")}
