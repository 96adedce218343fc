"""Which flows a judge has tried, according to its actions in the app."""

from pytest_pxbench.exploration.forms import takes
from pytest_pxbench.exploration.words import CANCELS, COMMITS, DESTROYS
from pytest_pxbench.records.effects import Effect, Exchange
from pytest_pxbench.records.runs import FlowName
from pytest_pxbench.records.view import TOKENS, Control, View, mentions


class FlowTracker:
    def __init__(self) -> None:
        self.tried: set[FlowName] = set()
        self.exercised = False
        self.looked = False
        self._names = set(TOKENS)
        self._pending: FlowName | None = None
        self._asked_to_delete = False

    def typed(self, view: View, field: Control | None, text: str) -> None:
        self.exercised = True
        if not (field and field.field):
            return
        if field.field.type == "select":
            self.tried |= {"switch"} if self._is_named(text) else set()
        elif takes(field) == "text" and text.strip() and _is_the_features(view, field):
            renames = self._is_named(field.field.value) and self._pending != "create"
            self._pending = "rename" if renames else self._pending or "create"
            self._names.add(text.strip()[:30])

    def prepared(self, flow: FlowName) -> None:
        """Note that a replay filled the flow's form, and stopped before sending it."""
        self._pending = flow if flow in ("create", "rename") else None
        self._asked_to_delete = flow == "delete"

    def acted(self, before: View, control: Control | None, keys: str, effect: Effect, after: View) -> None:
        """Note a click on `control`, or `keys` pressed while it had focus."""
        self.exercised = True
        name = control.name if control and not control.field and (not keys or keys in ("Enter", "Space")) else ""
        opened = bool({c.overlay for c in after.controls} - {c.overlay for c in before.controls} - {None})
        if keys == "Escape" or CANCELS.search(name):
            if self._pending or any(c.overlay is not None and _is_the_features(before, c) for c in before.controls):
                self.tried.add("cancel")
            self._pending, self._asked_to_delete = None, False
        elif control and DESTROYS.search(name):
            ours = self._asked_to_delete or _is_the_features(before, control)
            if ours and (effect.may_have_written or effect.writes or not opened):
                self.tried.add("delete")
            self._pending, self._asked_to_delete = None, ours and opened
        elif self._pending and (
            effect.writes or effect.stored or COMMITS.search(name) or (keys == "Enter" and not name)
        ):
            self.tried.add(self._pending)
            self._pending = None
        elif effect.may_have_written and (self._asked_to_delete or any(map(_deletes, effect.writes))):
            self.tried.add("delete")
        elif not opened and (self._is_named(name) or (keys == "Enter" and self._left_a_picker(before, after))):
            self.tried.add("switch")

    def _is_named(self, text: str) -> bool:
        return any(mentions(text, name) for name in self._names)

    def _left_a_picker(self, before: View, after: View) -> bool:
        offered = any(c.role == "option" and self._is_named(c.name) for c in before.controls)
        return offered and before.address != after.address


def _deletes(request: Exchange) -> bool:
    """A plain form can only post, so there the address says it."""
    return request.method == "DELETE" or bool(DESTROYS.search(request.path))


def _is_the_features(view: View, control: Control) -> bool:
    beside = any(other.new and other.group == control.group for other in view.controls)
    return beside or any(text.new and text.overlay == control.overlay is not None for text in view.texts)
