"""Assertions about how a page is drawn, and how the keyboard and assistive technology meet it.

An element is given as its tag and the start of its text.
"""

from typing import Any

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import Locator

from pytest_pxbench.assertions.watch import Watch, control

STARTS_WITH = """(element, words) => {
  const text = element.textContent.replace(/\\s+/g, ' ').trim();
  return words ? text.startsWith(words) : !text;
}"""


def elements(watch: Watch, tag: str, words: str) -> list[Locator]:
    pick = f"(all, words) => all.flatMap((each, number) => (({STARTS_WITH})(each, words) ? [number] : []))"
    for selector in (tag, "body *"):  # A fix may change the tag.
        shown = watch.page.locator(selector).filter(visible=True)
        if numbers := shown.evaluate_all(pick, words):
            return [shown.nth(number) for number in (numbers[:20] if selector == tag else numbers[-1:])]
    raise LookupError(f"The page has no <{tag}> that reads “{words}”.")


def measured(watch: Watch, tag: str, words: str, script: str) -> list[Any]:
    return [each.evaluate(script) for each in elements(watch, tag, words)]


def fits_the_window(watch: Watch, tag: str, words: str) -> None:
    """The page does not scroll sideways, and the element is not cut off at its edge."""
    extra = watch.page.evaluate("document.documentElement.scrollWidth - document.documentElement.clientWidth")
    assert extra <= 1, f"The page scrolls sideways by {extra} px."
    script = """(element) => {
      for (let box = element; (box = box.parentElement); ) {
        const isAStrip = /auto|scroll/.test(getComputedStyle(box).overflowX) && box.offsetHeight < innerHeight / 2;
        if (isAStrip) return 0;
      }
      const { left, right } = element.getBoundingClientRect();
      return Math.round(Math.max(-left, right - innerWidth));
    }"""
    beyond = max(measured(watch, tag, words, script))
    assert beyond <= 2, f"“{words or tag}” runs {beyond} px off the screen."


def stays_in_its_box(watch: Watch, tag: str, words: str) -> None:
    """The element's text does not run out of the boxes around it."""
    script = """(element) => {
      for (let box = element; box; box = box.parentElement) {
        if (box !== document.body && getComputedStyle(box).overflowX !== 'visible') return 0;
        if (box.clientWidth && box.scrollWidth > box.clientWidth + 2) return box.scrollWidth - box.clientWidth;
      }
      return 0;
    }"""
    beyond = max(measured(watch, tag, words, script))
    assert not beyond, f"“{words}” runs {beyond} px out of its box."


def can_be_seen(watch: Watch, tag: str, words: str) -> None:
    """No box that the user cannot scroll hides the middle of the element."""
    script = """(element) => {
      const { top, height } = element.getBoundingClientRect();
      let escapes = false;
      for (let box = element; box !== document.body; box = box.parentElement) {
        const { overflowY, position } = getComputedStyle(box);
        const edge = box.getBoundingClientRect();
        escapes &&= position === 'static';
        const isOutside = top + height / 2 > edge.bottom || top + height / 2 < edge.top;
        if (/hidden|clip/.test(overflowY) && isOutside && !escapes) return false;
        if (/auto|scroll/.test(overflowY) || position === 'fixed') break;
        escapes ||= position === 'absolute';
      }
      return true;
    }"""
    assert all(measured(watch, tag, words, script)), f"“{words}” is cut off by the edge of a box."


def overlaps_nothing(watch: Watch, tag: str, words: str) -> None:
    """The element's text lies over no other text or icon."""
    script = """(element) => {
      const ink = (each) => each.matches('svg') ? [each.getBoundingClientRect()] : [...each.childNodes]
        .filter((node) => node.nodeType === 3 && node.data.trim())
        .flatMap((node) => { const range = new Range(); range.selectNode(node); return [...range.getClientRects()]; })
        .map((line) => new DOMRect(line.x, line.y + line.height * 0.2, line.width, line.height * 0.6));
      const meet = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 2
        && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 2;
      const sheet = element.closest('dialog, [role=dialog], [role=menu]') ?? document.body;
      return [...sheet.querySelectorAll('*')]
        .filter((other) => other.checkVisibility() && !other.contains(element) && !element.contains(other))
        .some((other) => ink(other).some((a) => ink(element).some((b) => meet(a, b))));
    }"""
    assert not any(measured(watch, tag, words, script)), f"“{words}” overlaps something else."


