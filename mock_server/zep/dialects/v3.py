"""The threads dialect, which zep-cloud 3 speaks."""

from memock.mock_server.exchange import Call
from memock.mock_server.vendor import Handlers
from memock.mock_server.zep.dialects import common
from memock.mock_server.zep.dialects.wire import pick, wire
from memock.mock_server.zep.model import finding, graphs, recall, threads
from memock.mock_server.zep.model.records import Episode, Graph, Thread
from memock.schemas.bundle import JsonObject

handlers = Handlers()


@handlers.of("createThread")
def create_thread(call: Call) -> JsonObject:
    return _thread(call, common.new_thread(call, call.body["thread_id"]))


@handlers.of("listThreads")
def list_threads(call: Call) -> JsonObject:
    page, counts = common.page_of_threads(call)
    return {"threads": [_thread(call, thread) for thread in page]} | counts


@handlers.of("listUserThreads")
def list_user_threads(call: Call) -> list[JsonObject]:
    return [_thread(call, t) for t in threads.listing(call.db, common.named_user(call)).page()]


@handlers.of("deleteThread")
def delete_thread(call: Call) -> JsonObject:
    threads.delete(call, _named_thread(call))
    return common.OK


@handlers.of("addThreadMessages")
def add_thread_messages(call: Call) -> JsonObject:
    thread = _named_thread(call)
    added = common.add_messages(call, thread, role_key="role", name_key="name")
    return wire(
        message_uuids=[message.uuid for message in added],
        context=recall.for_thread(call.db, thread) if call.body.get("return_context") else None,
    )


@handlers.of("listThreadMessages")
def list_thread_messages(call: Call) -> JsonObject:
    thread = _named_thread(call)
    user = threads.user_of(call.db, thread)
    page, counts = common.page_of_messages(call, thread)
    return wire(
        messages=[
            pick(
                m,
                "uuid role name content metadata",
                created_at=m.happened_at,
                processed=m.processed,
            )
            for m in page
        ],
        **counts,
        user_id=user and user.user_id,
        user_uuid=thread.user_uuid,
        thread_created_at=thread.created_at,
    )


@handlers.of("getThreadContext")
def get_thread_context(call: Call) -> JsonObject:
    return {"context": recall.for_thread(call.db, _named_thread(call))}


@handlers.of("createGraph")
def create_graph(call: Call) -> JsonObject:
    return _graph(call, graphs.create(call, call.body["graph_id"], call.body))


@handlers.of("getGraph")
def get_graph(call: Call) -> JsonObject:
    return _graph(call, finding.graph(call, call.parameters["graph_id"]))


@handlers.of("deleteGraph")
def delete_graph(call: Call) -> JsonObject:
    graphs.delete(call, finding.graph(call, call.parameters["graph_id"]))
    return common.OK


@handlers.of("getEpisode")
def get_episode(call: Call) -> JsonObject:
    return common.render(call.db, finding.part(call.db, Episode, call.parameters["episode_uuid"]))


def _named_thread(call: Call) -> Thread:
    return finding.thread(call, call.parameters["thread_id"])


def _thread(call: Call, thread: Thread) -> JsonObject:
    user = threads.user_of(call.db, thread)
    return pick(
        thread,
        "uuid thread_id user_uuid created_at",
        user_id=user and user.user_id,
        graph_uuid=user and user.graph_uuid,
        project_uuid=common.project_uuid(call),
    )


def _graph(call: Call, graph: Graph) -> JsonObject:
    return pick(
        graph,
        "graph_id name description time_zone created_at",
        # As at Zep, code that takes this uuid to v4 finds nothing there.
        uuid=call.seed.uuid("zep group", graph.uuid),
        canonical_graph_uuid=graph.uuid,
        id=graph.position,
        project_uuid=common.project_uuid(call),
        updated_at=graph.created_at,
    )
