"""Which line is named for a finding, on changes that hold tempting wrong ones too."""

import base64
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pytest_pxbench.builds.build import Build
from pytest_pxbench.locating.change import Change, WholeApp
from pytest_pxbench.locating.guess import located
from pytest_pxbench.locating.source_maps import numbers_in, original
from pytest_pxbench.records.cases import Finding
from pytest_pxbench.records.findings import Clues, Markup
from tests.support.repository import git

FILES = {
    "src/panel.css": """\
.banner {
  min-width: 900px;
}
.panel {
  /* Was #C0FFEE. */
  color: #C0FFEE;
  max-width: 640px;
  width: 520px;
  font-size: 0.9375rem;
}
""",
    "src/Panel.jsx": """\
export const Panel = ({ rows }) => (
  <section className="panel">
    <h2>Late Returns</h2>
    <p>See all Late Returns of the week</p>
    <button
      className="icon-only text-rose-700"
      onClick={close}
    />
  </section>
);
""",
    "src/Sheet.vue": """\
<template><dialog><p class="note">{{ note }}</p></dialog></template>
<style scoped>
dialog { width: 700px; }
.note { white-space: nowrap; }
.page {
  width: 960px;
  max-width: 100%;
}
</style>
""",
    "seed.js": "export const notes = ['Needs a week'];\n",
    "api.py": "if not job:\n    abort(404)\nif taken:\n    abort(409)\n",
    "src/a.js": "node.innerHTML = one;\n",
    "src/b.js": "node.innerHTML = other;\nrows[0].focus();\n",
    "src/bar.jsx": """\
<img src={logo} alt="" />
<img src={photo} />
<Field label="" />
fetch(`/rows?${pairs.map((pair) => pair.map(encodeURIComponent).join('=')).join('&')}`);
fetch(`/rows?${pairs.map((pair) => pair.join('=')).join('&')}`);
""",
    "src/c.js": "app.get('/api/export', send);\n\n\n\nfetch('/api/export');\n",
    "tests/panel.test.js": "expect('Late Returns');\n",
}


def lay_out(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)


@pytest.fixture
def place(tmp_path):
    git(tmp_path, "init -q", "commit -q --allow-empty -m Start")
    lay_out(tmp_path, FILES)
    change = Change(Build(tmp_path, tmp_path, tuple(FILES), git(tmp_path, "add .", "diff --cached")))

    def find(**clues):
        at = located(Finding(problem="…", clues=Clues(**clues)), change, tmp_path).location
        return at and f"{at.file}:{at.line}"

    return find


IN_THE_PANEL = Markup(tag="h2", around=["panel"], tags=["h2", "section"])
THE_BUTTON = Markup(tag="button", classes=["icon-only", "text-rose-700"])


@pytest.mark.parametrize(
    ("clues", "line"),
    [
        ({"topic": "palette:colour", "values": ["#c0ffee"]}, "src/panel.css:6"),
        ({"topic": "scale:font-size", "values": ["15px"]}, "src/panel.css:9"),
        (
            {"topic": "palette", "values": ["#be123c"], "selector": ".text-rose-700", "markup": THE_BUTTON},
            "src/Panel.jsx:6",
        ),
        ({"topic": "case", "texts": ["Late Returns"]}, "src/Panel.jsx:3"),
        ({"topic": "overflow", "markup": IN_THE_PANEL}, "src/panel.css:8"),
        ({"topic": "overflow", "markup": Markup(tag="p", around=["box"], tags=["p", "dialog"])}, "src/Sheet.vue:3"),
        ({"topic": "overflow", "markup": Markup(classes=["note"], around=["page"], tags=["p"])}, "src/Sheet.vue:4"),
        ({"topic": "requests", "request": "PUT /jobs/:id answered 409"}, "api.py:4"),
        ({"topic": "axe:button-name", "markup": THE_BUTTON}, "src/Panel.jsx:6"),
        ({"topic": "axe:color-contrast", "texts": ["Needs a week"], "markup": THE_BUTTON}, "src/Panel.jsx:6"),
        ({"topic": "axe:label"}, "src/bar.jsx:3"),
        ({"topic": "axe:image-alt"}, "src/bar.jsx:2"),
        ({"topic": "search.text_after_a_symbol_counts"}, "src/bar.jsx:5"),
        ({"topic": "export.it_follows_the_filter"}, "src/c.js:5"),
        ({"topic": "exceptions", "stack": "at f (http://h/lib.js:2:1)\nat g (http://h/src/b.js:2:9)"}, "src/b.js:2"),
        ({"topic": "host_checks", "stack": "src/Panel.jsx(7,16): error TS2304"}, "src/Panel.jsx:7"),
    ],
)
def test_the_line_is_named(place, clues, line):
    assert place(**clues) == line


