import pytest

from pytest_pxbench.judging.flow_tracker import FlowTracker
from pytest_pxbench.records.effects import Effect, Exchange
from pytest_pxbench.records.view import View


@pytest.mark.parametrize(
    ("method", "path", "tried"),
    [("DELETE", "/tags/1", {"delete"}), ("POST", "/tags/1/delete", {"delete"}), ("POST", "/tags/1/pin", set())],
)
def test_a_delete_is_known_by_its_request_where_the_control_is_not(method, path, tried):
    tracker, view = FlowTracker(), View(address="/", page="/")
    tracker.acted(view, None, "", Effect(requests=[Exchange(method=method, path=path, kind="page", status=200)]), view)
    assert tracker.tried == tried
