"""How well findings lead to their fix: `python -m benchmarks.fix_loop RUN...`, on the runs of `pxbench calibrate`.

For each finding of each script flaw it prints whether the named line is one that the flaw wrote, and what the replay
and the written test say on the flaw and on the reference.
"""

import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from playwright.sync_api import Browser, Error

from pytest_pxbench.agents.registry import make_agent
from pytest_pxbench.browser.launch import own_browser
from pytest_pxbench.browser.tab import context_options
from pytest_pxbench.browser.tab_factory import TabFactory
from pytest_pxbench.builds.build import Build
from pytest_pxbench.builds.source_reader import SourceReader
from pytest_pxbench.errors import Refusal
from pytest_pxbench.locating.change import Change
from pytest_pxbench.records.cases import Finding
from pytest_pxbench.records.fixes import Fix
from pytest_pxbench.records.run_folder import RunFolder
from pytest_pxbench.records.runs import BuildId
from pytest_pxbench.records.summary import Cell
from pytest_pxbench.replay import runner
from pytest_pxbench.replay.plain_test import plain_test, signing_in
from pytest_pxbench.runs.stored_build import StoredBuild, scenario_of
from pytest_pxbench.runs.summary import read_summary
from pytest_pxbench.sandbox.registry import built_in, choose
from pytest_pxbench.scenario.known_answers import read_labels


def run_written_test(finding: Finding, tabs: TabFactory) -> str:
    assert finding.replay
    fix = Fix(
        id="it", build="", severity="major", category="resilience", items=("a/b",), problem=str(finding), expected=""
    )
    try:
        exec(plain_test(fix, finding.replay, signing_in(tabs.scenario)), module := {})
    except Refusal:
        return "not written"
    with tabs.launcher.boot() as app, closing(tabs.browser.new_context(**context_options(app))) as context:
        context.set_default_timeout(8000)
        try:
            module["test_b_it"](context.new_page())
        except AssertionError:
            return "fails"
        except (Error, LookupError) as error:
            return f"stops ({str(error).splitlines()[0]})"
    return "passes"


def measure(folder: RunFolder, cell: Cell, base: str, chromium: Browser, scratch: Path) -> Iterator[str]:
    """`base` is the spec of the build without the flaw."""
    plan = folder.run().scenario(cell.scenario)
    scenario, sandbox = scenario_of(plan, Path.cwd()), choose("auto", built_in())
    stored = StoredBuild(folder, BuildId(scenario=cell.scenario, agent=cell.label, epoch=1), plan, scratch)
    sources = SourceReader(scenario, stored.tree_store, folder.path)
    clean = make_agent(base, {}, Path.cwd()).tree(sources, stored.host)
    flawed = TabFactory(chromium, stored.compile(scenario, sandbox), scenario)
    sides = flawed, replace(flawed, launcher=stored.compile(scenario, sandbox, clean))
    files, diff = flawed.launcher.compiled.source, stored.tree_store.diff(clean, stored.tree).decode()
    own = {(line.file, line.number) for line in Change(Build(files, files, (), diff)).lines}
    findings = {f.id: f for item in cell.builds[0].items for case in item.cases for f in case.findings}
    for finding in findings.values():
        at = finding.location
        line = "no line" if at is None else "right line" if (at.file, at.line) in own else "wrong line"
        replayed = tested = "nothing"
        if replay := finding.replay:
            outcomes = [runner.run(replay, tabs, lambda line: None, lambda: None) for tabs in sides]
            replayed = ", then ".join(f"{each.result}" for each in outcomes)
            replayed += f" ({outcomes[1].detail})" if outcomes[1].detail else ""
            tested = ", then ".join(run_written_test(finding, tabs) for tabs in sides)
        yield from (said := (line, f"replay: {replayed}", f"test: {tested}"))
        print(cell.scenario, cell.label, finding.id, *said, sep=" | ", flush=True)


def main(runs: list[str]) -> None:
    counts, began = Counter[str](), time.monotonic()
    with own_browser() as chromium:
        for folder in (RunFolder(Path(run)) for run in runs):
            for cell in read_summary(folder).cells:
                flaws = read_labels(scenario_of(folder.run().scenario(cell.scenario), Path.cwd()).folder).flaws
                if cell.agent.removeprefix("reference:") in flaws:
                    with tempfile.TemporaryDirectory() as scratch:
                        counts.update(measure(folder, cell, "reference", chromium, Path(scratch)))
    for what, count in sorted(counts.items()):
        print(f"{count:4} {what}")
    print(f"In {time.monotonic() - began:.0f} s")


if __name__ == "__main__":
    main(sys.argv[1:])
