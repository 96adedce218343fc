"""A list is looked at with no row, one and many."""

import pytest

from tests.support.project import TAGS, changed
from tests.support.seedbank import broken_laws

pytestmark = pytest.mark.slow
IN_ONE_LINE = changed(
    TAGS,
    ("name, rename, make('button', { onclick: remove }, 'Delete'))", "name)"),
    ("function show(tags) {", "function show(tags) {\n  count.textContent = `${tags.length} tags`;"),
    append="""
const count = section.appendChild(make('p'));
styled('.tags ul { display: flex; padding: 0 } .tags li { flex: none; width: 130px }');""",
)


def test_a_list_that_only_suits_two_rows_is_found_out(project):
    project.with_scenario(flows=["create"])
    outcome = project.run(project.build("it", IN_ONE_LINE), "-k", "flows_take or phone")
    assert sorted(broken_laws(outcome)) == ["every_list.it_fits_with_any_number_of_rows", "every_list.one_is_no_plural"]
    fits, plural = outcome.items()["flows_take_awkward_input"]["cases"][0]["findings"]
    assert (fits["problem"][:11], fits["steps"][-1]) == ("With 8 rows", "Make the window 375 px wide")
    assert plural["problem"] == "With one row, it says “1 tags”."