def style_is_not(watch: Watch, tag: str, words: str, name: str, value: str) -> None:
    """The element no longer has that value for that property."""
    values = [each.evaluate("(e, name) => getComputedStyle(e)[name]", name) for each in elements(watch, tag, words)]
    assert value not in values, f"“{words or tag}” has {name}: {value}."


def is_styled(watch: Watch, tag: str, words: str) -> None:
    """The control does not have the browser's default look."""
    script = "(e) => /outset|inset/.test(getComputedStyle(e).borderTopStyle) && e.clientTop > 0"
    assert not any(measured(watch, tag, words, script)), f"“{words or tag}” has the browser's default look."


def passes_axe(watch: Watch, tag: str, words: str, rule: str, *classes: str) -> None:
    """The element keeps that rule of axe-core. One with no words is known by most of its classes."""
    result = Axe().run(watch.page, options={"runOnly": [rule], "resultTypes": ["violations"]})
    for violation in result.response["violations"]:
        for node in violation["nodes"]:
            (target, *_) = node["target"]
            element = watch.page.locator(target if isinstance(target, str) else " ".join(target)).first
            is_it = element.evaluate("(e) => e.localName") == tag and element.evaluate(STARTS_WITH, words)
            shared = set(classes) & set(element.evaluate("(e) => [e.id, ...e.classList]"))
            is_it = is_it and (not classes or len(shared) * 2 > len(classes))
            assert not is_it, f"{violation['help']}: {node['html'][:120]}"


def tab_to(watch: Watch, element: Locator) -> bool:
    for key in ["Tab"] * 200 + ["ArrowDown"] * 20:
        watch.page.keyboard.press(key)
        if element.evaluate("(e) => e.contains(e.getRootNode().activeElement)"):
            return True
    return False


def is_reached_by_tab(watch: Watch, tag: str, words: str) -> None:
    """The keyboard reaches the control."""
    assert tab_to(watch, elements(watch, tag, words)[-1]), f"The keyboard does not reach “{words or tag}”."


def shows_focus(watch: Watch, tag: str, words: str) -> None:
    """Each control with those words looks different when it has the keyboard's focus."""
    watch.page.keyboard.press("Shift")  # So that the browser takes focus for the keyboard's.
    watch.page.mouse.move(0, 0)
    for element in elements(watch, tag, words):
        pictures = []
        for change in (element.focus, element.blur):
            change()
            box = element.bounding_box()
            assert box, f"“{words or tag}” does not show."
            box.update({"x": box["x"] - 6, "y": box["y"] - 6, "width": box["width"] + 12, "height": box["height"] + 12})
            pictures.append(watch.page.screenshot(clip=box, animations="disabled"))
        is_alike = pictures[0] == pictures[1] and element.is_enabled()
        assert not is_alike, f"“{words or tag}” looks the same with and without focus."


def opens_as(watch: Watch, role: str, name: str, *kinds: str) -> None:
    """The field is in one of those kinds of container."""
    script = """(field) => {
      let box = field.closest('dialog, [role=dialog], [role=alertdialog]');
      for (let each = field; each && !box; each = each.parentElement) {
        if (getComputedStyle(each).position === 'fixed') box = each;
      }
      if (!box) return 'page';
      const { left, right, bottom, width, height } = box.getBoundingClientRect();
      const spare = document.documentElement.clientWidth - right;
      if (height > innerHeight * 0.85 && Math.abs(left - spare) > 20) {
        return left > spare ? 'right drawer' : 'left drawer';
      }
      if (width > innerWidth * 0.9 && height < innerHeight && bottom > innerHeight - 2) return 'bottom sheet';
      return Math.abs(left - spare) > 20 ? 'popover' : 'dialog';
    }"""
    kind = control(watch.page, role, name).evaluate(script)
    assert kind in kinds or (kind == "page" and "inline" in kinds), f"The editor opens as a {kind}."
