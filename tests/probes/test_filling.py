"""Forms whose fields are more than a box to type in."""

import pytest

from tests.support.project import ONE_SCRIPT, TAGS, changed

pytestmark = pytest.mark.slow
DEMANDING_FORM = """
function demanding() {
  const picked = {};
  const options = (name, words, choose) =>
    make('ul', { role: 'listbox' }, ...words.map((word) => make('li', { role: 'option', onclick(event) {
      picked[name] = word;
      choose(word);
      event.target.parentElement.remove();
    } }, word)));
  const shade = make('button', { type: 'button', role: 'combobox', ariaLabel: 'Shade' }, 'Pick one');
  shade.onclick = () => shade.after(options('shade', ['Teal', 'Rust'], (word) => (shade.textContent = word)));
  const owner = make('input', { role: 'combobox', ariaLabel: 'Keeper' });
  owner.oninput = () => owner.after(options('owner', ['Archive', 'Sales'], (word) => (owner.value = word)));
  const town = make('select', { ariaLabel: 'Town', onchange: () => town.after(street) });
  const street = make('input', { ariaLabel: 'Street' });
  const land = make('select', { ariaLabel: 'Land' }, new Option('', ''), new Option('North'));
  land.onchange = () => api('GET', 'notes').then(() => town.append(new Option('', ''), new Option('Hull')));
  const about = make('div', { contentEditable: 'true', role: 'textbox', ariaLabel: 'About' }, make('br'));
  const icon = make('input', { type: 'file', accept: '.jpg', required: true, ariaLabel: 'Icon' });
  const { input } = edit('New tag', '', async (name) => {
    await createImageBitmap(icon.files[0]);
    if (!(picked.shade && picked.owner && street.value && about.textContent)) throw new Error('Incomplete');
    await create(name);
  });
  input.parentElement.after(shade, owner, land, town, about, icon);
}
"""


def test_comboboxes_rich_text_a_file_and_fields_that_depend_on_others_are_filled(project):
    project.with_scenario(ONE_SCRIPT, flows=["create"])
    source = changed(TAGS, ("() => edit('New tag', '', create)", "demanding"), append=DEMANDING_FORM)
    outcome = project.run(project.build("it", source))
    assert (outcome.status, outcome.cell()["mean"]) == (0, 1), outcome.output
