"""A finding as a pytest-playwright test that needs nothing of this package."""

import ast
import inspect
import re
import textwrap
from collections.abc import Iterator
from functools import cache
from pprint import pformat

from pytest_pxbench.assertions import content, looks, watch
from pytest_pxbench.assertions.calls import function_of
from pytest_pxbench.browser.files import as_upload
from pytest_pxbench.browser.launch import PROGRAMS
from pytest_pxbench.browser.window import DESKTOP_WIDTH, HEIGHT
from pytest_pxbench.errors import Refusal
from pytest_pxbench.records.findings import Replay
from pytest_pxbench.records.fixes import Fix
from pytest_pxbench.records.steps import ROW, Step, Steps, Target, goto
from pytest_pxbench.scenario.loader import Scenario
from pytest_pxbench.scenario.settings import recorded
from pytest_pxbench.text import one_line, printable

_OF_THE_PAGE = {
    "goto": "page.goto({value!r})",
    "press": "page.keyboard.press({value!r})",
    "back": "page.go_back()",
    "reload": "page.reload()",
    "scroll": "page.mouse.wheel(0, 100_000)",
    "wait": "page.wait_for_timeout(5000)",
    "mend": "page.unroute_all()",
}
_OF_A_CONTROL = {
    "click": "click()",
    "check": "click()",
    "decline": "click()",
    "dblclick": "dblclick()",
    "twice": "dblclick()",
    "rightclick": "click(button='right')",
    "hover": "hover()",
    "fill": "fill({value!r})",
    "select": "select_option(label={value!r})",
}
_NEED_NO_WAIT = ("fault", "mend", "wait", "hover")
# `pxbench setup` does not install Playwright's own Chromium on a machine that has another.
_LAUNCHING = f'''@pytest.fixture(scope="session")
def browser_type_launch_args(browser_type_launch_args, browser_type):
    """Where Playwright has no Chromium of its own, use the system's."""
    given = browser_type_launch_args
    if browser_type.name != "chromium" or "channel" in given or Path(browser_type.executable_path).exists():
        return given
    names = {PROGRAMS!r}
    fitting = (name for name in names if given.get("headless", True) or "headless" not in name)
    return {{"executable_path": next(filter(None, map(shutil.which, fitting)), None), **given}}'''


def signing_in(scenario: Scenario) -> Steps:
    """On fresh data, where the account may have to be made first."""
    host = scenario.settings.host
    steps = recorded(host.sign_up or host.sign_in)
    return (goto(host.pages[0]), *steps) if steps and steps[0].action != "goto" else steps


def plain_test(fix: Fix, replay: Replay, sign_in: Steps) -> str:
    *way, last = (*sign_in, *replay.steps)
    lines = [f"page.set_viewport_size({_window(DESKTOP_WIDTH)})", "watch = Watch(page)"]
    lines += [line for step in way for line in _taken(step)]
    lines += ["watch.before_the_last_step()", *_taken(last), "watch.read()"]
    for step in replay.turns:
        turn = f"turn_the_page(watch, {_locator(step.target)})" if step.target else None
        lines += [turn] if turn else [*_taken(step), "watch.read()"]
    for assertion in replay.assertions:
        arguments = ", ".join(["watch", *(pformat(each, compact=True, width=100) for each in assertion.arguments)])
        lines += f"{function_of(assertion).__name__}({arguments})".split("\n")
    said = [f"Found: {fix.problem}", f"Expected: {fix.expected}"]
    comments = [f"# {line}" for text in said for line in textwrap.wrap(one_line(printable(text), 600), 110)]
    name = re.sub(r"\W+", "_", f"{fix.items[0].partition('/')[2]}_{fix.id}")
    test = f"def test_{name}(page: Page) -> None:\n" + "".join(f"    {line}\n" for line in (*comments, *lines))
    imports, helpers = _needed_by(f"{test}\n{_LAUNCHING}")
    head = '"""Start the app on fresh data, and run: pytest --base-url=ADDRESS THIS_FILE"""'
    return "\n\n\n".join([f"{head}\n\n{imports}", test.rstrip(), _LAUNCHING, *helpers]) + "\n"


