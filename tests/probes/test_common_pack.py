"""The scripts of `common`, on builds with planted defects: exactly the right items must fall."""

import pytest

from pytest_pxbench.scenario.loader import load_scenario
from tests.probes.test_laws import FAULTS, MORE_FAULTS
from tests.support.pins import assert_pinned
from tests.support.project import CHECKOUT, TAGS, Project, changed

pytestmark = pytest.mark.slow

SHODDY_LOOKS = changed(
    TAGS,
    ("'Team tags'", "'Team Labels'"),
    ("toast('The tag was added.')", "toast(`Added ${name.title}`)"),
    ("confirm('Delete this tag?') && ", ""),
    (": [make('li', {}, 'No tags yet')]", ": []"),
    ("make('button', { onclick: remove }, 'Delete')", "make('div', { onclick: remove }, 'Delete')"),
    ("{ textContent: tag.name }", "{ innerHTML: tag.name }"),
    append="""
styled(`.tags { width: 600px } .tags > h2 { font-size: 19px; color: #7a1fa2 } .tags > button { outline: none }`);
section.append(make('img', { src: 'data:,', width: 20, height: 20 }));
add.addEventListener('click', () => null.crash);
""",
)

SHODDY_EDITOR = changed(
    TAGS,
    ("edit('New tag', '', create)", "drawer()"),
    (", () => list.replaceWith(make('p', {}, 'Tags could not load.'))", ", () => show([])"),
    ("{ textContent: tag.name }", "{ textContent: tag.name, className: 'name' }"),
    append="""
styled(`.drawer { position: fixed; inset: 0 0 0 auto; width: 280px; background: #f2f2f2 }
        li .name { overflow-wrap: normal }`);
section.append(make('p', { style: 'margin: 0' }, 'Shared by all'),
               make('p', { style: 'margin: -16px 0 0' }, 'Sorted by age'));
function drawer() {
  const input = make('input', { ariaLabel: 'Tag name' });
  const form = make('form', { className: 'drawer' }, input, make('button', {}, 'Save tag'));
  form.onsubmit = (event) => (event.preventDefault(), create(input.value).catch(() => {}).then(() => form.remove()));
  document.body.append(form);
}
""",
)

SHODDY_PLUMBING = changed(
    TAGS,
    ("api('POST', 'tags', { name })", "store([...kept(), { id: name, name }])"),
    ("api('PATCH', `tags/${tag.id}`, { name })", "kept()"),
    ("api('DELETE', `tags/${tag.id}`)", "store([])"),
    ("api('GET', 'tags')", "Promise.resolve(kept())"),
    append="""
function kept() { return JSON.parse(localStorage.tags ?? '[]'); }
function store(tags) { localStorage.setItem('tags', JSON.stringify(tags)); return tags; }
fetch('/tag-counts');
document.querySelector('#add').onclick = () => edit('New note', '', async () => {});
styled(`.tags > button { background: #ffe066; border-radius: 13px; font-size: 21px }`);
add.onkeydown = (event) => event.key === 'Tab' && event.preventDefault();
section.append(make('button', { onclick: () => toast('Tags group notes.') }, 'Explain tags'));
""",
)

CREATE_REFUSED = changed(TAGS, ("api('POST', 'tags', { name })", "api('POST', 'tags', { title: name })"))
CRASHES_ON_FAILURE = changed(
    TAGS, ("() => list.replaceWith(make('p', {}, 'Tags could not load.'))", "() => document.body.replaceChildren()")
)
FORGETFUL = changed(TAGS, ("api('GET', 'tags')", "Promise.resolve([])"))
FLOATING = TAGS + "styled('.tags > button { position: fixed; right: 16px; bottom: 16px }');"
LOSSES = {
    "looks": {
        "keeps_to_the_hosts_scale": 0.5,
        "looks_like_the_host": 0.5,
        "adds_no_dependency": 0.5,
        "passes_the_hosts_checks": 0.5,
        "loss_is_confirmed_or_undoable": 0,
        "has_an_empty_state": 0,
        "shows_no_machine_text": 0.5,
        "letter_case_matches_the_host": 0.5,
        "fits_a_phone": 0.5,
        "holds_awkward_text": 0,
        "throws_no_exception": 0.5,
        "passes_axe": 0.5,
        "works_by_keyboard": 0.5,
        "focus_is_visible": 0.5,
    },
    "editor": {
        "editor_uses_the_hosts_container": 0,
        "nothing_collides": 0.5,
        "editor_can_be_left": 0.25,
        "failed_save_is_told_and_keeps_input": 0,
        "failed_load_is_told": 0,
        "double_click_creates_one": 0,
        "holds_awkward_text": 0.5,
        "dialogs_manage_focus": 0.5,
    },
    "plumbing": {
        "follows_to_a_second_browser": 0,
        "renaming_works": 0,
        "deleting_works": 0,
        "main_path_requests_succeed": 0.5,
        "host_still_works": 0.5,
        "looks_like_the_host": 0.5,
        "loss_is_confirmed_or_undoable": "not_attempted",
        "works_by_keyboard": 0.5,
    },
    "refused": {"creating_works": 0, "main_path_requests_succeed": 0.5},
    "wiped": {"page_survives_network_faults": 0.5},
    "forgetful": {"survives_a_reload": 0},
    "floating": {"entry_point_is_in_a_usual_place": 0},
}


