"""Allure results, written from the records: one for each published item, and one for each build."""

import json
import shutil
from math import ceil
from pathlib import Path

from allure_commons import model2 as model
from allure_commons.logger import AllureFileLogger

from pytest_pxbench.records.cases import Case, Category, ItemStep, State, Timing
from pytest_pxbench.records.run_folder import RunFolder
from pytest_pxbench.records.runs import BuildId, CaseId, Item, Run
from pytest_pxbench.records.summary import BuildResult, Cell, ItemResult, Summary
from pytest_pxbench.reports import wording
from pytest_pxbench.reports.allure.attachments import Attacher
from pytest_pxbench.reports.allure.common import CATEGORIES, descriptions, new_result
from pytest_pxbench.reports.allure.front_page import environment, verdicts
from pytest_pxbench.reports.allure.survey import finding_results
from pytest_pxbench.runs.gates.score_gates import under_pass_mark
from pytest_pxbench.text import clip

RAW_TAG = "pxbench_scorer"
"""Marks what allure-pytest writes for our tests, which the published results replace."""
_INCOMPLETE = "Some items were not measured."
_SHARED_FILES = ("categories.json", "environment.properties")


def write_results(folder: RunFolder, summary: Summary) -> None:
    shutil.rmtree(folder.allure_results, ignore_errors=True)
    logger, run = AllureFileLogger(folder.allure_results), folder.run()
    attach, ends = Attacher(folder, logger), [0.0]
    for finding in finding_results(run, summary.survey, attach) if summary.survey else ():
        logger.report_result(finding)
    for cell in () if summary.survey else summary.cells:
        for build in cell.builds:
            writer = _BuildWriter(folder, attach, run, cell, build)
            for item, result in zip(run.scenario(cell.scenario).items, build.items, strict=True):
                logger.report_result(writer.item(item, result))
            logger.report_result(writer.overview())
            ends += [(timing.started - run.started).total_seconds() + timing.seconds for timing in writer.timings]
    for verdict in verdicts(run, summary, max(ends)):
        logger.report_result(verdict)
    (folder.allure_results / "categories.json").write_text(json.dumps(CATEGORIES))
    (folder.allure_results / "environment.properties").write_text(environment(summary))


def merge_into(theirs: Path, folder: RunFolder) -> None:
    """Put our results into the user's own --alluredir, beside those of their other tests."""
    if theirs.resolve() == folder.allure_results.resolve():
        return
    raw = set()
    for path in theirs.glob("*-result.json"):
        result = json.loads(path.read_bytes())
        if {"name": "tag", "value": RAW_TAG} in result.get("labels", ()):
            raw.add(result["uuid"])
            path.unlink()
    for path in theirs.glob("*-container.json"):
        if set(json.loads(path.read_bytes()).get("children", ())) <= raw:
            path.unlink()
    keep_theirs = shutil.ignore_patterns(*(name for name in _SHARED_FILES if (theirs / name).exists()))
    shutil.copytree(folder.allure_results, theirs, dirs_exist_ok=True, ignore=keep_theirs)


def _status(item: Item, state: State, points: float | None) -> str:
    if state is State.ERROR:
        return "broken"
    return "skipped" if points is None else "failed" if under_pass_mark(item, points) else "passed"


