"""What a run set out to do, and what each attempt left behind."""

import re
from bisect import bisect_left
from collections.abc import Collection, Iterator
from datetime import datetime
from itertools import product
from typing import Annotated, Literal, Self, get_args

from pydantic import AfterValidator

from pytest_pxbench.errors import suggest
from pytest_pxbench.records.attempts import Effort
from pytest_pxbench.records.base import FORMAT, Record, Verbatim
from pytest_pxbench.records.cases import SCRIPT, Category, Severity
from pytest_pxbench.records.noise import Study
from pytest_pxbench.text import digest

FlowName = str
SearchedFlow = Literal["create", "rename", "delete", "cancel", "switch"]
"""The flows that the search itself tries, on things that it creates."""
SEARCHED_FLOWS: tuple[FlowName, ...] = get_args(SearchedFlow)
OWN_ITEM_FLOWS = (
    *("edit", "toggle", "search", "filter", "sort", "paginate"),
    *("bulk", "reorder", "export", "import", "wizard", "view"),
)
"""The flows that are found by exercising screens, and whose laws of intent their own item reports."""
FLOWS = (*SEARCHED_FLOWS, *OWN_ITEM_FLOWS)
TaskKind = Literal["bug_fix", "terminal", "feature", "refactor"]
DEFAULT_PASS_MARK = 0.75
DEFAULT_TIMEOUT = 3600
DOES_NOT_RUN = "The build does not run."
PROBED_HOST = "nop:probed"
"""The agent whose build is the untouched host. Unlike `nop`, scripts are run on it."""
SCREEN = "nop:/"
"""Begins the spec of an agent, such as nop:/tasks, whose build is that section of the untouched app."""
FINISHED_KINDS = ("nop", "reference", "dir", "patch", "git")
PANEL = "panel"
"""The scorer's name on the published result of a judged item."""


def known_flow(name: str) -> FlowName:
    """A name with a dot is a plugin's, and is checked when a run is planned."""
    if name not in FLOWS and "." not in name:
        raise ValueError(f"{name!r} is no flow. {suggest(name, FLOWS)}")
    return name


class UserTask(Record):
    """How many actions a goal takes on the reference, and after how many the user gives up."""

    steps: int
    limit: int


class Item(Record):
    """One check of a rubric. Its id is `pack/name`."""

    id: Verbatim[str]
    category: Category
    expected: str
    weight: float = 1
    pass_mark: float = DEFAULT_PASS_MARK
    needs: tuple[FlowName, ...] = ()
    exercise: bool = False
    judged: bool = False
    guard: bool = False
    delivers: FlowName | None = None
    """The flow that can be done if this item scores above 0."""
    if_found: bool = False
    """Whether it applies also to flows that scripts find, and the scenario does not declare."""
    user_task: UserTask | None = None

    @property
    def title(self) -> str:
        """A test's name holds no apostrophe, so those that it has lost are put back."""
        words = self.id.partition("/")[2].replace("_", " ")
        words = re.sub(r"\b(the host)s(?= \w)", r"\1’s", re.sub(r"\b(does|is|do|ca|wo|are)nt\b", r"\1n’t", words))
        for word in re.findall(r"\w+['’]s\b", self.expected.lower()):
            words = re.sub(rf"(?<=the ){word[:-2]}s(?= \w)", f"{word[:-2]}’s", words)
        return words.capitalize()


class Fingerprint(Record):
    """Scores compare only where all of this is equal."""

    host: str
    brief: str
    rubric: str
    judges: tuple[str, ...]
    scorer_version: int
    axe: str | None = None
    """The version of axe-core. None for a task, and before scorer version 3."""

    @property
    def digest(self) -> str:
        return digest(self.model_dump_json(exclude_none=True))


class Waiver(Record):
    item: Verbatim[str]
    finding: str
    """Any part of the finding's text."""
    reason: str


