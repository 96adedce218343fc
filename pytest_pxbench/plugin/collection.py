"""Collecting scenarios as tests whose ids hold no path."""

from collections.abc import Generator, Iterator
from pathlib import Path
from typing import Any

import pytest

from pytest_pxbench.plugin import fixtures, other_plugins
from pytest_pxbench.plugin.pytest_internals import LoadedModule, own_fixtures
from pytest_pxbench.plugin.scorer_item import SHOWN, ScorerTest
from pytest_pxbench.records.runs import CaseId
from pytest_pxbench.runs.case_filer import CaseFiler
from pytest_pxbench.scenario.items import RubricFile


class ScenarioNode(pytest.Collector):
    def __init__(self, *, filer: CaseFiler, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._filer = filer

    def collect(self) -> Iterator[pytest.Collector]:
        fixtures.register(self)
        for file in self._filer.scenarios[self.name].rubric:
            nodeid = f"{self.name}::{file.pack}"
            yield RubricModule.from_parent(self, path=file.path, nodeid=nodeid, file=file, scenario=self.name)


class RubricModule(LoadedModule):
    def __init__(self, *, file: RubricFile, scenario: str, **kwargs: Any) -> None:
        super().__init__(module=file.module, **kwargs)
        self.file, self.scenario = file, scenario
        self.extra_keyword_matches.add(file.pack)

    def istestfunction(self, obj: object, name: str) -> bool:
        return name in self.file.items  # The project's own `python_functions` setting does not apply to items.


class Collection:
    def __init__(self, config: pytest.Config, filer: CaseFiler) -> None:
        self._filer = filer
        given = config.args if config.args_source is pytest.Config.ArgsSource.ARGS else []
        # An argument picks items if it is one of our ids or a rubric file or its folder; any other is the project's.
        self._ids = [arg for arg in given if "::" in arg and arg.partition("::")[0] in filer.scenarios]
        rubric = [file.path for scenario in filer.scenarios.values() for file in scenario.rubric]
        places = {arg: (config.invocation_params.dir / arg.partition("::")[0]).resolve() for arg in given}
        self._files = {
            arg: place
            for arg, place in places.items()
            if arg not in self._ids and any(place in (path, path.parent) for path in rubric)
        }
        self._others = [arg for arg in given if arg not in self._ids and arg not in self._files]
        beside = other_plugins.OtherPlugins(config, filer.scenarios, with_their_tests=bool(self._others))
        config.pluginmanager.register(beside, "pxbench-other-plugins")

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self, session: pytest.Session) -> None:
        session.config.args = self._others

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(
        self, collector: pytest.Collector
    ) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
        report = yield
        if isinstance(collector, pytest.Session):
            for name in self._filer.scenarios:
                report.result.append(ScenarioNode.from_parent(collector, name=name, nodeid=name, filer=self._filer))
        return report

    @pytest.hookimpl(tryfirst=True)
    def pytest_pycollect_makeitem(self, collector: pytest.Collector, name: str, obj: object) -> list[ScorerTest] | None:
        if not isinstance(collector, RubricModule):
            return None
        if (item := collector.file.items.get(name)) is None:
            return []
        if name == next(iter(collector.file.items)):
            fixtures.register_context_args(collector)
        run = self._filer.run
        case_ids = [
            case_id
            for build in run.builds(run.scenario(collector.scenario))
            for case_id in run.case_ids_of(build, item) or [CaseId(build=build, item=item.id, scorer="no-judge")]
        ]
        return [
            ScorerTest.from_parent(
                collector,
                name=case_id.test_id().rpartition("::")[2],
                callobj=obj,
                fixtureinfo=own_fixtures(collector, obj),
                filer=self._filer,
                case_id=case_id,
                item=item,
            )
            for case_id in case_ids
        ]

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(self, config: pytest.Config, items: list[pytest.Item]) -> None:
        run = self._filer.run
        order = {build: n for n, build in enumerate(b for plan in run.scenarios for b in run.builds(plan))}
        unpicked = {item for item in items if isinstance(item, ScorerTest) and not self._is_picked(item)}
        if unpicked:
            config.hook.pytest_deselected(items=list(unpicked))
        # Items are ordered by build, in the order that builds are made.
        items[:] = (item for item in items if item not in unpicked)
        items.sort(key=lambda item: order[item.case_id.build] if isinstance(item, ScorerTest) else -1)

    def _is_picked(self, test: ScorerTest) -> bool:
        def in_file(arg: str, place: Path) -> bool:
            return test.path.is_relative_to(place) and arg.partition("::")[2] in ("", test.name, test.originalname)

        by_id = any(test.nodeid == arg or test.nodeid.startswith((f"{arg}::", f"{arg}[")) for arg in self._ids)
        by_file = any(in_file(arg, place) for arg, place in self._files.items())
        if self._ids or self._files:
            return by_id or by_file
        # A resumed run keeps the selection that it began with, unless it is given another.
        return bool(test.config.option.keyword or test.config.option.markexpr) or self._filer.run.selects(test.case_id)

    @pytest.hookimpl(wrapper=True)
    def pytest_report_teststatus(
        self, report: pytest.CollectReport | pytest.TestReport
    ) -> Generator[None, tuple[str, str, Any], tuple[str, str, Any]]:
        category, letter, word = yield
        shown = dict(getattr(report, "user_properties", ())).get(SHOWN)
        if shown and report.when == "call" and isinstance(word, str):
            word = f"{word} {shown}"
        # A survey's hundreds of letters would say nothing, and break up its lines of progress.
        return category, "" if self._filer.run.coverage.whole_app else letter, word
