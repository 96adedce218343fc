"""Designs that the scripts were not written for, and builds that they must not put a number on."""

import pytest

from pytest_pxbench.records.trace import Trace
from tests.support.project import ONE_SCRIPT, TAGS, Project, changed

pytestmark = pytest.mark.slow

FLOWS = "renaming or deleting or creating or confirmed"
DESIGNS = {
    "prompts": changed(
        TAGS,
        ("edit('New tag', '', create)", "{ const name = prompt('Name the tag'); if (name) create(name); }"),
        ("edit('Edit tag', tag.name, save)", "{ const name = prompt('Rename it', tag.name); if (name) save(name); }"),
    ),
    "hover": changed(
        TAGS,
        ("name = make('span', {", "name = make('a', { href: '#',"),
        append="styled('.tags li:not(:hover, :focus-within) button { display: none }');",
    ),
    "palette": changed(
        TAGS,
        ("document.querySelector('main').append(section);", "const palette = make('dialog', {}, section);"),
        append="document.body.append(palette); onkeydown = (e) => e.ctrlKey && e.key === 'k' && palette.show();",
    ),
    "undo": changed(
        TAGS,
        (
            "async () => confirm('Delete this tag?') && show(await api('DELETE', `tags/${tag.id}`));",
            """() => {
              const line = name.parentElement, later = setTimeout(() => api('DELETE', `tags/${tag.id}`), 5000);
              line.remove();
              const undo = make('button', { onclick: () => (clearTimeout(later), list.append(line)) }, 'Undo');
              document.querySelector('#toast').replaceChildren(undo);
            };""",
        ),
        append="setInterval(() => fetch('/api/notes'), 1000);",
    ),
    "undo outside a live region": changed(
        TAGS,
        (
            "async () => confirm('Delete this tag?') && show(await api('DELETE', `tags/${tag.id}`));",
            """() => {
              const line = name.parentElement;
              let left = 5;
              const end = () => (clearInterval(clock), offer.remove());
              const clock = setInterval(() => --left || (end(), api('DELETE', `tags/${tag.id}`)), 1000);
              const undo = make('button', { onclick: () => (end(), list.append(line)) }, '↶');
              const offer = make('div', {}, 'Gone. ', undo);
              line.remove();
              section.append(offer);
            };""",
        ),
    ),
    "a delay made of an interval": changed(
        TAGS,
        ("api('GET', 'tags').then(", "api('GET', 'tags').then(delayed).then("),
        ("confirm('Delete this tag?') && show(", "confirm('Delete this tag?') && (await countDown(5), true) && show("),
        append="""
const scheduler = {}, URL = '/api';
function delayed(value) {
  return new Promise((end) => { const id = setInterval(() => (clearInterval(id), end(value)), 300); });
}
function countDown(left) {
  return new Promise((end) => (function tick() { left-- ? setTimeout(tick, 1000) : end(); })());
}""",
    ),
    "gestures": changed(
        TAGS,
        ("name, rename, make('button', { onclick: remove }, 'Delete'))", "name, make('button', { onclick: remove }))"),
        ("const rename =", "name.ondblclick = () => inline(name, save);\n  const rename ="),
        append="""styled('.tags li:not(:hover) button { display: none }');
function inline(name, save) {
  const input = make('input', { value: name.textContent, onkeyup: ({ key }) => key === 'Enter' && save(input.value) });
  name.replaceWith(input);
}""",
    ),
    "a question in the editor": changed(
        TAGS,
        ("edit('Edit tag', tag.name, save) }", "ask(edit('Edit tag', tag.name, save), tag) }"),
        (", make('button', { onclick: remove }, 'Delete'))", ")"),
        append="""
function ask({ dialog, form }, tag) {
  const remove = async () => (show(await api('DELETE', `tags/${tag.id}`)), dialog.close());
  const question = make('p', {}, 'Für immer? ', make('button', { type: 'button', onclick: remove }, 'Ja'),
                        make('button', { type: 'button', onclick: () => question.remove() }, 'Nein'));
  form.append(make('button', { type: 'button', onclick: () => form.append(question) }, 'Weg damit'));
}""",
    ),
    "a later page": changed(
        TAGS,
        ("list.replaceChildren(...(tags.length ? tags.map(row) : [make('li', {}, 'No tags yet')]));", "turn(0, tags);"),
        append="""
const next = section.appendChild(make('button', {}, '次へ'));
function turn(page, tags) {
  const all = [...[...'ABCDEFGHI'].map((name) => make('li', {}, make('span', {}, name))), ...tags.map(row)];
  list.replaceChildren(...all.slice(page * 4, page * 4 + 4));
  Object.assign(next, { disabled: page * 4 + 4 >= all.length, onclick: () => turn(page + 1, tags) });
}""",
    ),
    "another button once there is a row": changed(
        TAGS,
        ("function show(tags) {", "function show(tags) {\n  add.textContent = tags.length ? 'One more' : 'Begin';"),
    ),
    "a last look": changed(
        TAGS,
        ("edit('New tag', '', create)", "wizard()"),
        append="""
function wizard() {
  const pages = [make('input', { ariaLabel: 'Search name' }), make('input', { ariaLabel: 'Count' }), make('p')];
  const form = make('form', {}, ...pages, make('button', {}, 'Next'));
  let page = 0;
  const draw = () => pages.forEach((part, number) => (part.hidden = number !== page));
  form.onsubmit = (event) => {
    event.preventDefault();
    pages[2].textContent = pages[0].value;
    if (++page < 3) draw();
    else create(pages[0].value).then(() => form.remove());
  };
  draw();
  section.append(form);
}""",
    ),
    "wizard": changed(
        TAGS,
        ("edit('New tag', '', create)", "wizard()"),
        append="""
function wizard() {
  const name = make('input', { ariaLabel: 'Tag name' });
  const rest = [make('input', { ariaLabel: 'Owner', type: 'email', required: true }),
                make('input', { ariaLabel: 'Until', type: 'date', min: '2030-01-01', required: true }),
                make('select', { ariaLabel: 'Hue', required: true }, new Option('', ''), new Option('Red'))];
  const form = make('form', {}, name, make('button', {}, 'Next'));
  form.onsubmit = (event) => {
    event.preventDefault();
    if (name.isConnected) form.replaceChildren(...rest, make('button', {}, 'Create it'));
    else create(name.value).then(() => form.remove());
  };
  section.append(form);
}""",
    ),
}
THEME = """const dark = () => (document.body.style.background = '#f2f2f2');
document.querySelector('header').append(make('button', { onclick: dark }, 'Dim lights'));"""
DEAD = "document.querySelector('main').append(make('button', {}, 'Create label'));"
HIDDEN = changed(
    TAGS,
    (
        "document.querySelector('main').append(section);",
        "onkeydown = (e) => e.key === 'F2' && document.body.append(section);",
    ),
)


