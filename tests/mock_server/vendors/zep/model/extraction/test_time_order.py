"""Zep's timestamps have no trailing zeros, so their order as text is not their order in time."""

import pytest

TIMES = [f"2030-01-01T00:00:{second}Z" for second in ("55", "55.9", "55.96", "55.961")]
CITIES = ["Lisbon", "Porto", "Rome", "Oslo"]


@pytest.fixture(autouse=True)
def moves(mock, ada):
    for time, city in zip(TIMES, CITIES, strict=True):
        mock.control("POST /clock", {"set": time})
        ada.says(f"I live in {city}")


def test_each_fact_is_ended_by_the_next_in_time(ada):
    ends = {edge["valid_at"]: edge.get("invalid_at") for edge in ada.search()}
    assert [ends[time] for time in TIMES] == [*TIMES[1:], None]


@pytest.mark.parametrize("order_by", ["created_at", "valid_at"])
def test_lists_and_their_cursors_follow_the_time(ada, order_by):
    order = {"order_by": order_by, "direction": "asc"}
    edges = list(ada.edges(**order).values())
    assert [edge[order_by] for edge in edges] == TIMES
    assert list(ada.edges(**order, uuid_cursor=edges[1]["uuid"]).values()) == edges[2:]


def test_a_date_filter_follows_the_time(ada):
    later = {"created_at": [[{"comparison_operator": ">", "date": TIMES[1]}]]}
    assert {edge["created_at"] for edge in ada.search(search_filters=later)} == set(TIMES[2:])
