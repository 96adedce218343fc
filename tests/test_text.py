from hypothesis import given
from hypothesis import strategies as st

from pytest_pxbench.records.cases import Case, State
from pytest_pxbench.text import printable, redact, slug, variables


def test_no_secret_reaches_a_record(tmp_path, monkeypatch):
    monkeypatch.setenv("ACCESSKEY", 'zebra"crossing\\12')
    Case(state=State.ERROR, found='It said zebra"crossing\\12.').save(tmp_path / "case.json")
    assert Case.model_validate_json((tmp_path / "case.json").read_text()).found == "It said [redacted ACCESSKEY]."


@given(st.text())
def test_any_text_is_safe_as_a_folder_name_and_on_a_terminal(text):
    assert slug(text).strip(".")
    assert not set(slug(text)) & set("/\\[]: ")
    assert not set(printable(f"\x1b[2J{text}\r")) & set("\x1b\r\x9b")


def test_a_variable_that_goes_while_the_environment_is_read_is_no_error(monkeypatch):
    class Changing(dict):
        def __iter__(self):
            return iter(["GONE_API_KEY", "KEPT"])

    with monkeypatch.context() as patched:
        patched.setattr("os.environ", Changing(KEPT="1"))
        read = variables(), redact("text")
    assert read == ({"KEPT": "1"}, "text")