@pytest.fixture(scope="module")
def designs(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("designs")).with_scenario()
    return project.run(
        *(project.build(name.replace(" ", "-"), source) for name, source in DESIGNS.items()), "-k", FLOWS
    )


@pytest.mark.parametrize("design", DESIGNS)
def test_finds_every_flow_of(designs, design):
    label = f"dir-{design.replace(' ', '-')}"
    assert designs.losses(label) == {}, designs.output
    assert designs.items(label)["deleting_works"]["score"] == 1


def test_a_second_thing_is_made_by_a_control_that_the_empty_list_lacks(designs):
    trace = Trace.read(designs.build_file("trace.json", "dir-another-button-once-there-is-a-row"))
    assert (len(trace.created), trace.reopening[-1].target.name, trace.failures) == (2, "One more", ())


def test_a_list_that_keeps_nothing_loses_only_for_that_and_a_cancel_that_saves_is_caught(project):
    forgetful = (
        changed(TAGS, ("api(", "kept("))
        + """
function kept(method, path, thing) {
  const others = (window.tags ?? []).filter(({ id }) => `tags/${id}` !== path);
  return Promise.resolve((window.tags = thing ? [...others, { ...thing, id: thing.name }] : others));
}"""
    )
    saves = changed(TAGS, ("'', create)", "'', create).form.lastChild.replaceWith(make('button', {}, 'Cancel'))"))
    selected = f"{FLOWS} or reload or second or load_is_told or be_left"
    outcome = project.with_scenario().run(
        project.build("forgetful", forgetful), project.build("saves", saves), "-k", selected
    )
    assert outcome.losses("dir-forgetful") == {"survives_a_reload": 0}, outcome.output
    assert outcome.losses("dir-saves") == {"editor_can_be_left": 0.5}, outcome.output


def test_a_feature_that_creates_nothing_is_scored_with_its_intent_unchecked(project):
    project.with_scenario(flows=())
    outcome = project.run(project.build("theme", THEME), project.build("dead", DEAD))
    theme = outcome.cell("dir-theme")
    assert (outcome.status, theme["mean"], outcome.cell("dir-dead")["mean"]) == (0, 1, 0), outcome.output
    assert theme["builds"][0]["intent_checked"] is False
    assert "cannot tell whether the brief was met" in theme["notes"][0]


def test_doing_nothing_earns_nothing_and_a_build_that_does_not_boot_scores_zero(project):
    project.with_scenario()
    broken = project.build("broken", **{"server.py": "raise SystemExit('no database')"})
    outcome = project.run(project.build("dead", DEAD), "--pxbench-agent=nop", broken)
    assert set(outcome.losses("dir-dead").values()) == set(outcome.losses("nop").values()) == {"not_attempted"}
    assert (outcome.status, [cell["mean"] for cell in outcome.summary["cells"]]) == (0, [0, 0, 0])
    (case,) = outcome.items("dir-broken")["creating_works"]["cases"]
    assert "no database" in (outcome.folder / case["evidence"][0]).read_text()