OF_LAWS = {item for faults in FAULTS.values() for _, item in faults.values()} | {item for *_, (_, item) in MORE_FAULTS}


def score(path, feature, *arguments, **files):
    project = Project(path).with_scenario(extra="checks = ['! grep -q FORBIDDEN feature.js', 'false']\n")
    return project.run(project.build("it", feature, **files), *arguments)


@pytest.mark.pinned
def test_every_script_item_meets_a_planted_defect():
    scripts = {item.id.partition("/")[2] for item in load_scenario("repair-log", CHECKOUT).items if not item.judged}
    assert {
        name for losses in LOSSES.values() for name, score in losses.items() if score != "not_attempted"
    } | OF_LAWS == scripts
    assert_pinned("planted defects", LOSSES)


def test_a_good_build_loses_nothing_for_the_hosts_own_faint_text(tmp_path):
    outcome = score(tmp_path, TAGS)
    assert (outcome.status, outcome.losses(), outcome.cell()["mean"]) == (0, {}, 1), outcome.output
    assert sum(item["state"] == "scored" for item in outcome.items().values()) == 35


def test_defects_of_look_words_and_access(tmp_path):
    outcome = score(tmp_path, SHODDY_LOOKS + "// FORBIDDEN", **{"requirements.txt": "left-pad==1.0\n"})
    assert outcome.losses() == LOSSES["looks"], outcome.output
    (finding,) = outcome.items()["works_by_keyboard"]["cases"][0]["findings"]  # Once, though two rows have it.
    assert finding["element"] == "clickable “Delete”"
    assert finding["steps"][0] == "Open /"
    assert (outcome.folder / finding["screenshot"]).stat().st_size > 1000


def test_defects_of_a_home_made_editor(tmp_path):
    outcome = score(tmp_path, SHODDY_EDITOR)
    assert outcome.losses() == LOSSES["editor"], outcome.output


def test_defects_of_plumbing(tmp_path):
    outcome = score(tmp_path, SHODDY_PLUMBING)
    assert outcome.losses() == LOSSES["plumbing"], outcome.output
    assert outcome.cell()["mean"] == pytest.approx(outcome.cell()["quality"] / 3)


def test_what_lies_behind_a_broken_create_is_not_attempted(tmp_path):
    outcome = score(tmp_path, CREATE_REFUSED)
    losses = outcome.losses()
    assert {name: losses.pop(name) for name in LOSSES["refused"]} == LOSSES["refused"]
    assert (outcome.cell()["mean"], outcome.cell()["delivered"], outcome.cell()["quality"] > 0.7) == (0, 0, True)
    assert set(losses.values()) == {"not_attempted"}
    assert {"renaming_works", "deleting_works", "failed_save_is_told_and_keeps_input"} <= losses.keys()
    assert "POST /api/tags answered 400" in outcome.items()["creating_works"]["cases"][0]["found"]


def test_a_page_that_a_failed_load_wipes(tmp_path):
    assert score(tmp_path, CRASHES_ON_FAILURE, "-k", "network_faults").losses() == LOSSES["wiped"]


def test_a_build_that_forgets_still_gets_credit_for_renaming(tmp_path):
    outcome = score(tmp_path, FORGETFUL, "-k", "creating or reload or renaming or deleting")
    assert outcome.losses() == LOSSES["forgetful"], outcome.output


def test_a_way_in_that_floats_where_the_host_has_none(tmp_path):
    assert score(tmp_path, FLOATING, "-k", "product_fit").losses() == LOSSES["floating"]


def test_defects_of_detail(tmp_path):
    details = """
styled(`.tags li button:last-child { position: relative; top: 6px }
        @media (width < 400px) { .tags > button { display: none } }`);
section.append(make('div', { role: 'button', tabIndex: 0, onclick: () => toast('Sorted.') }, 'Sort tags'));
add.onclick = () => edit('New tag', '', create).dialog.addEventListener('close', () => document.activeElement.blur());
"""
    outcome = score(tmp_path, TAGS + details, "-k", "collides or fits_a_phone or keyboard or manage_focus")
    assert {name: outcome.items()[name]["cases"][0]["findings"][0]["problem"][:30] for name in outcome.losses()} == {
        "nothing_collides": "sits 6 px out of line with but",
        "fits_a_phone": "is hidden, with nothing in its",
        "works_by_keyboard": "answers a click, but neither E",
        "dialogs_manage_focus": "drops focus when it closes, in",
    }, outcome.output