@pytest.mark.parametrize(
    "clues",
    [
        {"topic": "markup"},
        {"topic": "overflow", "markup": Markup(tag="p", around=["elsewhere"], tags=["p"])},
        {"topic": "requests", "request": "PUT /jobs/:id answered 404"},
        {"topic": "case", "texts": ["Returns"]},
        {"topic": "exceptions", "stack": "at f (http://h/src/Panel.jsx:3:1)"},
        {"topic": "failed_save", "texts": ["Late Returns"]},
    ],
)
def test_with_a_tie_or_no_good_guess_none_is_named(place, clues):
    assert place(**clues) is None


@pytest.mark.parametrize("is_inline", [False, True])
def test_a_place_in_a_bundle_is_followed_to_its_source(place, tmp_path, is_inline):
    # Column 0 is a.js:1, column 20 is b.js:1 and column 40 is b.js:2.
    source_map = json.dumps({"sources": ["../../src/a.js", "../../src/b.js"], "mappings": "AAAA,oBCAA,oBACA"})
    (tmp_path / "dist").mkdir()
    inline = f"//# sourceMappingURL=data:application/json;base64,{base64.b64encode(source_map.encode()).decode()}"
    (tmp_path / "dist/index-4f.js").write_text(f"…\n{inline if is_inline else ''}")
    if not is_inline:
        (tmp_path / "dist/index-4f.js.map").write_text(source_map)
    found = [place(topic="exceptions", stack=f"at f (http://localhost:3000/index-4f.js:1:{n})") for n in (20, 21, 45)]
    assert found == ["src/a.js:1", "src/b.js:1", "src/b.js:2"]


def written(number):
    rest, digits = abs(number) << 1 | (number < 0), []
    while rest > 31:
        rest, digits = rest >> 5, [*digits, rest & 31 | 32]
    return "".join(base64.b64encode(bytes([0, 0, digit]))[3:].decode() for digit in (*digits, rest))


@given(st.lists(st.integers(-(2**31), 2**31)))
def test_numbers_of_a_source_map_read_back(numbers):
    assert list(numbers_in("".join(map(written, numbers)))) == numbers


@pytest.mark.parametrize(
    "text", ["", "[]", '{"mappings": 3}', '{"mappings": "AA!"}', '{"mappings": "ACAA", "sources": []}']
)
def test_a_damaged_source_map_names_nothing(text):
    assert original(text, 1, 5) is None


@pytest.mark.parametrize(("other", "line"), [("vendor/kit.css", 6), ("src/kit.min.css", 6), ("src/kit.css", None)])
def test_in_a_whole_app_only_the_one_place_of_its_own_code_is_named(tmp_path, other, line):
    lay_out(tmp_path, FILES | {other: "h2 { color: #c0ffee }"})
    finding = Finding(problem="…", clues=Clues(topic="palette:colour", values=["#c0ffee"]))
    at = located(finding, WholeApp(Build(tmp_path, tmp_path, (), "")), tmp_path).location
    assert (at and at.line) == line
