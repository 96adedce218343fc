"""Each kind of flow on the seed bank: a clean build breaks no law, and each planted fault breaks its own."""

import pytest

from tests.support.project import Project, changed
from tests.support.seedbank import ITEMS_OF_LAWS, broken_laws, feature, seedbank

pytestmark = pytest.mark.slow
FLOWS = {
    "browsing": ["search", "filter", "sort", "paginate"],
    "transfer": ["export", "import"],
    "editing": ["edit", "rename", "delete"],
    "picking": ["bulk", "toggle"],
    "planning": ["reorder", "wizard", "create", "view"],
}
MORE_FLOWS = {
    "asking": ["filter"],
    "tidying": ["delete"],
    "annotating": ["create", "toggle"],
    "moving": ["bulk", "filter"],
    "selling": ["create", "delete"],
}
PATHWAY, RESILIENCE = "flows_lead_on_and_back", "flows_take_awkward_input"
FAULTS = {
    "browsing": {
        "numbers as text": ("sort.the_column_is_in_order", "sorting_works"),
        "repeated row": ("paginate.no_row_shows_twice", "paging_works"),
        "case counts": ("search.a_rows_own_text_finds_it", "searching_works"),
        "filters widen": ("every_read.they_combine", "filtering_works"),
        "cut at ampersand": ("search.text_after_a_symbol_counts", RESILIENCE),
        "back loses search": ("every_read.back_returns_to_it", PATHWAY),
    },
    "transfer": {
        "export ignores filter": ("export.it_follows_the_filter", "exporting_works"),
        "refuses mark": ("importing.it_reads_files_as_they_are_saved", RESILIENCE),
        "no quoting": ("export.it_parses", RESILIENCE),
    },
    "editing": {
        "escaped twice": ("awkward text is altered", RESILIENCE),
        "zero is lost": ("a value is altered", "editing_works"),
        "note is wiped": ("edit.saving_untouched_changes_nothing", "editing_works"),
        "deletes by place": ("every_write.the_right_row_changes", "changes_are_kept_as_made"),
        "stranded": ("delete.emptying_a_page_strands_nobody", PATHWAY),
        "menu is clipped": ("every_mode.all_of_it_can_be_seen", "menus_show_whole"),
    },
    "picking": {
        "one is skipped": ("bulk.every_ticked_row_changes", "acting_in_bulk_works"),
        "undo is partial": ("delete.undo_restores_it_whole", PATHWAY),
        "star sticks": ("toggle.twice_restores", "toggling_works"),
        "silent failure": ("every_write.a_failure_is_told", PATHWAY),
    },
    "planning": {
        "order is lost": ("reorder.the_order_lasts", "reordering_works"),
        "pointer only": ("reorder.a_keyboard_can_move_it", "rows_move_by_keyboard"),
        "back forgets": ("wizard.back_keeps_what_was_entered", PATHWAY),
    },
    "asking": {"late reply wins": ("every_read.the_last_request_wins", RESILIENCE)},
    "annotating": {
        "remarks are shared": ("belonging.it_shows_under_its_own_row_alone", "changes_are_kept_as_made"),
        "kind is stale": ("toggle.its_page_and_the_list_agree", "toggling_works"),
    },
    "moving": {
        "range lacks its end": ("filter.a_range_includes_its_ends", "filtering_works"),
        "all means every page": ("bulk.only_ticked_rows_change", "acting_in_bulk_works"),
    },
    "selling": {
        "cents are cut": ("a value is altered", "changes_are_kept_as_made"),
        "drops from the end": ("every_write.the_right_row_changes", "changes_are_kept_as_made"),
    },
    "tidying": {
        "drops twice": ("every_write.a_double_press_acts_once", PATHWAY),
        "one jobs": ("every_list.one_is_no_plural", RESILIENCE),
    },
}
MORE_FAULTS = [
    ("editing", "own name is taken", ("own_values.they_are_accepted", "editing_works")),
    ("editing", "refusal locks the form", ("edit.it_can_be_sent_again", PATHWAY)),
    ("asking", "field forgets", ("every_read.its_field_says_what_is_set", PATHWAY)),
    ("transfer", "drops first row", ("importing.each_row_arrives_once", "importing_works")),
    ("editing", "day slips", ("a value is altered", "editing_works")),
    ("planning", "stale summary", ("wizard.the_last_look_is_up_to_date", "a_wizard_works")),
    ("previewing", "opens by place", ("every_mode.it_shows_that_row", "viewing_works")),
    ("picking", "stale count", ("every_write.totals_follow", "acting_in_bulk_works")),
]


def score(path, name, *faults, flows=()):
    project = seedbank(path, flows)
    outcome = project.run(project.build("it", feature(name, *faults)), "-k", f"({ITEMS_OF_LAWS}) and not host_still")
    assert outcome.status == 0, outcome.output
    return outcome


def replays_that_prove_no_fix(path, name, outcome):
    """On the clean feature. "Fixed" is said only if the same steps fail on the faulty one."""
    project = Project(path)
    project.build("clean", feature(name))
    fixes = [fix for fix in project.command("findings", outcome.folder, "--json").json["findings"] if fix["replay"]]
    said = (
        project.command("replay", fix["id"], f"--run={outcome.folder}", "--on=dir:clean", "--json") for fix in fixes
    )
    return [printed.json for printed in said if printed.json["result"] != "fixed"]


