"""One small app gives the same cases, however it is built, whatever it speaks and however lively it is."""

import json
import shutil

import pytest

from tests.support.project import APPS, SCENARIO, Project

pytestmark = pytest.mark.slow
LOSSES = {
    "keeps_to_the_hosts_scale": 0.5,
    "failed_load_is_told": 0,
    "double_click_creates_one": 0,
    "fits_a_phone": 0.5,
    "passes_axe": 0.5,
    "focus_is_visible": 0.5,
}
SINGLY = {
    "open roots": {"shadow": "open"},
    "closed roots": {"shadow": "closed"},
    "a frame": {"frame": True},
    "GraphQL": {"data": "graphql"},
    "RPC": {"data": "rpc"},
    "a WebSocket": {"data": "socket"},
    "Japanese": {"language": "ja"},
    "Arabic": {"language": "ar"},
    "a clock": {"clock": True},
    "an advert": {"advert": True},
    "polling": {"polling": True},
    "long polling": {"long_polling": True},
}
TOGETHER = {
    "closed roots and more": {"shadow": "closed", "data": "graphql", "language": "ja", "long_polling": True},
    "a frame and more": {"frame": True, "data": "socket", "language": "ar", "clock": True, "advert": True},
}
NEED_A_REQUEST = (
    "main_path_requests_succeed",
    "failed_save_is_told_and_keeps_input",
    "failed_load_is_told",
    "double_click_creates_one",
    "page_survives_network_faults",
)


def cases(path, design):
    """Each item's state, score and number of findings."""
    project = Project(path)
    shutil.copytree(APPS / "shelf", project.scenario / "host")
    project.write("scenarios/tags/host/design.js", f"export default {json.dumps(design)};")
    project.write("scenarios/tags/brief.md", "Let readers keep lists.")
    flows = ["create", "rename", "delete"]
    project.write("scenarios/tags/scenario.toml", SCENARIO.format(rubric=["common"], flows=flows))
    outcome = project.run(project.build("it", (APPS / "lists.js").read_text()))
    assert outcome.status == 0, outcome.output
    return {
        name: (item["state"], item["score"], sum(len(case["findings"]) for case in item["cases"]))
        for name, item in outcome.items().items()
    }


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    return cases(tmp_path_factory.mktemp("plain"), {})


def test_the_plain_app_loses_what_was_planted(plain):
    assert {name: score for name, (_, score, _) in plain.items() if score not in (None, 1)} == LOSSES
    assert sum(state == "scored" for state, _, _ in plain.values()) == 33


@pytest.mark.parametrize("design", [*TOGETHER, *(pytest.param(design, marks=pytest.mark.sweep) for design in SINGLY)])
def test_it_gives_the_same_cases_with(tmp_path, plain, design):
    assert cases(tmp_path, (SINGLY | TOGETHER)[design]) == plain


@pytest.mark.parametrize(
    "store", ["indexed", *(pytest.param(store, marks=pytest.mark.sweep) for store in ("local", "cookie"))]
)
def test_data_in_the_browser_lasts_but_has_no_request_to_fail_and_reaches_no_other(tmp_path, plain, store):
    differences = dict.fromkeys(NEED_A_REQUEST, ("not_applicable", None, 0))
    differences["follows_to_a_second_browser"] = ("scored", 0, 1)
    assert cases(tmp_path, {"data": store}) == plain | differences
