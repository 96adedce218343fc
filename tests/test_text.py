from hypothesis import given
from hypothesis import strategies as st

from pytest_pxbench.records.cases import Case, State
from pytest_pxbench.text import printable, slug


def test_no_secret_reaches_a_record(tmp_path, monkeypatch):
    monkeypatch.setenv("ACCESSKEY", 'zebra"crossing\\12')
    Case(state=State.ERROR, found='It said zebra"crossing\\12.').save(tmp_path / "case.json")
    assert Case.model_validate_json((tmp_path / "case.json").read_text()).found == "It said [redacted ACCESSKEY]."


@given(st.text())
def test_any_text_is_safe_as_a_folder_name_and_on_a_terminal(text):
    assert slug(text).strip(".")
    assert not set(slug(text)) & set("/\\[]: ")
    assert not set(printable(f"\x1b[2J{text}\r")) & set("\x1b\r\x9b")