class ScenarioPlan(Record):
    name: Verbatim[str]
    title: str
    source: Verbatim[str]
    """A bundled name, or the path that the user gave."""
    public_host: bool
    flows: tuple[FlowName, ...]
    weights: dict[Category, float]
    items: tuple[Item, ...]
    fingerprint: Verbatim[Fingerprint]
    studies: tuple[Study, ...] = ()
    """The scenario's noise studies under the same judges, as they stood when the run began."""
    waivers: tuple[Waiver, ...] = ()
    brief: str = ""
    app_folder: Verbatim[str] = ""
    """The host's folder from the root of its repository, with a slash at its end. Empty if it is the root."""
    task: TaskKind | None = None
    footnotes: dict[str, str] = {}
    unfit: dict[str, str] = {}
    """The items that the setup check found to need a fix, and why. They score nothing."""

    def applies(self, item: Item) -> bool:
        return item.if_found or self.asks_for(item)

    def asks_for(self, item: Item) -> bool:
        """Whether the scenario declares each flow that the item needs."""
        return set(item.needs) <= set(self.flows)


class AgentPlan(Record):
    spec: str
    label: Verbatim[str]
    version: Verbatim[str | None] = None
    """The version of the agent's program, if we install it."""
    model: Verbatim[str | None] = None

    @property
    def kind(self) -> str:
        return self.spec.partition(":")[0].strip().lower()

    @property
    def finished(self) -> bool:
        return self.kind in FINISHED_KINDS

    def _verbatim_fields(self) -> frozenset[str]:
        """A command or a hook agent's argument is redacted. A path, a revision or a model is not."""
        is_text = ":" in self.spec and not (self.finished or self.model)
        return super()._verbatim_fields() | (set() if is_text else {"spec"})


class JudgePlan(Record):
    model: str
    label: str
    provider: str
    vision: bool = True


class BuildId(Record):
    scenario: str
    agent: str
    """The agent's label."""
    epoch: int

    def __str__(self) -> str:
        return f"{self.scenario}/{self.agent}/e{self.epoch}"


class CaseId(Record):
    """The place of one case: a build, an item and a scorer."""

    build: BuildId
    item: str
    scorer: str

    def test_id(self) -> str:
        pack, _, name = self.item.partition("/")
        suffix = "" if self.scorer == SCRIPT else f"-{self.scorer}"
        return f"{self.build.scenario}::{pack}::test_{name}[{self.build.agent}-e{self.build.epoch}{suffix}]"


class Coverage(Record):
    """What scripts examine. The defaults suit a feature that was built to a brief."""

    feature_required: bool = True
    """Whether a build with no new feature counts as not attempted."""
    source: bool = True
    """Whether the build's dependencies and the scenario's `checks` are examined."""
    host_screens: bool = False
    """Whether the host's own screens are examined where the build changed them."""
    looks: int = 1
    """How many loads in a row must show a defect. More than one filters out what an advert shows by chance."""
    whole_app: bool = False
    """Whether this is a survey, in which each build is a section of the untouched app."""


class Execution(Record):
    """Options that change no score, kept so that a resumed run has them too. None stands for the default."""

    auditors: Verbatim[tuple[str, ...]] = ()
    no_report: bool = False
    max_agents: int | None = None
    max_browsers: int | None = None
    max_calls: int | None = None


class Resumption(Record):
    """One `--pxbench-resume`, with the settings that it ran under."""

    time: datetime
    sandbox: Verbatim[str]
    changed: Verbatim[dict[str, tuple[bool | int | float | None, bool | int | float | None]]] = {}
    """Each setting that it changed: its value before and after."""


