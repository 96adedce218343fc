"""Features that look like a flow and are none, so that its laws must not be held against them."""

import pytest

from tests.support.seedbank import broken_laws

pytestmark = pytest.mark.slow
LOOKS_A_NAME_UP = """
const field = make('input', { ariaLabel: 'Tag to pin' }), answer = make('p');
const pin = async (event) => {
  event.preventDefault();
  const name = field.value;
  field.value = '';
  await api('GET', 'tags');
  answer.textContent = `No tag is called “${name}”.`;
};
document.querySelector('main').append(make('form', { onsubmit: pin }, field, make('button', {}, 'Add'), answer));
"""
DECIDES_ROW_BY_ROW = """
const choice = (ariaLabel, ...texts) => make('select', { ariaLabel }, ...texts.map((text) => make('option', {}, text)));
const row = (name) => {
  const [owner, size] = [choice('Owner', 'Ann', 'Bo'), choice('Size', 'Small', 'Large')];
  const keep = () => {
    localStorage[name] = `${owner.value}, ${size.value}`;
    show();
  };
  return make('li', {}, make('b', {}, name), owner, size, make('button', { onclick: keep }, 'Keep'));
};
const list = make('ul');
const names = ['Alder', 'Birch', 'Cedar', 'Elm', 'Fir'];
const show = () => list.replaceChildren(...names.filter((name) => !localStorage[name]).map(row));
document.querySelector('main').append(make('section', {}, make('h2', {}, 'To decide'), list));
show();
"""


def test_quoting_a_name_creates_nothing_and_choices_in_a_row_may_wait_for_its_button(project):
    project.with_scenario(flows=())
    builds = project.build("quotes", LOOKS_A_NAME_UP), project.build("drafts", DECIDES_ROW_BY_ROW)
    outcome = project.run(*builds, "-k", "survives_a_reload or toggling or changes_are")
    assert outcome.status == 0, outcome.output
    assert [broken_laws(outcome, label) for label in ("dir-quotes", "dir-drafts")] == [{}, {}], outcome.output
