"""A change to what a judge is told needs a new scorer version. Scores are pinned by the tests that make them."""

import json
import re
from pathlib import Path

import pytest

from pytest_pxbench.browser.axe import axe_source
from pytest_pxbench.builds.build import Build
from pytest_pxbench.judging import prompts, tool_schemas
from pytest_pxbench.judging.user_tools import USERS_TOOLS
from pytest_pxbench.records.feature import Surface
from pytest_pxbench.records.runs import Fingerprint
from pytest_pxbench.records.steps import goto
from pytest_pxbench.scenario.loader import ScenarioFinder
from pytest_pxbench.text import digest
from tests.support.pins import assert_pinned
from tests.support.project import CHECKOUT, FROM_FILES

DIFF = "diff --git a/a.js b/a.js\n@@ -1,2 +1,2 @@\n same\n-old\n+new\n"


@pytest.mark.pinned
def test_the_prompts_are_those_of_this_scorer_version():
    build = Build(Path("build"), Path("host"), ("a.js",), DIFF)
    scenarios = ScenarioFinder().load_all(["scenarios", "test-pack"], CHECKOUT)
    items = sorted({item for scenario in scenarios for item in scenario.items if item.judged}, key=lambda item: item.id)
    texts = {
        "fixed texts": [
            text for name, text in sorted(vars(prompts).items()) if name.isupper() and isinstance(text, str)
        ],
        "tools": [json.dumps([tool_schemas.schemas(), tool_schemas.schemas(USERS_TOOLS)], sort_keys=True)],
        "the brief and the diff": [
            *prompts.shared("A brief.", ("/",), {"create": Surface(steps=(goto("/"),))}, build),
            *prompts.shared_without_an_app("A brief.", build),
            prompts.goal("A goal.", ["a.csv"], "A screen."),
        ],
        "items": [prompts.task(item, vision=vision) for item in items for vision in (True, False)],
    }
    assert_pinned("prompts", {name: digest(*parts) for name, parts in texts.items()})


@pytest.mark.slow
def test_the_fingerprint_holds_the_version_of_axe(project):
    outcome = project.with_scenario(FROM_FILES).run("--pxbench-agent=nop")
    plan = json.loads((outcome.folder / "run.json").read_text())
    assert plan["scenarios"][0]["fingerprint"]["axe"] == re.search(r'\.version="([\d.]+)"', axe_source())[1]
    plan["scenarios"][0]["fingerprint"]["axe"] = "4.0.0"
    (outcome.folder / "run.json").write_text(json.dumps(plan))
    assert "its axe changed" in project.run(f"--pxbench-resume={outcome.folder}").output


def test_a_stored_fingerprint_keeps_the_digest_that_names_its_audits_and_studies():
    stored = '{"host":"h","brief":"b","rubric":"r","judges":[],"scorer_version":2}'
    assert Fingerprint.model_validate_json(stored).digest == digest(stored)
