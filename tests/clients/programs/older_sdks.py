"""The tests that SDK 2 and SDK 3 both run."""

import pytest
from pydantic import Field
from zep_cloud import BadRequestError, EpisodeData, NotFoundError
from zep_cloud.core.api_error import ApiError
from zep_cloud.external_clients.ontology import EntityModel, EntityText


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


def test_an_ontology_labels_what_is_added_later(zep):
    class Band(EntityModel):
        """A group of musicians."""

        genre: EntityText = Field(description="What it plays", default=None)

    with pytest.raises(BadRequestError, match="name must be in PascalCase format"):
        zep.graph.set_ontology(entities={"band": Band}, edges={})
    zep.graph.set_ontology(entities={"Band": Band}, edges={})
    [declared] = zep.graph.list_entity_types().entity_types
    assert (declared.name, declared.properties[0].type) == ("Band", "Text")
    zep.user.add(user_id="ada", first_name="Ada")
    zep.graph.add(user_id="ada", type="text", data="I saw the band Slowdive.")
    labels = {node.name: node.labels for node in zep.graph.node.get_by_user_id("ada")}
    assert labels == {"Ada": ["Entity", "User"], "Slowdive": ["Entity", "Band"]}


def test_a_graph_is_walked_cloned_and_pruned(zep):
    zep.user.add(user_id="ada", first_name="Ada")
    texts = ("I live in Lisbon.", "I work at Acme.")
    home, work = zep.graph.add_batch(
        user_id="ada", episodes=[EpisodeData(data=text, type="text") for text in texts]
    )
    assert zep.graph.episode.get_by_user_id("ada", lastn=1).episodes == [work]
    assert zep.graph.episode.get(home.uuid_) == home
    ada = zep.user.get_node("ada").node
    assert zep.graph.node.get(ada.uuid_) == ada
    assert zep.graph.node.get_episodes(ada.uuid_).episodes == [home, work]
    [lives] = zep.graph.episode.get_nodes_and_edges(home.uuid_).edges
    assert zep.graph.edge.get(lives.uuid_) == lives
    triple = zep.graph.add_fact_triple(
        user_id="ada",
        fact="Ada knows Bob",
        fact_name="KNOWS",
        source_node_name="Ada",
        target_node_name="Bob",
    )
    assert (triple.source_node.uuid_, triple.target_node.name) == (ada.uuid_, "Bob")
    assert zep.graph.clone(source_user_id="ada", target_user_id="twin").user_id == "twin"
    zep.graph.episode.delete(work.uuid_)
    zep.graph.edge.delete(triple.edge.uuid_)
    assert zep.graph.node.get_edges(ada.uuid_) == [lives]
    first = zep.graph.edge.get_by_user_id("twin", limit=2)
    rest = zep.graph.edge.get_by_user_id("twin", limit=2, uuid_cursor=first[-1].uuid_)
    assert sorted(edge.name for edge in first + rest) == ["KNOWS", "LIVES_IN", "WORKS_AT"]
