"""Ranking with a sentence model."""

import json
from datetime import UTC, datetime

import pytest

from memock.mock_server.memory.rankers import meaning
from memock.mock_server.memory.rankers.embedding import load_model
from memock.mock_server.memory.rankers.ranker import BuiltInRanker

NOON = datetime(2030, 5, 1, 12, tzinfo=UTC)
SAID = ("I play the saxophone", "I collect stamps", "I own a kayak", "I work at Acme")
QUERY = "boats"


@pytest.fixture
def ranker(embedding_model):
    return BuiltInRanker(load_model(embedding_model))


@pytest.fixture
def told(start, person):
    def told(**settings):
        ada = person("ada", on=start(empty=True, clock=NOON, **settings), first_name="Ada")
        ada.says(*SAID)
        return ada

    return told


def best(mock, query, scope="edges"):
    """The text of the first result, if that is a match."""
    body = {"user_id": "ada", "query": query, "scope": scope}
    found = mock.ok("POST /v2/graph/search", body)[scope][0]
    text = found.get("fact") or found.get("content") or found["name"]
    return text if found["score"] == 1 else None


def test_it_finds_what_shares_no_word_and_says_so(told, ranker):
    mock = told(ranker=ranker).mock
    found = [best(mock, QUERY, scope) for scope in ("edges", "episodes", "nodes")]
    assert found == ["Ada owns a kayak", "I own a kayak", "kayak"]
    row = mock.control(f"GET /dashboard/zep/search?user_id=ada&query={QUERY}")["rows"][0]
    assert row["reasons"][0].startswith("is close in meaning (0.")
    assert best(mock, "Acme") == "Ada works at Acme"
    assert best(mock, "?") is None


def test_an_older_record_is_found_by_its_words_alone(told, ranker, monkeypatch):
    monkeypatch.setattr(meaning, "_MOST_RECORDS", 1)
    mock = told(ranker=ranker).mock
    assert best(mock, QUERY) != "Ada owns a kayak"
    assert best(mock, "kayaks") == "Ada owns a kayak"


@pytest.mark.parametrize("had_model", [False, True])
def test_stored_data_works_with_a_model_and_without(
    told, start, stack, tmp_path, ranker, had_model
):
    rankers = {False: BuiltInRanker(), True: ranker}
    told(data=tmp_path, ranker=rankers[had_model])
    stack.close()
    mock = start(data=tmp_path, ranker=rankers[not had_model])
    assert best(mock, "kayaks") == "Ada owns a kayak"
    assert best(mock, QUERY) == (None if had_model else "Ada owns a kayak")


def test_the_same_calls_give_the_same_bytes_and_store_nothing_more(told, ranker):
    one, other, plain = told(ranker=ranker), told(ranker=ranker), told()
    assert one.mock.control("GET /state") == plain.mock.control("GET /state")
    assert json.dumps(one.search(QUERY)) == json.dumps(other.search(QUERY))
