"""Which screens are held to the laws, on what data, and which of their controls."""

from collections.abc import Sequence
from dataclasses import dataclass

from pytest_pxbench.exploration.experiments.setting import Setting
from pytest_pxbench.exploration.host_map import HostMap
from pytest_pxbench.exploration.keyboard import DIALOGS
from pytest_pxbench.exploration.screens.screen import Scope
from pytest_pxbench.exploration.screens.variations import is_free_text
from pytest_pxbench.records.steps import Steps, begins_with, retyped
from pytest_pxbench.records.trace import Move, Trial
from pytest_pxbench.records.view import TARGET, Control, View

MOST_SCREENS = 8
_NAMES = ("Walrus pond", "Heron gate", "Osprey walk", "Ibex ridge")
_NUMBERS = ("9", "12", "3", "10")
_ENOUGH_FOR_CHANGES, _ENOUGH_FOR_PAGES = 3, 26


@dataclass(frozen=True)
class Place:
    path: Steps
    page: str
    setup: Steps = ()
    """The steps that give its list some rows, where it comes with too few."""
    name: str = _NAMES[0]
    """One of those rows."""


def _creation(setting: Setting) -> Trial | None:
    """The trial that made something new, which outlasts a reload."""
    create = setting.found.flows["create"]
    made = (t for t in setting.trace.trials if t.home and (t.opening, (t.commit,)) == (create.opening, create.commit))
    return next((trial for trial in made if create.status == "works" and not trial.overwrites), None)


def _is_new(control: Control) -> bool:
    return control.new and control.place != "chrome"


def feature_places(setting: Setting, *, for_writing: bool, only_lists: bool) -> list[Place]:
    """The first state of each page that has something new or leads to it, and each that shows another new list."""
    if setting.found.flows["create"].status == "works" and not setting.found.home:
        return []  # Nothing outlasts a reload, and most laws look at one.
    moves = [move for move in setting.trace.moves if not (move.visit.populated or move.visit.failure)]
    moves = [move for move in moves if not (setting.coverage.whole_app and move.visit.effect.ends_on_an_error_page)]
    writes = [move.steps for move in moves if move.depth and move.visit.effect.may_have_written]
    news = [
        move.steps for move in moves if any(map(_is_new, move.visit.view.controls)) or (move.depth and move.is_surface)
    ]
    creation = _creation(setting)
    home = creation.afterwards.view.page if creation and creation.afterwards else None
    places: dict[object, Place] = {}
    shown: dict[object, str] = {}
    for move in sorted(moves, key=lambda move: len(move.steps)):
        view = move.visit.view
        is_wanted = view.page == home or any(begins_with(steps, move.steps) for steps in news)
        if not is_wanted or any(begins_with(move.steps, steps) for steps in writes):
            continue
        # A screen may have two addresses, such as / and /#/list.
        is_an_alias = view.page != home and shown.setdefault(_showing(view), view.page) != view.page
        is_first = view.page not in {place.page for place in places.values()}
        lists = {rows.component for rows in view.collections if rows.size > 2} - _lists_before(move, moves)
        if view.is_covered:
            if for_writing and _is_a_list_in_a_dialog(move, moves):
                places[move.steps] = Place(move.steps, "")
        elif not is_an_alias and (is_first or (move.is_surface and lists)):
            is_home = creation and is_first and view.page == home
            setup = _population(setting, creation, view, for_writing) if creation and is_home else ()
            places[move.steps] = Place(move.steps, view.page, setup)
    if only_lists:
        places = {
            steps: place for steps, place in places.items() if place.setup or _may_be_browsed(setting, place, moves)
        }
    # An editor that several lists lead to is tried from the longest, and not from a dashboard's excerpt.
    sizes = {move.steps: move.visit.view.longest_list for move in moves}
    return sorted(list(places.values())[:MOST_SCREENS], key=lambda place: -sizes[place.path])


def _is_a_list_in_a_dialog(move: Move, moves: Sequence[Move]) -> bool:
    """One with actions on its rows, or with a form that may add the first."""
    own = [control for control in move.offered if control.container in DIALOGS]
    has_a_list = bool({rows.component for rows in move.visit.view.collections} - _lists_before(move, moves))
    return move.is_surface and ((has_a_list and any(c.in_row for c in own)) or awaits_an_amount(own))


def awaits_an_amount(controls: Sequence[Control]) -> bool:
    """Whether they are a form that takes no name, and is no editor either."""
    typed = [(c, c.field) for c in controls if c.field and c.field.type in ("text", "textarea", "number")]
    return any(not field.value for _, field in typed) and not any(is_free_text(*each) for each in typed)


def _showing(view: View) -> object:
    return *(control.literal for control in view.controls), *(text.text for text in view.texts)


