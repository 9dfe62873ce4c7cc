"""The writes to a graph that SDKs 2 and 3 share."""

from dataclasses import replace
from functools import partial

from memock.contract_tests.checks.behaviours.lifecycle import adopt, create, remove_part
from memock.contract_tests.checks.behaviours.read_back import Written, echoes, read_back
from memock.contract_tests.checks.behaviours.replies import keeps
from memock.contract_tests.checks.plan import story
from memock.contract_tests.client.client import Client
from memock.contract_tests.findings.exchange import Ids
from memock.contract_tests.vendors.zep import stories

_COPY = replace(
    stories.USER, create="cloneGraph", id_field="target_user_id", mark_field="target_user_id"
)


def add_triple(client: Client, graph: Ids, owner: str) -> Ids:
    """Returns the ids of the edge and of its source. `owner` is User, Group or Graph."""
    source, target = client.ledger.new_name(), client.ledger.new_name()
    fact, relation = f"{source} knows {target}", stories.KNOWS["name"]
    read = partial(client.call, f"list{owner}Edges", graph)
    before = read()
    ends = {"source_node_name": source, "target_node_name": target}
    added = client.write(
        "addTriple", graph, fact=fact, fact_name=relation, **ends, **stories.PERIOD
    )
    wanted = {"$[*].fact": [fact], "$[*].name": [relation]}
    edges = read_back(client, stories.with_task(client, added), read, wanted, before)
    keeps(client, edges, *(f"$[*].{name}" for name in stories.PERIOD))
    edge_uuid = adopt(client, edges, "$[*]", "fact", source)
    return {"edge_uuid": edge_uuid, "node_uuid": stories.id_at(edges, "$[*].source_node_uuid")}


def add_episode(client: Client, graph: Ids, *, in_batch: bool = False) -> Ids:
    mark = client.ledger.new_name()
    episode = {"type": "text", "data": f"Acme is based in Porto, says {mark}."}
    if in_batch:
        added, place = client.write("addEpisodes", graph, episodes=[episode]), "$[*]"
    else:
        added, place = client.write("addEpisode", graph, **episode), "$"
    ids = {"episode_uuid": adopt(client, added, place, "content", mark)}
    read = partial(client.call, "getEpisode", ids)
    read_back(client, Written(added), read, {"$.content": episode["data"]})
    return ids


@story(
    "addTriple listUserNodes listUserEdges getUserNode getNode getNodeEdges getNodeEpisodes "
    "getEdge deleteEdge cloneGraph"
)
def _triple(client: Client) -> None:
    user, _ = stories.new_user(client)
    ids = add_triple(client, user.ids, "User")
    for name in ("listUserNodes", "getUserNode", "getNode", "getNodeEpisodes", "getEdge"):
        client.call(name, {**user.ids, **ids})
    echoes(client, client.ok("getNodeEdges", ids), {"$[*].uuid": [ids["edge_uuid"]]})
    names = {"source_user_id": user.id, "target_user_id": client.ledger.new_name()}
    copy, cloned = create(client, _COPY, {}, **names)
    read = partial(client.call, "listUserEdges", copy.ids)
    read_back(
        client, stories.with_task(client, cloned), read, {"$[*].name": [stories.KNOWS["name"]]}
    )
    remove_part(client, "deleteEdge", "getEdge", ids)


@story("getEpisode getUserEpisodes getEpisodeMentions deleteEpisode")
def _episodes(client: Client) -> None:
    user, _ = stories.new_user(client)
    ids = add_episode(client, user.ids)
    client.call("getUserEpisodes", user.ids)
    client.call("getEpisodeMentions", ids)
    remove_part(client, "deleteEpisode", "getEpisode", ids)


@story("addEpisodes")
def _batch(client: Client) -> None:
    """It makes a batch that cannot be deleted, so this is for a private mock alone."""
    add_episode(client, stories.new_user(client)[0].ids, in_batch=True)


@story("setOntology")
def _ontology(client: Client) -> None:
    stories.set_ontology(client, "setOntology", "getOntology", {})
    client.ok("setOntology", {})


STORIES = [_triple, _episodes, _batch, _ontology]
