"""The tests that SDK 2 and SDK 3 both run."""

import pytest
from zep_cloud import BadRequestError, NotFoundError
from zep_cloud.core.api_error import ApiError


def test_a_user_is_kept_changed_and_deleted(zep):
    added = zep.user.add(user_id="ada", first_name="Ada", email=None, metadata={"plan": "free"})
    assert zep.user.get("ada") == added
    zep.user.update("ada", last_name="Byron", metadata={"seats": 2})
    changed = zep.user.get("ada")
    assert (changed.first_name, changed.last_name) == ("Ada", "Byron")
    assert changed.metadata == {"plan": "free", "seats": 2}
    with pytest.raises(BadRequestError, match="user already exists with user_id: ada"):
        zep.user.add(user_id="ada")
    listed = zep.user.list_ordered(page_number=1, page_size=1)
    assert (listed.users, listed.row_count, listed.total_count) == ([changed], 1, 3)
    zep.user.delete("ada")
    with pytest.raises(NotFoundError) as missing:
        zep.user.get("ada")
    assert missing.value.body.message == "not found"


def test_what_is_added_to_a_graph_is_found(zep):
    zep.user.add(user_id="ada", first_name="Ada")
    episode = zep.graph.add(user_id="ada", type="text", data="I live in Lisbon. I am vegetarian.")
    zep.graph.add(user_id="ada", type="json", data='{"name": "Miso", "species": "cat"}')
    found = zep.graph.search(user_id="ada", query="Where do I live?", limit=2)
    assert [edge.fact for edge in found.edges] == ["Ada lives in Lisbon", "Miso's species is cat"]
    assert (found.edges[0].episodes, found.nodes) == ([episode.uuid_], None)
    places = zep.graph.search(
        user_id="ada", query="home", scope="nodes", search_filters={"node_labels": ["Location"]}
    )
    assert [(n.name, n.summary) for n in places.nodes] == [("Lisbon", "Ada lives in Lisbon.")]
    episodes = zep.graph.search(user_id="ada", query="vegetarian", scope="episodes").episodes
    assert (episodes[0].uuid_, episodes[0].processed) == (episode.uuid_, True)


def test_a_wrong_key_is_a_plain_401(connect):
    with pytest.raises(ApiError) as refused:
        connect(api_key="wrong").user.get("demo")
    assert (refused.value.status_code, refused.value.body) == (401, "unauthorized\n")
