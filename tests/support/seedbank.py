"""Builds of the seed bank, an app with every kind of flow, and faults that can be switched on."""

import json
import shutil

from tests.support.project import APPS, SCENARIO, Project

ITEMS_OF_LAWS = "_works or changes_are or flows_ or menus_ or rows_move"


def seedbank(path, flows=(), rubric=("common",)):
    project = Project(path)
    shutil.copytree(APPS / "seedbank", project.scenario / "host")
    project.write("scenarios/tags/brief.md", "Make the packets easier to keep.")
    project.write("scenarios/tags/scenario.toml", SCENARIO.format(rubric=list(rubric), flows=list(flows)))
    return project


def feature(name, *faults):
    return f"const FEATURES = ['{name}'], FAULTS = {json.dumps(faults)};\n{(APPS / 'seed_features.js').read_text()}"


def broken_laws(outcome, label=None):
    """The item that reports each broken law."""
    findings = ((name, f) for name, item in outcome.items(label).items() for c in item["cases"] for f in c["findings"])
    return {finding["id"]: name for name, finding in findings}
