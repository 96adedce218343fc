import csv
import io
import json
from xml.etree import ElementTree

from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from pytest_pxbench.records.findings import Location
from pytest_pxbench.records.fixes import Fix, Fixes
from pytest_pxbench.reports import github, markdown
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
    assert {"<b>", "0.50", "noise 0.115 (provisional)"} <= {text.text for text in picture.findall("{*}text")}


def listing(*problems, file="a.js", severity="major"):
    same = {"build": "s/a/e1", "category": "resilience", "items": ["p/works"], "expected": "…"}
    location = Location(file=file, line=3, basis="text")
    fixes = [
        Fix(id=f"f{n}", problem=each, severity=severity, location=location, **same) for n, each in enumerate(problems)
    ]
    return Fixes(run="r", complete=True, findings=fixes)


@given(st.lists(st.sampled_from([*"%:,\r\n a", "::stop-commands::x", "##[error]", "%0A"])).map("".join))
def test_no_text_can_start_another_workflow_command(raw):
    (line,) = github.annotations(listing(raw, file=raw))
    properties, _, _ = line.removeprefix("::error ").partition("::")
    assert ([each.partition("=")[0] for each in properties.split(",")], line.splitlines()) == (
        ["file", "line", "title"],
        [line],
    )
    assert "##[" not in line


def test_sarif_keeps_a_path_and_a_message_as_text():
    (result,) = json.loads(github.sarif(listing("[a](b) {0}", file="my app/a#.js"), {}))["runs"][0]["results"]
    assert result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "my%20app/a%23.js"
    assert result["message"]["text"].startswith("\\[a\\](b) {{0}}")


def test_the_job_summary_leads_with_blockers():
    fixes = listing("Small", severity="minor").findings + listing("Data is lost", severity="blocker").findings
    blocks = markdown.markdown(concluded({"a": [0.5]}), Fixes(run="r", complete=True, findings=fixes)).split("\n\n")
    assert (blocks[1], blocks[2].startswith("- **Data is lost**")) == ("### Blocker (1)", True)