def _may_be_browsed(setting: Setting, place: Place, moves: Sequence[Move]) -> bool:
    """Whether the search saw a new control there change the rows or handle a file, or left one unused."""
    create = setting.found.flows["create"]
    making = {step.target.name for step in create.filling if step.target and create.status == "works"}
    for move in (move for move in moves if move.visit.view.page == place.page or move.steps[:-1] == place.path):
        forms = {c.group for c in move.visit.view.controls if c.name in making}
        unused = any(_is_new(c) and (c.field or c.disabled) and c.group not in forms for c in move.visit.view.controls)
        is_its_own = move.visit.view.page == place.page
        if (unused and is_its_own) or (move.control and (move.changes_rows or move.visit.effect.opened)):
            return True
    return False


def _lists_before(move: Move, moves: Sequence[Move]) -> set[str]:
    earlier = (each for each in moves if each is not move and begins_with(move.steps, each.steps))
    return {rows.component for each in earlier for rows in each.visit.view.collections}


def _has_few_rows(creation: Trial, *others: View) -> bool:
    assert creation.afterwards
    view = creation.afterwards.view
    components = {text.component for text in view.texts if TARGET in text.text and not text.live}
    return all(sum(text.component in components for text in each.texts) <= len(_NAMES) for each in (view, *others))


def creation_in_a_short_list(setting: Setting) -> Trial | None:
    """If there is room for more."""
    creation = _creation(setting)
    return creation if creation and setting.trace.reopening and _has_few_rows(creation) else None


def with_another_name(creation: Trial, number: int) -> Steps:
    """The steps that fill and send the form, with a name and an amount that go by that number."""
    name = _NAMES[number % len(_NAMES)] + (f" {number}" if number >= len(_NAMES) else "")
    amount = _NUMBERS[number % len(_NUMBERS)]
    sending = retyped((*creation.filling, creation.commit), TARGET, name)
    return tuple(step.model_copy(update={"value": amount}) if step.value == "12" else step for step in sending)


def _population(setting: Setting, creation: Trial, empty: View, for_writing: bool) -> Steps:
    """Steps that create a few things, if they would stand in a list of the page's own that has too few."""
    assert creation.afterwards
    view, reopening = creation.afterwards.view, setting.trace.reopening
    own = [control for control in view.controls if control.owner == TARGET]
    is_aside = view.is_covered or (own and all(control.place == "chrome" for control in own))
    if is_aside or not (reopening and _has_few_rows(creation, empty)):
        return ()
    form = {step.target.name for step in (*creation.opening, *creation.filling, creation.commit) if step.target}
    if not for_writing and all(c.owner or c.name in form for c in view.controls if _is_new(c)):
        return ()
    for_reading = _ENOUGH_FOR_PAGES if "paginate" in setting.build.scenario.settings.flows else len(_NAMES)
    steps = creation.opening + with_another_name(creation, 0)
    for number in range(1, _ENOUGH_FOR_CHANGES if for_writing else for_reading):
        steps += way_to_the_form(creation, reopening) + with_another_name(creation, number)
    return steps


def way_to_the_form(creation: Trial, reopening: Steps) -> Steps:
    """The way to the form from where sending it leaves off, which often spares loading pages."""
    view, opener = creation.result.view, reopening[-1].target
    first = next((step.target for step in creation.filling if step.target), None)
    if view.is_covered or view.holding(TARGET):
        return reopening
    if first and view.address == creation.before.view.address and view.find(first):
        return ()
    is_at_hand = opener and not opener.ordinal and view.find(opener) and reopening == creation.opening
    return (
        reopening[-1:]
        if is_at_hand and creation.afterwards and view.page == creation.afterwards.view.page
        else reopening
    )


def feature_scope(setting: Setting, places: Sequence[Place]) -> Scope:
    known, creation = setting.host_map.known, _creation(setting)
    home = creation.afterwards.view.page if creation and creation.afterwards else None

    def is_ours(control: Control, view: View) -> bool:
        if setting.host_map.is_elsewhere(control):
            return False
        if view.page in known.elsewhere:
            # A survey's other section saw this list without what this one creates.
            return bool(control.owner) or (
                setting.coverage.whole_app and view.page == home and control.place != "chrome"
            )
        return control.new or (view.page not in known.controls and control.place != "chrome")

    if not creation or not creation.afterwards:
        return Scope(is_ours)
    opening = setting.trace.reopening if any(place.setup for place in places) else creation.opening
    return Scope(is_ours, [(opening, (*creation.filling, creation.commit), creation.afterwards.view.page)])


def host_places(host_map: HostMap) -> list[Place]:
    # A screen may have two addresses, such as / and /#/list. Then its pictures are the same.
    screens = {state.pictures: state for state in reversed(host_map.states) if state.pictures}
    pages = {state.page: state.steps for state in reversed(host_map.states) if state in screens.values()}
    sizes = {state.steps: state.longest_list for state in host_map.states}
    places = [Place(path, page) for page, path in reversed(pages.items())][:MOST_SCREENS]
    return sorted(places, key=lambda place: -sizes[place.path])


def host_scope(setting: Setting, *, untouched: bool) -> Scope:
    creations = [(f.steps[: f.opening], f.steps[f.opening :], f.page) for f in setting.host_map.flows]
    return Scope(lambda control, _: untouched or not control.new, creations)