def _window(width: int) -> str:
    return repr({"width": width, "height": HEIGHT})


def _locator(target: Target) -> str:
    more = ([f"row={target.row!r}"] if target.row else []) + ([f"nth={target.ordinal}"] if target.ordinal else [])
    return f"control({', '.join(['page', repr(target.role), repr(target.name), *more])})"


def _taken(step: Step) -> Iterator[str]:
    answers = step.action == "decline" or (step.action == "click" and step.value)
    if answers:
        yield f"watch.answer = {None if step.action == 'decline' else step.value!r}"
    yield from _action(step)
    if step.action not in _NEED_NO_WAIT:
        yield "watch.rest()"
    if answers:
        yield "watch.answer = ''"


def _action(step: Step) -> Iterator[str]:
    action, value, control = step.action, step.value, _locator(step.target) if step.target else ""
    if action in _OF_THE_PAGE:
        yield _OF_THE_PAGE[action].format(value=value)
    elif action in _OF_A_CONTROL and control:
        yield f"{control}.{_OF_A_CONTROL[action].format(value=value)}"
    elif action == "resize":
        yield f"page.set_viewport_size({_window(int(value))})"
    elif action == "fault":
        reads = [next(part for part in key.split() if part.startswith("/")) for key in step.requests]
        yield f"fail_requests(page, {value!r}, {reads!r})"
    elif action == "upload":
        yield f"upload(page, {control}, {as_upload(value)!r})"
    elif action == "choose":
        yield from (f"{control}.click()", "page.get_by_role('option').filter(visible=True).nth(1).click()")
    elif action == "drag":
        yield f"{control}.drag_to({_locator(Target(role=ROW, name=value))})"
    else:
        raise Refusal(f"The step “{step}” cannot be written as a plain test. Use `pxbench replay` for this finding.")


@cache
def _definitions() -> tuple[dict[str, str], dict[str, tuple[str, str]]]:
    """The source of each helper, and the module and name of each import, by the name that they define."""
    helpers, imports = dict[str, str](), {name: ("", name) for name in ("pytest", "shutil")}
    for module in (content, looks, watch):
        source = inspect.getsource(module)
        for node in ast.parse(source).body:
            if isinstance(node, ast.Import):
                imports |= {each.name: ("", each.name) for each in node.names}
            elif isinstance(node, ast.ImportFrom) and not str(node.module).startswith("pytest_pxbench"):
                imports |= {each.name: (str(node.module), each.name) for each in node.names}
            elif isinstance(node, ast.FunctionDef | ast.ClassDef | ast.Assign):
                name = ast.unparse(node.targets[0]) if isinstance(node, ast.Assign) else node.name
                helpers[name] = str(ast.get_source_segment(source, node))
    return helpers, imports


def _needed_by(test: str) -> tuple[str, list[str]]:
    """The imports, and the helpers that the test uses directly or through others."""
    helpers, imports = _definitions()
    used, waiting = set[str](), [test]
    while waiting:
        names = {node.id for node in ast.walk(ast.parse(waiting.pop())) if isinstance(node, ast.Name)} - used
        used |= names
        waiting += [helpers[name] for name in names & helpers.keys()]
    by_module: dict[str, list[str]] = {}
    for module, name in sorted(imports[name] for name in used & imports.keys()):
        by_module.setdefault(module, []).append(name)
    lines = [f"import {name}" for name in by_module.pop("", [])]
    lines += [f"from {module} import {', '.join(names)}" for module, names in by_module.items()]
    # A class comes before the functions whose annotations name it.
    needed = sorted((name for name in helpers if name in used), key=lambda name: not name[0].isupper())
    return "\n".join(lines), [helpers[name] for name in needed]