def test_what_cannot_be_reached_is_an_error_until_the_scenario_gives_the_steps(project):
    project.with_scenario(ONE_SCRIPT)
    first = project.run(project.build("hidden", HIDDEN))
    assert (first.status, first.cell()["mean"], first.cell()["bounds"]) == (3, None, [0, 1])
    assert "[[discovery.reach]]" in first.output

    with (project.scenario / "scenario.toml").open("a") as file:
        file.write('[[discovery.reach]]\nsteps = [{ press = "F2" }]\n')
    second = project.run(f"--pxbench-rescore={first.folder}")
    assert (second.status, second.cell()["mean"]) == (0, 1), second.output


def test_running_out_of_steps_is_an_error(project):
    project.with_scenario(ONE_SCRIPT, extra="[discovery]\nmax_steps = 6\n")
    many = "for (const c of 'abcdefgh') section.append(make('p', {}, make('button', { className: c }, c)));"
    outcome = project.run(project.build("it", TAGS + many))
    assert outcome.status == 3, outcome.output
    assert "ran out of steps after 6" in outcome.output


@pytest.mark.sweep
def test_a_form_that_refuses_plausible_values_is_an_error_until_the_scenario_gives_one(project):
    project.with_scenario(ONE_SCRIPT)
    code = "make('input', { ariaLabel: 'Cost centre', required: true, pattern: 'CC-[0-9]+' })"
    first = project.run(project.build("it", changed(TAGS, ("'', create)", f"'', create).form.prepend({code})"))))
    assert (first.status, "[discovery.values]" in first.output) == (3, True), first.output

    with (project.scenario / "scenario.toml").open("a") as file:
        file.write('[discovery.values]\n"cost centre" = "CC-7"\n')
    assert project.run(f"--pxbench-rescore={first.folder}").cell()["mean"] == 1


def test_something_sent_out_of_the_users_sight_is_not_called_broken(project):
    project.with_scenario(ONE_SCRIPT, flows=["create"])
    outcome = project.run(
        project.build("it", changed(TAGS, ("show(await api('POST', 'tags'", "(await api('POST', 'mail'")))
    )
    assert (outcome.status, "leave `flows` out" in outcome.output) == (3, True), outcome.output


@pytest.mark.sweep
def test_a_build_that_needs_a_file_from_a_cdn_is_an_error_until_it_has_a_stand_in(project):
    project.with_scenario(ONE_SCRIPT).write("scenarios/tags/copy.js", TAGS)
    url = "https://cdn.invalid/tags.js"
    first = project.run(project.build("it", f"document.head.append(make('script', {{ src: '{url}' }}))"))
    assert (first.status, f"The build loads {url}" in first.output) == (3, True), first.output

    with (project.scenario / "scenario.toml").open("a") as file:
        file.write(f'[host.stand_ins]\n"{url}" = "copy.js"\n')
    assert project.run(f"--pxbench-rescore={first.folder}").cell()["mean"] == 1


def test_a_list_that_comes_with_entries_needs_no_empty_state(project):
    seeded = changed(TAGS, ("(tags.length ? tags.map(row) : [make('li', {}, 'No tags yet')])", "plain(tags)"))
    seeded += "function plain(tags) { return [{ name: 'Seeded' }, ...tags].map((tag) => make('li', {}, tag.name)); }"
    outcome = project.with_scenario().run(project.build("it", seeded), "-k", "empty_state")
    assert outcome.items()["has_an_empty_state"]["state"] == "not_applicable", outcome.output


def test_a_blank_app_scores_zero_but_one_that_is_slow_to_draw_is_waited_for(project):
    project.with_scenario(ONE_SCRIPT)
    slow = """
document.body.style.visibility = 'hidden';
const later = new Blob(['setTimeout(() => postMessage(1), 300)']);
new Worker(URL.createObjectURL(later)).onmessage = () => document.body.removeAttribute('style');"""
    blank = project.build("blank", **{"index.html": "<div id=root></div>"})
    outcome = project.run(blank, project.build("slow", TAGS + slow))
    assert [cell["mean"] for cell in outcome.summary["cells"]] == [0, 1], outcome.output
    assert "None of its pages works: / is blank" in outcome.output


def test_a_box_that_listens_for_its_buttons_is_no_control(project):
    project.with_scenario(flows=["create"])
    box = "section.appendChild(make('div', {}, make('p', {}, 'No more today'))).addEventListener('click', () => {});"
    outcome = project.run(project.build("it", TAGS + box), "-k", "works_by_keyboard")
    assert (outcome.items()["works_by_keyboard"]["score"], outcome.losses()) == (1, {}), outcome.output