class Run(Record):
    format: int = FORMAT
    id: Verbatim[str]
    started: datetime
    sandbox: Verbatim[str]
    """The sandbox that the run began in."""
    scenarios: tuple[ScenarioPlan, ...]
    agents: tuple[AgentPlan, ...]
    judges: Verbatim[tuple[JudgePlan, ...]]
    epochs: int
    timeout: float = DEFAULT_TIMEOUT
    budget: float | None = None
    time_budget: float | None = None
    """The seconds after which a survey or the gate goes on to no further screen."""
    fail_under: float | None = None
    strict: bool = False
    baseline: Verbatim[str | None] = None
    """The id of the run in `baseline.json`."""
    gate: Verbatim[str | None] = None
    gate_severity: Severity = "minor"
    """The mildest finding that fails the gate."""
    deselected: Verbatim[Annotated[tuple[str, ...], AfterValidator(lambda ids: tuple(sorted(ids)))]] = ()
    """Test ids that pytest's selection left out, sorted."""
    shard: tuple[int, int] | None = None
    """The shard's number, and the number of shards."""
    rescored_from: Verbatim[str | None] = None
    merge_base: Verbatim[str | None] = None
    """The commit that the gate `new-findings` holds the branch against."""
    absent_keys: Verbatim[tuple[str, ...]] = ()
    """If no judge was named: the key variables that were not set, so that the panel lacks their models."""
    coverage: Coverage = Coverage()
    execution: Execution = Execution()
    resumptions: tuple[Resumption, ...] = ()

    @property
    def sandboxes(self) -> list[str]:
        return list(dict.fromkeys([self.sandbox, *(each.sandbox for each in self.resumptions)]))

    def scenario(self, name: str) -> ScenarioPlan:
        return next(scenario for scenario in self.scenarios if scenario.name == name)

    def selects(self, case_id: CaseId) -> bool:
        at = bisect_left(self.deselected, case_id.test_id())
        return self.deselected[at : at + 1] != (case_id.test_id(),)

    def is_probed_host(self, build: BuildId) -> bool:
        return any((agent.label, agent.spec) == (build.agent, PROBED_HOST) for agent in self.agents)

    def with_studies(self, studies: Collection[Study]) -> Self:
        def own(plan: ScenarioPlan) -> tuple[Study, ...]:
            return tuple(s for s in studies if (s.scenario, s.judges) == (plan.name, plan.fingerprint.judges))

        scenarios = tuple(plan.model_copy(update={"studies": own(plan)}) for plan in self.scenarios)
        return self.model_copy(update={"scenarios": scenarios})

    def builds(self, scenario: ScenarioPlan) -> Iterator[BuildId]:
        """The run's builds, or only this shard's."""
        number, count = self.shard or (1, 1)
        earlier = [each.name for each in self.scenarios].index(scenario.name) * len(self.agents) * self.epochs
        for place, (agent, epoch) in enumerate(product(self.agents, range(1, self.epochs + 1)), earlier):
            if place % count == number - 1:
                yield BuildId(scenario=scenario.name, agent=agent.label, epoch=epoch)

    def case_ids_of(self, build: BuildId, item: Item) -> list[CaseId]:
        scorers = [judge.label for judge in self.judges] if item.judged else [SCRIPT]
        return [CaseId(build=build, item=item.id, scorer=scorer) for scorer in scorers]

    def case_ids(self) -> Iterator[CaseId]:
        for scenario in self.scenarios:
            for build in self.builds(scenario):
                for item in scenario.items:
                    yield from self.case_ids_of(build, item)


class Frozen(Record):
    """One attempt's work. `changes.patch` beside this record turns the host into it."""

    own_work: bool
    """Finished work that the user handed in, and not an agent's."""
    exit_status: int | None
    """None if the agent was stopped by a limit."""
    seconds: float
    tree: Verbatim[str]
    """The git tree id of the frozen files."""
    changed: Verbatim[tuple[str, ...]]
    stopped_by: Literal["timeout", "budget"] | None = None
    effort: Effort | None = None
    last_fault: str = ""
    """How the agent's last call to its model failed, if it did."""


class CutShort(Frozen):
    """The work of an attempt that had no fair chance to finish. It is kept, and is no epoch."""

    cause: str


class Readiness(Record):
    """Whether a build can be scored. Scorers wait for this record."""

    status: Literal["running", "unchanged", "broken", "error", "out_of_time"]
    detail: str = ""
    flags: tuple[str, ...] = ()
