"""Stored traces of Pinboard builds, on which probes run with no browser.

After a change to what a trace holds, record them again: python -m tests.support.traces
"""

import shutil
import tempfile
from pathlib import Path

from pytest_pxbench.exploration.host_map import HostMap
from pytest_pxbench.flows.table import feature_in
from pytest_pxbench.probes.context import Feature, ProbeContext
from pytest_pxbench.records.run_folder import BuildFolder, RunFolder
from pytest_pxbench.records.runs import Coverage
from pytest_pxbench.records.trace import Observations, Trace
from tests.support.project import CHECKOUT, TAGS, Project

TRACES = CHECKOUT / "tests" / "probes" / "traces"
FLOWS = ("create", "rename", "delete")
KEEP_THE_MAP = '''
@item(Category.RESILIENCE)
def test_keeps_the_map(feature, case):
    """It does."""
    feature._context.host_map.save(feature._context.run_folder.path / "host-map.json")
    case.file(score=1, found="Kept.")
'''


def stored_trace(name):
    return Trace.read(TRACES / name / "trace.json")


def stored_experiment(name, experiment):
    return Observations.read(BuildFolder(TRACES / name).experiment_file(experiment))


def stored_feature(name, trace=None, **experiments):
    """`trace`, and experiments by their names with underscores, stand in for the stored ones."""
    trace, host_map = trace or stored_trace(name), HostMap.read(TRACES / "host-map.json")

    def observe(experiment):
        return experiments.get(experiment.name.replace("-", "_")) or stored_experiment(name, experiment.name)

    found = feature_in(trace, host_map, FLOWS)
    return Feature(ProbeContext(trace, found, host_map, Coverage(), None, RunFolder(TRACES), observe), None)


def record(builds):
    with tempfile.TemporaryDirectory() as folder:
        project = Project(Path(folder)).with_scenario(KEEP_THE_MAP)
        settings = project.scenario / "scenario.toml"
        settings.write_text(settings.read_text().replace("['test_own.py']", "['common', 'test_own.py']"))
        outcome = project.run(*(project.build(name, source) for name, source in builds.items()))
        assert outcome.status == 0, outcome.output
        shutil.rmtree(TRACES, ignore_errors=True)
        for name in builds:
            shutil.copytree(outcome.build_file("experiments", f"dir-{name}"), TRACES / name / "experiments")
            shutil.copy(outcome.build_file("trace.json", f"dir-{name}"), TRACES / name)
        shutil.copy(outcome.folder / "host-map.json", TRACES)


if __name__ == "__main__":
    from tests.probes.test_common_pack import SHODDY_EDITOR

    record({"good": TAGS, "shoddy": SHODDY_EDITOR})
