"""Reading a dialog that has a list of its own as if it were a page."""

from pytest_pxbench.exploration.keyboard import open_dialog
from pytest_pxbench.records.view import Control, Text, View

CLOSED = ", with the dialog closed"


def title_of(view: View) -> str:
    """The first text of the topmost dialog, by which it is known on another load. Empty if none is open."""
    dialog = open_dialog(view)
    return next((text.text for text in view.texts if dialog is not None and text.overlay == dialog), "")


def within(title: str, view: View) -> View:
    """Once the dialog has closed, the view is of another page."""
    dialog = next((text.overlay for text in view.texts if text.overlay is not None and text.text == title), None)

    def control(each: Control) -> Control:
        if dialog is not None and each.overlay == dialog:
            return each.model_copy(update={"overlay": None, "container": "", "place": "content"})
        # The page's own stay, out of use, since steps number a control among all that have its name.
        is_at_hand = dialog is not None and (each.overlay is not None or each.live)
        return each if is_at_hand else each.model_copy(update={"disabled": True})

    def text(each: Text) -> Text:
        if each.overlay is not None:
            return each.model_copy(update={"overlay": None}) if each.overlay == dialog else each
        # The page behind may tell of a failure, but its figures need not follow until the dialog closes.
        return each.model_copy(update={"live": True, "in_row": True})

    rows = {each.row for each in view.texts if dialog is not None and each.overlay == dialog}
    return View(
        address=view.address,
        page=view.page if dialog is not None else view.page + CLOSED,
        language=view.language,
        controls=tuple(map(control, view.controls)),
        texts=tuple(text(each) for each in view.texts if each.overlay is not None or not each.in_row),
        tables=tuple(table for table in view.tables if table.rows and table.rows[0].id in rows),
        collections=view.collections,
        marks=view.marks,
    )
