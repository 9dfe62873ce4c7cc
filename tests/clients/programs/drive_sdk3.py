import pytest
from older_sdks import *  # noqa: F403
from zep_cloud import DateFilter, Message, NotFoundError, SearchFilters
from zep_cloud.core.api_error import ApiError

PREFIX = "/api/v2"


def says(content):
    return Message(role="user", name="Ada", content=content)


@pytest.fixture
def ada(zep):
    zep.user.add(user_id="ada", first_name="Ada")
    return [zep.thread.create(thread_id=name, user_id="ada") for name in ("one", "two")]


def test_one_thread_recalls_what_was_said_in_another(zep, ada):
    zep.thread.add_messages("one", messages=[says("I am vegetarian"), says("I live in Lisbon")])
    assert "  - Ada is vegetarian (" in zep.thread.get_user_context("two").context
    added = zep.thread.add_messages("two", messages=[says("I moved to Porto")], return_context=True)
    assert "<USER_SUMMARY>\nAda is vegetarian. Ada moved to Porto.\n" in added.context
    current = SearchFilters(invalid_at=[[DateFilter(comparison_operator="IS NULL")]])
    edges = zep.graph.search(
        user_id="ada", query="what should I cook?", search_filters=current
    ).edges
    assert [edge.fact for edge in edges] == ["Ada moved to Porto", "Ada is vegetarian"]
    assert "Porto" not in zep.thread.get_user_context("demo").context


def test_threads_and_messages_are_kept_listed_and_deleted(zep, ada):
    assert zep.user.get_threads("ada") == ada
    assert zep.thread.list_all(page_size=2).threads == ada[::-1]
    added = zep.thread.add_messages("one", messages=[says(f"Line {n}") for n in range(5)])
    newest = zep.thread.get("one", lastn=2, limit=1)
    assert [message.uuid_ for message in newest.messages] == added.message_uuids[3:]
    assert (newest.messages[1].content, newest.user_id, newest.total_count) == ("Line 4", "ada", 5)
    zep.thread.delete("one")
    with pytest.raises(NotFoundError):
        zep.thread.get("one")
    with pytest.raises(ApiError, match="user not found"):
        zep.thread.create(thread_id="three", user_id="nobody")


def test_a_standalone_graph_is_kept_searched_and_deleted(zep):
    graph = zep.graph.create(graph_id="staff", name="Staff")
    assert zep.graph.get("staff") == graph
    episode = zep.graph.add(graph_id="staff", type="text", data="Bob works at Acme.")
    assert zep.graph.episode.get(episode.uuid_) == episode
    found = zep.graph.search(graph_id="staff", query="Bob", scope="auto", return_raw_results=True)
    assert "  - Bob works at Acme (" in found.context
    assert (found.edges[0].source_node_name, found.edges[0].selection_rank) == ("Bob", 1)
    zep.graph.delete("staff")
    with pytest.raises(NotFoundError):
        zep.graph.get("staff")
