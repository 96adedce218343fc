"""Reads from writes, and what changes by itself from what does not."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pytest_pxbench.builds.operations import described
from pytest_pxbench.exploration.volatile import volatile_places


@pytest.mark.parametrize(
    ("body", "key", "writes"),
    [
        (json.dumps({"query": "{ tags { id } }"}), "POST /api query tags", False),
        (json.dumps({"query": "query Tags($n: Int) { tags { id } }"}), "POST /api query Tags", False),
        (json.dumps([{"query": "mutation { addTag { id } }"}]), "POST /api mutation addTag", True),
        (
            json.dumps({"type": "subscribe", "payload": {"query": "subscription { tags }"}}),
            "POST /api subscription tags",
            False,
        ),
        (json.dumps({"query": "red shoes"}), "POST /api", True),
        (json.dumps({"method": "tags.add", "id": 7}), "POST /api tags.add", True),
        ('42["add tag",{"name":"a"}]', "POST /api add tag", True),
        ("name=a", "POST /api", True),
        ("[" * 100_000, "POST /api", True),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_request_is_known_by_what_its_body_asks(body, key, writes):
    request = described("POST", "/api?page=2", "data", body)
    assert (request.key, request.writes) == (key, writes)


@given(st.text())
def test_no_body_reaches_the_trace(body):
    assert "body" not in described("POST", "/sign-in", "data", body).model_dump()


@given(st.lists(st.text(min_size=1), unique=True, max_size=8), st.data())
def test_only_an_adverts_place_is_volatile(marks, data):
    steady = [(f"place {number}", "p", f"steady {mark}") for number, mark in enumerate(marks)]
    adverts = data.draw(st.lists(st.integers(0, 3), min_size=2, max_size=6))
    readings = [[*steady, ("aside", "a", f"advert {advert}")] for advert in adverts]
    assert volatile_places(readings) == ({"aside|a"} if len(set(adverts)) > 1 else set())
