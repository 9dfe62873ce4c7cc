"""Graphs and their episodes."""

from dataclasses import replace
from datetime import datetime

from memock.mock_server.database import Database
from memock.mock_server.listing import Listing
from memock.mock_server.refusals import AlreadyExists
from memock.mock_server.store import Store
from memock.mock_server.zep.model.filters import Filters
from memock.mock_server.zep.model.learning import learn
from memock.mock_server.zep.model.records import Episode, Fact, Graph, Node, Summary
from memock.schemas.bundle import JsonObject


def create(store: Store, graph_id: str | None, fields: JsonObject) -> Graph:
    if graph_id and store.db.find(Graph, graph_id=graph_id):
        raise AlreadyExists("graph", graph_id)
    graph = Graph(
        uuid=store.new_uuid("zep graph", graph_id, fields.get("name")),
        kind="standard",
        graph_id=graph_id,
        name=fields.get("name"),
        description=fields.get("description"),
        time_zone=fields.get("time_zone"),
        created_at=store.now,
    )
    return store.db.insert(graph)


def delete(store: Store, graph: Graph) -> None:
    """A user cannot be without a graph, so theirs is emptied."""
    if graph.kind == "standard":
        store.db.delete(graph)
        for name in (graph.graph_id, graph.uuid):
            store.bury("zep", "graph", name)
        return
    for kind in (Episode, Fact, Node, Summary):
        store.db.execute(f"DELETE FROM {kind.table} WHERE graph_uuid = ?", graph.uuid)


def listing(db: Database, search: str | None) -> Listing[Graph]:
    standalone = Listing(db, Graph, "kind = 'standard'")
    return standalone.holding(search, "graph_id", "name", "description")


def add_episode(
    store: Store, graph: Graph, fields: JsonObject, reference_time: datetime | None
) -> Episode:
    episode = Episode(
        uuid=store.new_uuid("zep episode", graph.uuid),
        graph_uuid=graph.uuid,
        content=fields["data"],
        source=fields["type"],
        source_description=fields.get("source_description"),
        document_id=fields.get("document_id"),
        metadata=fields.get("metadata"),
        reference_time=reference_time,
        processed=store.ingestion.is_instant,
        created_at=store.now,
    )
    episode = store.db.insert(episode)
    if episode.processed:
        learn(store, [episode])
    return episode


def episodes(db: Database, graph: Graph, filters: Filters) -> Listing[Episode]:
    in_graph = Listing(db, Episode).where("graph_uuid = ?", graph.uuid)
    return replace(in_graph, keep=lambda episode: filters.keep(db, episode))
