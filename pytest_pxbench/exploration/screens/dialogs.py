"""Reading a dialog that has a list of its own as if it were a page."""

from pytest_pxbench.exploration import values
from pytest_pxbench.exploration.keyboard import open_dialog
from pytest_pxbench.records.view import View


def title_of(view: View) -> str:
    """The first text of the topmost dialog, by which it is known on another load. Empty if none is open."""
    dialog = open_dialog(view)
    return next((values.shape(text.text) for text in view.texts if dialog is not None and text.overlay == dialog), "")


def within(title: str, view: View) -> View:
    """Of the page behind it, only the messages stay. Once it has closed, the view is of another page."""
    dialog = next((t.overlay for t in view.texts if t.overlay is not None and values.shape(t.text) == title), None)
    inside = {"overlay": None, "container": "", "place": "content"}
    rows = {text.row for text in view.texts if dialog is not None and text.overlay == dialog}
    controls = (c for c in view.controls if dialog is not None and (c.overlay is not None or c.live))
    texts = (text for text in view.texts if text.overlay is not None or not text.in_row)
    return View(
        address=view.address,
        page=view.page if dialog is not None else f"{view.page}, with the dialog closed",
        language=view.language,
        controls=tuple(c.model_copy(update=inside) if c.overlay == dialog else c for c in controls),
        texts=tuple(t.model_copy(update={"overlay": None}) if t.overlay == dialog else t for t in texts),
        tables=tuple(table for table in view.tables if table.rows and table.rows[0].id in rows),
        collections=view.collections,
        marks=view.marks,
    )