@pytest.mark.parametrize("name", [*FLOWS, *(pytest.param(name, marks=pytest.mark.sweep) for name in MORE_FLOWS)])
def test_a_clean_build_delivers_its_flows_and_breaks_no_law(tmp_path, name):
    outcome = score(tmp_path, name, flows=(FLOWS | MORE_FLOWS)[name])
    assert (outcome.losses(), outcome.cell()["delivered"]) == ({}, 1), outcome.output


@pytest.mark.parametrize("name", FAULTS)
def test_each_fault_breaks_its_own_law_though_no_flow_is_declared(tmp_path, name):
    outcome = score(tmp_path, name, *FAULTS[name])
    assert broken_laws(outcome) == dict(FAULTS[name].values()), outcome.output
    findings = [f for item in outcome.items().values() for case in item["cases"] for f in case["findings"]]
    assert all(f["expected"] and f["steps"][0].startswith("Open /") and f["severity"] for f in findings)
    assert all((outcome.folder / finding["screenshot"]).stat().st_size > 1000 for finding in findings)
    assert replays_that_prove_no_fix(tmp_path, name, outcome) == []


@pytest.mark.sweep
@pytest.mark.parametrize(("name", "fault", "broken"), MORE_FAULTS)
def test_a_fault_that_would_hide_another_breaks_its_law(tmp_path, name, fault, broken):
    (law, item), outcome = broken, score(tmp_path, name, fault)
    assert broken_laws(outcome).get(law) == item
    assert replays_that_prove_no_fix(tmp_path, name, outcome) == []


@pytest.mark.sweep
def test_an_editor_may_refuse_a_save_that_changes_nothing(tmp_path):
    assert broken_laws(score(tmp_path, "editing", "asks for a change")) == {}


ASKS_FIRST = """
const drop = (packet) => ({ name: 'Drop it', run: () => save(packets.filter((each) => each !== packet), 'Dropped.') });
const ask = (packet) => {
  const shown = make('dialog', { ariaLabel: 'Drop', onclose: () => shown.remove() },
    make('p', {}, `Drop ${packet.name}?`),
    button('Cancel', () => shown.close()), button('Drop it', async () => (await drop(packet).run()) && shown.close()));
  document.body.append(shown);
  shown.showModal();
};
app.columns.push(['Actions', (row) => button('Drop', () => ask(row))]);
try { localStorage.missing.trim(); } catch (error) { console.error(error); }
console.error(new TypeError('Failed to fetch'));
"""


def test_a_dialog_that_is_cancelled_leads_to_no_further_action_and_a_logged_slip_is_an_exception(tmp_path):
    project, source = seedbank(tmp_path), feature("browsing") + ASKS_FIRST
    outcome = project.run(project.build("it", source), "-k", "reordering or changes_are_kept or no_exception")
    (fix,) = project.command("findings", outcome.folder, "--json").json["findings"]
    assert fix["problem"] == "Uncaught exception: Cannot read properties of undefined (reading 'trim')", outcome.output
    assert "localStorage.missing" in fix["location"]["code"]
    replayed = project.command("replay", fix["id"], f"--run={outcome.folder}", "--on=build", "--json")
    assert replayed.json["result"] == "still there"


def test_a_declared_flow_that_nothing_new_could_be_is_not_attempted(tmp_path):
    outcome = score(tmp_path, "previewing", flows=["view", "import"])
    assert (outcome.losses(), outcome.cell()["delivered"]) == ({"importing_works": "not_attempted"}, 0.5), (
        outcome.output
    )


ACCOUNTS = """
const mine = (path) => `${path}-${localStorage.account}`;
const signIn = (name) => make('button', { onclick: () => (localStorage.account = name) }, name);
document.body.prepend(signIn('Ana'), signIn('Ben'));
"""
OWN_TAGS = """
const show = (tags) => document.querySelector('main').append(...tags.map((tag) => make('p', {}, tag.name)));
const create = (name) => api('POST', PATH, { name });
api('GET', PATH).then(show);
document.body.append(make('button', { onclick: () => edit('New tag', '', create) }, 'Add tag'));
"""


@pytest.mark.parametrize(
    ("path", "broken"), [("mine('tags')", []), ("'tags'", ["belonging.it_is_as_private_as_the_hosts"])]
)
def test_a_second_account_sees_no_more_of_the_feature_than_of_the_host(project, path, broken):
    accounts = 'sign_in = [{ click = "Ana" }, { goto = "/" }]\nsecond_sign_in = [{ click = "Ben" }, { goto = "/" }]\n'
    project.with_scenario(flows=["create"], extra=accounts)
    host = project.scenario / "host/host.js"
    host.write_text(
        changed(host.read_text(), ("'notes'", "mine('notes')"), ("async function api", f"{ACCOUNTS}async function api"))
    )
    source = OWN_TAGS.replace("PATH", path)
    outcome = project.run(project.build("it", source), "-k", "changes_are_kept")
    assert (outcome.items()["changes_are_kept_as_made"]["state"], list(broken_laws(outcome))) == ("scored", broken)