class _BuildWriter:
    def __init__(self, folder: RunFolder, attach: Attacher, run: Run, cell: Cell, build: BuildResult) -> None:
        self._folder, self._attach, self._run, self._cell, self._build = folder, attach, run, cell, build
        self._scope = wording.scope(cell.scope, build.intent_checked)
        items = sorted(build.items, key=lambda item: list(Category).index(item.category))
        self._order = {item.id: place for place, item in enumerate(items, 1)}
        self.timings: list[Timing] = []
        """The timings of the items written so far."""
        self._id = BuildId(scenario=cell.scenario, agent=cell.label, epoch=build.epoch)
        self._files = folder.build(self._id)

    def overview(self) -> model.TestResult:
        """The build's own result. Call it after the items, since its duration includes theirs."""
        build, cell = self._build, self._cell
        shown = wording.composite(build.composite, build.bounds)
        rows = {category.label: wording.category((build,), category) for category in Category} | wording.factors(build)
        rows |= {"Composite": shown, "Of what was attempted": wording.figure(build.attempted_mean)}
        if build.reviewed_composite is not None:
            rows["After review"] = wording.figure(build.reviewed_composite)
        rows |= {"Scope": self._scope, "Noise floor": wording.floor(cell.floor), "Agent": cell.agent}
        rows["Sandbox"] = ", then ".join(self._run.sandboxes)
        rows |= wording.attempt_rows((build,), public_host=cell.public_host)
        seconds = sum(timing.seconds for timing in self.timings) + (build.attempt.seconds if build.attempt else 0)
        result = self._result("composite", f"Composite {shown}, scope {self._scope}", None, seconds)
        result.descriptionHtml = str(descriptions().build(rows, cell))
        items = zip(self._run.scenario(cell.scenario).items, build.items, strict=True)
        low = sum(under_pass_mark(item, published.points) for item, published in items)
        result.status = "broken" if not build.complete else "failed" if low else "passed"
        messages = [f"⚑ {flag.message}" for flag in build.flags]
        if result.status != "passed":
            messages.append(f"Items under their pass mark: {low}." if build.complete else _INCOMPLETE)
        result.statusDetails = model.StatusDetails(message="\n".join(messages)) if messages else None
        logs = {"Diff": self._files.patch, "Agent's output": self._files.agent_log, "Boot log": self._files.boot_log}
        logs |= {"Transcript": self._files.transcript_file, "Leak check": self._files.leaks_file}
        logs |= {f"Diff of {kept.path.name}": kept.patch for kept in self._files.cut_short()}
        result.attachments = [found for name, path in logs.items() for found in self._attach.file(name, path)]
        return result

    def item(self, item: Item, published: ItemResult) -> model.TestResult:
        flagged = f" ⚑ {published.flags[0].kind}" if published.flags else ""
        case_ids = [CaseId(build=self._id, item=item.id, scorer=case.scorer) for case in published.cases]
        cases = [self._folder.case(case_id) or case for case_id, case in zip(case_ids, published.cases, strict=True)]
        self.timings += (timings := [case.timing for case in cases if case.timing])
        title = f"{wording.published(published)} · {item.title}{flagged}"
        result = self._result(item.id, title, item.category, sum(timing.seconds for timing in timings))
        result.status = _status(item, published.state, published.points)
        messages = [f"⚑ {flag.kind}: {flag.message}" for flag in published.flags]
        if result.status != "passed":
            messages.append(wording.reason(published))
        result.statusDetails = model.StatusDetails(message="\n".join(messages)) if messages else None
        result.labels += [model.Label("tag", flag.kind) for flag in published.flags]
        result.descriptionHtml = str(descriptions().item(item, published))
        result.steps = [self._step(item, case) for case in cases]
        # Each attachment is a copy, so other items leave the diff to the build's result.
        if item.judged and any(case.citations for case in cases):
            result.attachments = self._attach.file("Diff", self._files.patch)
        return result

    def _step(self, item: Item, case: Case) -> model.TestStepResult:
        status = _status(item, case.state, 0 if case.state is State.NOT_ATTEMPTED else case.score)
        step = model.TestStepResult(name=f"{case.scorer}: {wording.vote(case)}", status=status)
        if case.timing:
            step.start = round(case.timing.started.timestamp() * 1000)
            step.stop = step.start + ceil(case.timing.seconds * 1000)
        if case.allure:
            own = self._own_step(case.allure)
            step.steps, step.attachments = own.steps, own.attachments
        for finding in case.findings:
            steps = [model.TestStepResult(name=name, status="passed") for name in finding.steps]
            way = [model.TestStepResult(name="Steps to reproduce", status="passed", steps=steps)] if steps else []
            picture = self._attach.file("Where it shows", finding.screenshot)
            step.steps.append(model.TestStepResult(name=str(finding), status="failed", steps=way, attachments=picture))
        for call in case.log:
            arguments = ", ".join(str(value) for value in call.arguments.values())
            action = model.TestStepResult(name=clip(f"{call.step}. {call.tool} {arguments}", 120), status="passed")
            action.attachments = self._attach.content("Result", call.result.encode(errors="replace"), ".txt")
            action.attachments += self._attach.file("Screen", call.screenshot or call.screen)
            step.steps.append(action)
        outlined = {finding.screenshot for finding in case.findings}
        for name in case.evidence:
            if name not in outlined:
                step.attachments += self._attach.file("Evidence", name)
        return step

    def _own_step(self, step: ItemStep) -> model.TestStepResult:
        files = [found for each in step.attachments for found in self._attach.file(each.name, each.file, each.type)]
        status, inner = "failed" if step.failed else "passed", [*map(self._own_step, step.steps)]
        return model.TestStepResult(name=step.name, status=status, steps=inner, attachments=files)

    def _result(self, key: str, title: str, category: Category | None, seconds: float) -> model.TestResult:
        build, cell = self._build, self._cell
        epoch = f", epoch {build.epoch}" if len(cell.builds) > 1 else ""
        composite = wording.composite(build.composite, build.bounds)
        labels = [model.Label("parentSuite", f"{cell.scenario} · {cell.label}{epoch}: {composite} ({self._scope})")]
        if category:
            labels.append(model.Label("suite", f"{category.label} {wording.category((build,), category)}".strip()))
        return new_result(self._run, f"{self._id}/{key}", title, labels, self._order.get(key, 0), seconds)
