"""An assertion fails on its defect whatever else the page holds, and passes on each usual fix."""

import pytest

from pytest_pxbench.assertions import content, looks
from pytest_pxbench.assertions.watch import Watch
from tests.support.dissent import chromium, page  # noqa: F401

pytestmark = pytest.mark.slow
ANOTHER_LIST = """<h2>Loans</h2><table><caption style="position: absolute; width: 1px; height: 1px; overflow: hidden">
Loans of the drill</caption><thead><tr><th>Member<tbody><tr><td>Grace<td>April</table>"""


def holds(page, markup, assertion, *arguments):  # noqa: F811
    page.set_content(markup)
    watch = Watch(page)
    watch.read()
    try:
        assertion(watch, *arguments)
    except AssertionError:
        return False
    return True


@pytest.mark.parametrize("message", ["", "<p>None yet</p>", "<ul><li>None yet</ul>", "<table><td>None yet</table>"])
def test_an_empty_list_must_say_so_in_sight(page, message):  # noqa: F811
    markup = f"<h2>Repairs</h2>{message}{ANOTHER_LIST}"
    assert holds(page, markup, content.says_more_under, "Repairs", "Repairs", "Loans") is bool(message)


@pytest.mark.parametrize(("style", "shows"), [("outline: none", False), ("", True)])
def test_a_namesake_with_a_focus_ring_does_not_cover_for_a_control_without(page, style, shows):  # noqa: F811
    markup = f'<p><a href="#">Edit</a></p><p><a href="#" style="{style}">Edit</a></p>'
    assert holds(page, markup, looks.shows_focus, "a", "Edit") is shows


@pytest.mark.parametrize("name", ["", "Close"])
def test_another_button_without_a_name_does_not_keep_a_finding_open(page, name):  # noqa: F811
    markup = f'<button class="icon menu"></button><button class="icon close" aria-label="{name}"></button>'
    assert holds(page, markup, looks.passes_axe, "button", "", "button-name", "icon", "close") is bool(name)
