"""The dialect that zep-cloud 4 speaks: users, threads, graphs, episodes and tasks."""

from functools import partial

from memock.mock_server.exchange import Call
from memock.mock_server.refusals import NotFound
from memock.mock_server.vendor import Handlers
from memock.mock_server.zep.dialects import v4_records as render
from memock.mock_server.zep.dialects.v4_paging import list_page
from memock.mock_server.zep.dialects.v4_replay import replayable
from memock.mock_server.zep.dialects.v4_search import named_graph, read_filters
from memock.mock_server.zep.dialects.wire import time_of, wire
from memock.mock_server.zep.model import finding, graphs, recall, tasks, threads, users
from memock.mock_server.zep.model.records import Episode, Graph, Task, Thread, User
from memock.schemas.bundle import JsonObject

handlers = Handlers()


@handlers.of("createUserV4")
@replayable
def create_user(call: Call) -> JsonObject:
    return render.user(users.create(call, call.body, made_by_v4=True))


@handlers.of("getUserV4")
def get_user(call: Call) -> JsonObject:
    return render.user(_user(call, call.parameters["user_uuid"]))


@handlers.of("updateUserV4")
@replayable
def update_user(call: Call) -> JsonObject:
    user = _user(call, call.parameters["user_uuid"])
    return render.user(users.update(call, user, call.body, null_removes=True))


@handlers.of("deleteUserV4")
@replayable
def delete_user(call: Call) -> JsonObject:
    users.delete(call, user := _user(call, call.parameters["user_uuid"]))
    return {"task": render.task(tasks.record_deletion(call, "delete_user", user.uuid))}


@handlers.of("listUsersV4")
def list_users(call: Call) -> JsonObject:
    return list_page(
        call, users.listing(call.db, call.body.get("search"), for_v4=True), render.user
    )


@handlers.of("lookUpUserV4")
def look_up_user(call: Call) -> JsonObject:
    graph = _graph_behind(call)
    if not graph.user_uuid:
        raise NotFound("user", graph.graph_id or call.body["thread_id"], "that id has no user")
    return render.user(_user(call, graph.user_uuid))


@handlers.of("createThreadV4")
@replayable
def create_thread(call: Call) -> JsonObject:
    return render.thread(threads.create(call, _user(call, call.body["user_uuid"]), None, {}))


@handlers.of("getThreadV4")
def get_thread(call: Call) -> JsonObject:
    return render.thread(_named_thread(call))


@handlers.of("deleteThreadV4")
@replayable
def delete_thread(call: Call) -> JsonObject:
    threads.delete(call, thread := _named_thread(call))
    return {"task": render.task(tasks.record_deletion(call, "delete_thread", thread.uuid))}


@handlers.of("listThreadsV4")
def list_threads(call: Call) -> JsonObject:
    user = _user(call, uuid) if (uuid := call.parameters["user_uuid"]) else None
    return list_page(call, threads.listing(call.db, user, for_v4=True), render.thread)


@handlers.of("lookUpThreadV4")
def look_up_thread(call: Call) -> JsonObject:
    if not call.body.get("thread_id"):
        other = call.body.get("user_id") or call.body["graph_id"]
        raise NotFound("thread", other, "only a thread_id names a thread")
    return render.thread(finding.thread(call, call.body["thread_id"]))


@handlers.of("addMessagesV4")
@replayable
def add_messages(call: Call) -> JsonObject:
    thread, ignored = _named_thread(call), call.body.get("ignore_roles") or ()
    drafts = [
        threads.Draft(
            role=given.get("role") or "norole",
            name=given.get("name"),
            content=given.get("content") or "",
            metadata=given.get("metadata"),
            reference_time=time_of(given.get("reference_time")),
        )
        for given in call.body["messages"]
    ]
    added = threads.add_messages(call, thread, drafts, ignored)
    return wire(
        messages=[render.message(message) for message in added],
        task=render.task(tasks.record_messages(call, thread, added)),
        context=_context(call, thread) if call.body.get("return_context") else None,
    )


@handlers.of("listMessagesV4")
def list_messages(call: Call) -> JsonObject:
    return list_page(call, threads.messages(call.db, _named_thread(call)), render.message)


@handlers.of("getThreadContextV4")
def get_thread_context(call: Call) -> JsonObject:
    return {"context": _context(call, _named_thread(call))}


@handlers.of("createGraphV4")
@replayable
def create_graph(call: Call) -> JsonObject:
    return render.graph(graphs.create(call, None, call.body))


@handlers.of("getGraphV4")
def get_graph(call: Call) -> JsonObject:
    return render.graph(named_graph(call))


@handlers.of("deleteGraphV4")
@replayable
def delete_graph(call: Call) -> JsonObject:
    graphs.delete(call, graph := named_graph(call))
    return {"task": render.task(tasks.record_deletion(call, "delete_graph", graph.uuid))}


@handlers.of("listGraphsV4")
def list_graphs(call: Call) -> JsonObject:
    return list_page(call, graphs.listing(call.db, call.body.get("search")), render.graph)


@handlers.of("lookUpGraphV4")
def look_up_graph(call: Call) -> JsonObject:
    return render.graph(_graph_behind(call))


@handlers.of("addEpisodeV4")
@replayable
def add_episode(call: Call) -> JsonObject:
    time = time_of(call.body.get("reference_time"))
    episode = graphs.add_episode(call, named_graph(call), call.body, time)
    task = tasks.record_episode(call, episode)
    return {"episode": render.item(call.db, episode), "task": render.task(task)}


@handlers.of("getEpisodeV4")
def get_episode(call: Call) -> JsonObject:
    uuid, graph = call.parameters["episode_uuid"], named_graph(call)
    return render.item(call.db, finding.part(call.db, Episode, uuid, graph_uuid=graph.uuid))


@handlers.of("listEpisodesV4")
def list_episodes(call: Call) -> JsonObject:
    episodes = graphs.episodes(call.db, named_graph(call), read_filters(call))
    return list_page(call, episodes, partial(render.item, call.db), counted=False)


@handlers.of("getTaskV4")
def get_task(call: Call) -> JsonObject:
    return render.task(finding.part(call.db, Task, call.parameters["task_uuid"]))


def _user(call: Call, uuid: str) -> User:
    return finding.user(call, uuid, by="uuid", for_v4=True)


def _named_thread(call: Call) -> Thread:
    return finding.thread(call, call.parameters["thread_uuid"], by="uuid")


def _graph_behind(call: Call) -> Graph:
    """The graph of whatever a lookup names."""
    if user_id := call.body.get("user_id"):
        return finding.graph_of(call.db, finding.user(call, user_id, for_v4=True))
    if thread_id := call.body.get("thread_id"):
        return finding.graph_of(call.db, finding.thread(call, thread_id))
    return finding.graph(call, call.body["graph_id"])


def _context(call: Call, thread: Thread) -> str:
    if threads.latest_messages(call.db, thread, 1):
        return recall.for_thread(call.db, thread)
    call.hints.append("as at Zep, a thread with no messages has no context; add the user's first")
    return ""
