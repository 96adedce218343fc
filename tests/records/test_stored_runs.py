"""A run folder that a release stored opens, whole, in every later one. Its judges' votes are scripted."""

import json
import shutil
from pathlib import Path

import pytest

from pytest_pxbench.errors import Refusal
from pytest_pxbench.records.feature import FeatureMap
from pytest_pxbench.records.run_folder import RunFolder, load
from pytest_pxbench.runs.summary import publish


@pytest.fixture
def folder(tmp_path):
    return RunFolder(shutil.copytree(Path(__file__).with_name("format-1"), tmp_path / "run"))


def holds_all_of(stored, rebuilt):
    if isinstance(stored, dict):
        return all(name in rebuilt and holds_all_of(value, rebuilt[name]) for name, value in stored.items())
    if isinstance(stored, list):
        return len(stored) == len(rebuilt) and all(map(holds_all_of, stored, rebuilt))
    return stored == rebuilt


def test_format_1_gives_the_summary_that_it_was_stored_with(folder):
    stored = json.loads(folder.summary_file.read_bytes())
    publish(folder)
    assert holds_all_of(stored, json.loads(folder.summary_file.read_bytes()))
    build = folder.build(next(folder.run().case_ids()).build)
    assert build.frozen().changed == ("feature.js",)
    assert load(FeatureMap, build.feature_file).flows["create"].status == "works"


def test_a_torn_case_is_an_error_and_no_score(folder):
    folder.case_file(next(folder.run().case_ids())).write_text('{"state": "sco')
    assert publish(folder).cells[0].mean is None


def test_a_later_format_is_refused(folder):
    folder.run_file.write_text('{"format": 99}')
    with pytest.raises(Refusal, match="Upgrade"):
        folder.run()
