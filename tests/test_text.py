import json

from hypothesis import given
from hypothesis import strategies as st

from pytest_pxbench.records.cases import Case, Finding, State, ToolCall
from pytest_pxbench.redaction import redact
from pytest_pxbench.text import printable, slug, variables, well_formed_json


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


any_text = st.text(st.characters(codec=None) | st.sampled_from("\ud83c\udf89"), max_size=20)


@given(any_text, st.recursive(any_text, lambda inner: st.dictionaries(any_text, inner, max_size=2), max_leaves=3))
def test_any_text_can_be_stored_and_read_again(tmp_path_factory, text, arguments):
    call = ToolCall(step=1, tool=text, arguments={"a": arguments}, result=text)
    path = tmp_path_factory.getbasetemp() / "case.json"
    Case(state=State.ERROR, found=text, findings=[Finding(problem=text, steps=[text])], log=[call]).save(path)
    found = Case.model_validate_json(path.read_bytes()).found
    assert [c for c in found if c < "\ud800"] == [c for c in text if c < "\ud800"]
    assert printable(text) == printable(found)


def test_a_models_arguments_are_cut_off_where_they_could_not_be_read_again():
    deep = well_formed_json(json.loads('{"a":' * 400 + "1" + "}" * 400))
    call = ToolCall(step=1, tool="a", arguments=deep, result="")
    assert ToolCall.model_validate_json(call.storable().model_dump_json()) == call
