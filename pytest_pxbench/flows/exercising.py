"""The experiments that hold flows to their laws on a feature's screens."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from pytest_pxbench.exploration.experiments.setting import Experiment, Setting
from pytest_pxbench.exploration.screens.choosing import Place, feature_places, feature_scope
from pytest_pxbench.exploration.screens.creating import creator
from pytest_pxbench.exploration.screens.screen import NO_TIME, Scope, Screen, Stopped, lists_in
from pytest_pxbench.exploration.walker import Walker, stored
from pytest_pxbench.flows import every_list
from pytest_pxbench.flows.kind import FlowKind
from pytest_pxbench.flows.law import breach
from pytest_pxbench.flows.table import KINDS
from pytest_pxbench.records.runs import FLOWS
from pytest_pxbench.records.steps import Steps, goto
from pytest_pxbench.records.trace import Episode, Observations, Visit
from pytest_pxbench.records.view import Text

_UNSET = re.compile(r"undefined|NaN|null|Invalid Date|\[object")


class _Recorder:
    """Keeps, of each law on each screen, its first breach or else one episode that obeys it."""

    def __init__(self, walker: Walker) -> None:
        self._walker = walker
        self._kept: dict[tuple[object, ...], Episode] = {}
        self.stops: list[Visit] = []
        self.stops_in_writing: list[Visit] = []
        self.troubles: list[Visit] = []

    def exercise(self, screen: Screen, kinds: Iterable[FlowKind], place: Place) -> None:
        for kind, exercise in ((each, own) for each in kinds for own in each.exercises):
            if screen.setting.is_late:
                self.stops.append(_kept(screen.first.model_copy(update={"failure": NO_TIME}), place.setup))
                break
            earlier = len(self.stops)
            self.record(kind.name, partial(exercise, screen), place)
            self.stops += [_kept(visit, place.setup) for visit in screen.stops]
            screen.stops.clear()
            if kind.writes:
                self.stops_in_writing += self.stops[earlier:]
        self.troubles += [_kept(visit, place.setup) for visit in screen.troubles]

    def record(self, flow: str, exercise: Callable[[], Iterable[Episode]], place: Place) -> None:
        try:
            for episode in exercise():
                evidence = tuple(_kept(e, place.setup) if isinstance(e, Visit) else e for e in episode.evidence)
                self._keep(Episode(flow=flow, law=episode.law, screen=place.path, evidence=evidence))
        except Stopped as stopped:
            self.stops.append(_kept(stopped.visit, place.setup))

    def _keep(self, episode: Episode) -> None:
        first = episode.visits[0]
        sighting = () if episode.law else (first.steps[-1].target or first.table.key, *episode.texts)
        key = episode.flow, episode.law, episode.screen, sighting
        if key not in self._kept or (breach(episode) and not breach(self._kept[key])):
            self._kept[key] = episode

    def observations(self) -> Observations:
        self._walker.start_from(())
        pictured: set[str] = set()
        episodes = []
        for episode in self._kept.values():
            needs_one = bool(breach(episode)) and episode.law not in pictured
            pictured.update([episode.law] if needs_one else [])
            episodes.append(self._with_picture(episode) if needs_one else episode)
        trails = {"stops": self.stops, "stops in writing": self.stops_in_writing, "troubles": self.troubles}
        return Observations(
            episodes=tuple(episodes),
            trails={name: tuple(trail) for name, trail in trails.items() if trail},
            ran_out_of_time=any(stop.failure == NO_TIME for stop in self.stops),
        )

    def _with_picture(self, episode: Episode) -> Episode:
        """By taking its steps again, so that episodes that obey their laws cost no picture."""
        shown = episode.visits[-1]
        if shown.pictures:
            return episode
        self._walker.lose_place()
        texts = self._walker.visit(shown.steps).view.texts
        quoted = re.findall("“(.+?)”", breach(episode) or "")
        for element in [text.id for words in reversed(quoted) for text in texts if text.text == words][:1]:
            self._walker.tab.call("reveal", element)
        pictured = shown.model_copy(update={"pictures": (self._walker.picture(),)})
        return episode.model_copy(
            update={"evidence": tuple(pictured if each is shown else each for each in episode.evidence)}
        )


def _tells_more(text: Text) -> bool:
    return text.live or text.on_a_card or text.overlay is not None or bool(_UNSET.search(text.text))


def _kept(visit: Visit, setup: Steps) -> Visit:
    """The rows are in its table, so the page need not hold them again."""
    view, has_list = visit.view, bool(visit.table.rows)
    texts = tuple(text for text in view.texts if not (text.in_row and has_list) or _tells_more(text))
    controls = tuple(
        c for c in view.controls if c.row is None or c.field or c.role in ("switch", "checkbox") or c.chosen or c.new
    )
    view = view.model_copy(
        update={"texts": texts, "controls": controls, "tables": (), "collections": (), "components": ()}
    )
    return stored(visit).model_copy(update={"view": view, "steps": setup + visit.steps, "populated": False})


def _shortest(walker: Walker, path: Steps) -> Steps:
    """The screen's own address, where that shows the same. It is opened many times."""
    if len(path) == 1 or (reached := walker.visit(path)).failure:
        return path
    direct = walker.load((goto(reached.view.address),))
    return direct.steps if not direct.failure and direct.view.content == reached.view.content else path


