import json
import tomllib

import pytest
from jsonschema import Draft202012Validator

from pytest_pxbench.records.run_folder import RunFolder
from pytest_pxbench.replay.lookup import fixes_in
from pytest_pxbench.schemas import MODELS, schema_text
from tests.support.project import CHECKOUT

STORED = "tests/records/format-1"
SAMPLES = {
    "scenario": "scenarios/*/scenario.toml",
    "summary": f"{STORED}/summary.json",
    "run": f"{STORED}/run.json",
    "case": f"{STORED}/builds/**/cases/*/*/*.json",
}


def samples(name):
    if name == "findings":  # The stored run is older than that file, and its findings are listed all the same.
        fixes = fixes_in(RunFolder(CHECKOUT / STORED))
        assert fixes.findings
        return [fixes.model_dump(mode="json")]
    return [(tomllib.loads if name == "scenario" else json.loads)(p.read_text()) for p in CHECKOUT.glob(SAMPLES[name])]


@pytest.mark.parametrize("name", MODELS)
def test_a_schema_is_current_and_takes_real_files_but_not_broken_ones(name):
    text = (CHECKOUT / "docs" / "schemas" / f"{name}.json").read_text()
    assert text == schema_text(MODELS[name]), "Run `make schemas`."
    Draft202012Validator.check_schema(schema := json.loads(text))
    validator, real = Draft202012Validator(schema), samples(name)
    assert real
    for sample in real:
        validator.validate(sample)
        assert not validator.is_valid(sample | {schema["required"][0]: None})


def test_the_scenario_schema_takes_one_text_for_a_list_and_no_unknown_key():
    validator = Draft202012Validator(json.loads(schema_text(MODELS["scenario"])))
    scenario = {"format": 1, "title": "a", "brief": "b", "rubric": "common", "host": {"start": "c", "setup": "d"}}
    validator.validate(scenario)
    assert not validator.is_valid(scenario | {"flow": "create"})
