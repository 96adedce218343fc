"""Which builds a run scores, on which scenarios, and what its scripts examine."""

from collections import Counter
from dataclasses import dataclass, field

from pytest_pxbench.errors import Refusal
from pytest_pxbench.records.runs import Coverage, Run, Waiver
from pytest_pxbench.runs.options import Options
from pytest_pxbench.scenario.loader import Scenario, ScenarioFinder


@dataclass(frozen=True)
class Subjects:
    options: Options
    specs: tuple[str, ...]
    """The agents' specs."""
    scenarios: dict[str, Scenario]
    finder: ScenarioFinder
    coverage: Coverage = field(default_factory=Coverage)
    merge_base: str | None = None
    waivers: dict[str, tuple[Waiver, ...]] = field(default_factory=dict)
    """Keyed by scenario."""


def agent_specs(options: Options, earlier: Run | None) -> tuple[str, ...]:
    return options.agents or tuple(agent.spec for agent in (earlier.agents if earlier else ()))


def subjects_of(options: Options, earlier: Run | None, finder: ScenarioFinder | None = None) -> Subjects:
    """The agents and scenarios that the options name, or else those of the earlier run."""
    recorded = [scenario.source for scenario in earlier.scenarios] if earlier else []
    finder = finder or ScenarioFinder()
    scenarios = finder.load_all(options.scenarios or recorded, options.cwd)
    for name, count in Counter(scenario.name for scenario in scenarios).items():
        if count > 1:
            raise Refusal(f"{count} scenarios are called {name!r}. Give each once, in folders with different names.")
    return Subjects(options, agent_specs(options, earlier), {each.name: each for each in scenarios}, finder)