def _screens(setting: Setting, walker: Walker, place: Place, scope: Scope) -> Iterator[tuple[Screen, Place]]:
    walker.start_from(place.setup)
    screen = Screen(setting, walker, _shortest(walker, place.path), scope)
    lists = lists_in(screen.first.view)
    if place.setup:
        lists = [table for table in screen.first.view.tables if table.holding(place.name)]
    for table in lists:
        yield screen if table.key == screen.list_key else Screen(setting, walker, screen.path, scope, table.key), place
    if not lists:
        yield screen, place
    # A list that starts empty, and takes no names, gets its rows only now that its form is known.
    if not lists and screen.list_key and (making := creator(screen)) and not making.is_named:
        walker.start_from(setup := making.three_rows())
        yield Screen(setting, walker, screen.path, scope, screen.list_key), replace(place, setup=setup)


def exercise_places(setting: Setting, places: Sequence[Place], scope: Scope, kinds: Sequence[FlowKind]) -> Observations:
    with Walker(replace(setting.build, reads_whole=True), setting.store) as walker:
        recorder = _Recorder(walker)
        for place in places:
            if setting.is_late and recorder.stops:
                break
            try:
                for screen, populated in _screens(setting, walker, place, scope):
                    recorder.exercise(screen, kinds, populated)
            except Stopped as stopped:
                recorder.stops.append(_kept(stopped.visit, place.setup))
        return recorder.observations()


def _in_the_feature(setting: Setting, *, writes: bool) -> Observations:
    kinds = [kind for kind in KINDS.values() if kind.writes == writes]
    # Our own kinds that only read are all about lists. A plugin's may be about anything.
    only_lists = not writes and all(kind.name in FLOWS for kind in kinds)
    places = feature_places(setting, for_writing=writes, only_lists=only_lists)
    return exercise_places(setting, places, feature_scope(setting, places), kinds)


def _with_any_number_of_rows(setting: Setting) -> Observations:
    with setting.walker() as walker:
        recorder = _Recorder(walker)
        recorder.record("create", partial(every_list.grow, setting, walker), Place(setting.found.home, ""))
        return recorder.observations()


BROWSING = Experiment("reading-flows", partial(_in_the_feature, writes=False), "creation")
CHANGING = Experiment("writing-flows", partial(_in_the_feature, writes=True), "all")
GROWING = Experiment("row-counts", _with_any_number_of_rows)