BOARD = """
const lanes = { Planned: ['Sweep yard', 'Paint gate'], Started: ['Oil hinges', 'Fix tap'], Finished: ['Mow', 'Weed'] };
const board = make('div'), sought = make('input', { type: 'search', ariaLabel: 'Find', oninput: drawBoard });
const card = (name) => make('li', {}, make('b', {}, name), make('p', {}, 'Chore'));
function drawBoard() {
  board.replaceChildren(...Object.entries(lanes).map(([lane, names]) => {
    const found = names.filter((name) => name.toLowerCase().includes(sought.value.trim().toLowerCase()));
    const cards = found.length ? make('ul', {}, ...found.map(card)) : make('p', {}, 'Nothing is in this lane');
    return make('section', {}, make('h3', {}, lane), cards);
  }));
}
drawBoard();
document.querySelector('main').append(sought, board);
"""


def test_a_board_that_a_search_nearly_empties_is_still_a_list_of_cards(project):
    outcome = project.with_scenario(flows=["search"]).run(project.build("it", BOARD), "-k", "searching")
    assert outcome.items()["searching_works"]["score"] == 1, outcome.output


def test_buttons_behind_a_long_list_in_a_dialog_can_be_reached(project):
    picker = """
const tick = (n) => make('li', {}, make('label', {}, make('input', { type: 'checkbox' }), `Beast ${n}`));
const many = make('dialog', { ariaLabel: 'Beasts' },
  make('ul', { style: 'max-height: 300px; overflow: auto' }, ...Array.from({ length: 200 }, (_, n) => tick(n))),
  make('button', { onclick: () => many.close() }, 'Cancel'));
document.querySelector('main').append(many, make('button', { onclick: () => many.showModal() }, 'Choose beasts'));
"""
    project.with_scenario(flows=[])
    outcome = project.run(project.build("it", picker), "-k", "works_by_keyboard")
    assert outcome.items()["works_by_keyboard"]["score"] == 1, outcome.output


def test_marking_an_entry_as_done_is_no_unguarded_deletion(project):
    feature = changed(
        TAGS, ("confirm('Delete this tag?') && ", ""), ("remove }, 'Delete')", "remove }, 'Mark mended')")
    )
    outcome = project.with_scenario(flows=["create"]).run(project.build("it", feature), "-k", "loss_is_confirmed")
    assert outcome.items()["loss_is_confirmed_or_undoable"]["state"] == "not_applicable", outcome.output


def test_a_row_that_turns_into_its_form_is_not_taken_for_deleted(project):
    in_place = """
const beasts = make('table', {}, ...['Otter', 'Stoat', 'Vole', 'Shrew'].map((name, count) => {
  const form = make('form', {}, make('input', { ariaLabel: 'Seen', type: 'number' }), make('button', {}, 'Keep'));
  form.onsubmit = (event) => (event.preventDefault(), form.closest('tr').replaceWith(row));
  const open = () => row.replaceWith(make('tr', {}, make('td', { colSpan: 3 }, form)));
  const row = make('tr', {}, make('th', {}, name), make('td', {}, `${count} seen`),
    make('td', {}, make('button', { onclick: open }, 'Count again')));
  return row;
}));
document.querySelector('main').append(beasts);
"""
    outcome = project.with_scenario(flows=[]).run(project.build("it", in_place), "-k", "changes_are_kept")
    assert (outcome.status, outcome.losses()) == (0, {}), outcome.output


@pytest.mark.parametrize(("spacing", "score"), [(40, 1), (0, 0.5)])
def test_a_small_target_is_not_blamed_for_the_bar_that_it_scrolls_under(project, spacing, score):
    feature = f"""
const at = (top) => `position: absolute; left: 200px; top: ${{top}}px; margin: 0; width: 13px`;
const tick = (ariaLabel, top) => make('input', {{ type: 'checkbox', ariaLabel, style: at(top) }});
const onward = make('button', {{ style: 'position: absolute; inset: 0 auto 0 215px; margin: 0' }}, 'Go on');
const bar = make('div', {{ style: 'position: sticky; bottom: 0; height: 60px; background: white' }}, onward);
document.querySelector('main').append(tick('Otter', 500), tick('Stoat', 514 + {spacing}), tick('Vole', 792));
document.body.append(make('div', {{ style: 'height: 2000px' }}), bar);
document.body.style.cssText = 'margin: 0; padding: 0; max-width: none';
"""
    outcome = project.with_scenario(flows=[]).run(project.build("it", feature), "-k", "passes_axe")
    assert outcome.items()["passes_axe"]["score"] == score, outcome.output
