"""Collecting scenarios as tests whose ids hold no path."""

from collections.abc import Generator, Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

import pytest

from pytest_pxbench.plugin import fixtures, neighbours
from pytest_pxbench.plugin.scorer_test import SHOWN, ScorerTest
from pytest_pxbench.records.runs import Slot
from pytest_pxbench.running.desk import Desk
from pytest_pxbench.scenario.items import RubricFile


class ScenarioNode(pytest.Collector):
    def __init__(self, *, desk: Desk, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._desk = desk

    def collect(self) -> Iterator[pytest.Collector]:
        fixtures.register(self)
        for file in self._desk.scenarios[self.name].rubric:
            nodeid = f"{self.name}::{file.pack}"
            yield RubricModule.from_parent(self, path=file.path, nodeid=nodeid, file=file, scenario=self.name)


class RubricModule(pytest.Module):
    def __init__(self, *, file: RubricFile, scenario: str, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.file, self.scenario = file, scenario
        self.extra_keyword_matches.add(file.pack)

    def _getobj(self) -> ModuleType:
        return self.file.module

    def istestfunction(self, obj: object, name: str) -> bool:
        return name in self.file.items  # Whatever the project's own `python_functions` says.


class Collection:
    def __init__(self, config: pytest.Config, desk: Desk) -> None:
        self._desk = desk
        given = config.args if config.args_source is pytest.Config.ArgsSource.ARGS else []
        # An argument picks items if it is one of our ids or a rubric file or its folder; any other is the project's.
        self._ids = [arg for arg in given if "::" in arg and arg.partition("::")[0] in desk.scenarios]
        rubric = [file.path for scenario in desk.scenarios.values() for file in scenario.rubric]
        places = {arg: (config.invocation_params.dir / arg.partition("::")[0]).resolve() for arg in given}
        self._files = {
            arg: place
            for arg, place in places.items()
            if arg not in self._ids and any(place in (path, path.parent) for path in rubric)
        }
        self._others = [arg for arg in given if arg not in self._ids and arg not in self._files]
        beside = neighbours.Neighbours(config, desk.scenarios, with_their_tests=bool(self._others))
        config.pluginmanager.register(beside, "pxbench-neighbours")

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self, session: pytest.Session) -> None:
        session.config.args = self._others

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(
        self, collector: pytest.Collector
    ) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
        report = yield
        if isinstance(collector, pytest.Session):
            report.result += [
                ScenarioNode.from_parent(collector, name=name, nodeid=name, desk=self._desk)
                for name in self._desk.scenarios
            ]
        return report

    @pytest.hookimpl(tryfirst=True)
    def pytest_pycollect_makeitem(self, collector: pytest.Collector, name: str, obj: object) -> list[ScorerTest] | None:
        if not isinstance(collector, RubricModule):
            return None
        if (item := collector.file.items.get(name)) is None:
            return []
        run = self._desk.run
        slots = [
            slot
            for build in run.builds(run.scenario(collector.scenario))
            for slot in run.slots_of(build, item) or [Slot(build=build, item=item.id, scorer="no-judge")]
        ]
        return [
            ScorerTest.from_parent(
                collector,
                name=slot.test_id().rpartition("::")[2],
                callobj=obj,
                fixtureinfo=neighbours.own_fixtures(collector, obj),
                desk=self._desk,
                slot=slot,
                item=item,
            )
            for slot in slots
        ]

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(self, config: pytest.Config, items: list[pytest.Item]) -> None:
        run = self._desk.run
        order = {build: n for n, build in enumerate(b for plan in run.scenarios for b in run.builds(plan))}
        unpicked = {item for item in items if isinstance(item, ScorerTest) and not self._is_picked(item)}
        if unpicked:
            config.hook.pytest_deselected(items=list(unpicked))
        # Build by build, in the order that they are made.
        items[:] = sorted(
            (item for item in items if item not in unpicked),
            key=lambda item: order[item.slot.build] if isinstance(item, ScorerTest) else -1,
        )

    def _is_picked(self, test: ScorerTest) -> bool:
        def in_file(arg: str, place: Path) -> bool:
            return test.path.is_relative_to(place) and arg.partition("::")[2] in ("", test.name, test.originalname)

        by_id = any(test.nodeid == arg or test.nodeid.startswith((f"{arg}::", f"{arg}[")) for arg in self._ids)
        by_file = any(in_file(arg, place) for arg, place in self._files.items())
        if self._ids or self._files:
            return by_id or by_file
        # A resumed run keeps the selection that it began with, unless it is given another.
        return bool(test.config.option.keyword or test.config.option.markexpr) or self._desk.run.selects(test.slot)

    @pytest.hookimpl(wrapper=True)
    def pytest_report_teststatus(
        self, report: pytest.CollectReport | pytest.TestReport
    ) -> Generator[None, tuple[str, str, Any], tuple[str, str, Any]]:
        category, letter, word = yield
        shown = dict(getattr(report, "user_properties", ())).get(SHOWN)
        if shown and report.when == "call" and isinstance(word, str):
            word = f"{word} {shown}"
        return category, letter, word
