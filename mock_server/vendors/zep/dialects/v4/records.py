"""Zep's records as v4 writes them."""

from memock.mock_server.vendor_api import Database, JsonObject
from memock.mock_server.vendors.zep.dialects.wire import (
    edge_fields,
    node_episodes,
    pick,
    summary_fields,
    task_fields,
    wire,
)
from memock.mock_server.vendors.zep.model.graph.filters import episode_uuids
from memock.mock_server.vendors.zep.records import (
    Episode,
    Fact,
    Graph,
    GraphItem,
    Message,
    Node,
    Summary,
    Task,
    Thread,
    User,
)


def user(user: User) -> JsonObject:
    return pick(
        user,
        "uuid graph_uuid user_id first_name last_name email metadata time_zone "
        "disable_default_ontology created_at",
    )


def thread(thread: Thread) -> JsonObject:
    return pick(thread, "uuid thread_id user_uuid graph_uuid created_at updated_at")


def graph(graph: Graph) -> JsonObject:
    return pick(
        graph,
        "uuid graph_id user_uuid name description time_zone created_at",
        type="user" if graph.user_uuid else "standard",
        updated_at=graph.updated_at or graph.created_at,
    )


def message(message: Message) -> JsonObject:
    return pick(
        message,
        "uuid thread_uuid name content metadata created_at",
        role=_role(message.role),
        reference_time=message.happened_at,
        processed=message.processed,
    )


def task(task: Task) -> JsonObject:
    result = task.result if task.completed_at else None
    return pick(task, "uuid", result=result) | task_fields(task)


def item(db: Database, item: GraphItem) -> JsonObject:
    if isinstance(item, Summary):
        return summary_fields(item) | pick(item, "graph_uuid thread_uuid")
    home = pick(item, "uuid graph_uuid", user_uuid=db.get(Graph, uuid=item.graph_uuid).user_uuid)
    if isinstance(item, Fact):
        return home | edge_fields(db, item) | {"episode_uuids": list(episode_uuids(db, item))}
    if isinstance(item, Node):
        uuids, has_more = node_episodes(db, item)
        episodes = {"episode_uuids": uuids, "episode_uuids_truncated": has_more}
        return home | pick(item, "name summary labels attributes created_at") | episodes
    assert isinstance(item, Episode)
    return (
        home
        | pick(
            item, "thread_uuid content source source_description document_id metadata created_at"
        )
        | wire(role=_role(item.role), role_name=item.name)
        | wire(reference_time=item.happened_at, processed=item.processed)
    )


def _role(role: str | None) -> str | None:
    return None if role == "norole" else role
