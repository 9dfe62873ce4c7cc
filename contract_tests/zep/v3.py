"""The threads API."""

from functools import partial

from memock.contract_tests.behaviours.lifecycle import create, remove
from memock.contract_tests.behaviours.listing import Order
from memock.contract_tests.behaviours.read_back import Written, echoes, fields, read_back
from memock.contract_tests.behaviours.replies import Subjects
from memock.contract_tests.client import Client
from memock.contract_tests.ledger import Resource
from memock.contract_tests.plan import Plan, Source, story
from memock.contract_tests.zep import common, stories
from memock.contract_tests.zep.reads import MESSAGES, LastN
from memock.contract_tests.zep.stories import EPISODE, under

_THREAD = Resource(
    noun="thread",
    create="createThread",
    delete="deleteThread",
    read="listThreadMessages",
    id_name="thread_id",
    id_field="thread_id",
    mark_field="thread_id",
)
_GRAPH = Resource(
    noun="graph",
    create="createGraph",
    delete="deleteGraph",
    read="getGraph",
    id_name="graph_id",
    id_field="graph_id",
    mark_field="graph_id",
)


@story(
    "createThread listUserThreads addThreadMessages listThreadMessages getThreadContext "
    "searchGraph deleteThread"
)
def _thread(client: Client) -> None:
    user, owner = stories.new_user(client)
    given = {"thread_id": client.ledger.new_name(), "user_id": user.id}
    thread, made = create(client, _THREAD, {}, **given)
    echoes(client, made, fields(given))
    owners = {"user_uuid": owner.value("$.uuid"), "graph_uuid": owner.value("$.graph_uuid")}
    echoes(client, made, fields(owners), "assumed")
    read = partial(client.call, "listThreadMessages", thread.ids)
    before = read_back(client, Written(made), read, {"$.user_id": user.id})
    echoes(client, before, fields({"user_uuid": owners["user_uuid"]}), "assumed")
    listed = partial(client.call, "listUserThreads", user.ids)
    read_back(client, Written(made), listed, {"$[*].thread_id": [thread.id]})
    messages, wanted = stories.conversation("role", "name")
    added = client.write("addThreadMessages", thread.ids, messages=messages, return_context=True)
    read_back(client, Written(client.require_success(added)), read, under(MESSAGES, wanted), before)
    stories.check_newest(client, "listThreadMessages", thread.ids)
    client.call("getThreadContext", thread.ids)
    stories.find_messages_by_search(client, added, read, user, thread_id=thread.id)
    remove(client, thread)


@story("createGraph getGraph deleteGraph")
def _graph(client: Client) -> None:
    given = stories.GRAPH | {"graph_id": client.ledger.new_name(), "name": "Handbook"}
    graph, made = create(client, _GRAPH, {}, **given)
    echoes(client, made, fields(given))
    read_back(client, Written(made), partial(client.call, "getGraph", graph.ids), fields(given))
    remove(client, graph)


@story("addEpisode getEpisode searchGraph")
def _episode(client: Client) -> None:
    graph, _ = create(client, _GRAPH, {}, graph_id=client.ledger.new_name())
    given = stories.EPISODE_DETAILS
    added = client.write("addEpisode", graph.ids, type="text", data=EPISODE, **given)
    uuid = stories.id_at(client.require_success(added), "$.uuid")
    read = partial(client.call, "getEpisode", {"episode_uuid": uuid})
    read_back(client, Written(added), read, fields(given | {"content": EPISODE, "source": "text"}))
    search = partial(client.call, "searchGraph", graph.ids, query=EPISODE, scope="episodes")
    written = Written(added, lambda: read().value("$.processed") is True)
    stories.find_episode(client, written, search, "$.episodes")


PLAN = common.SHARED | Plan(
    sources={
        "thread_id": [Source("listThreads", "$.threads", "thread_id", {"page_size": 20})],
        "episode_uuid": [Source("searchGraph", "$.episodes", "uuid", {"scope": "episodes"})],
    },
    reply_checks=[
        Subjects(
            {
                "getGraph": {"graph_id": "$.graph_id"},
                "getEpisode": {"episode_uuid": "$.uuid"},
                "listUserThreads": {"user_id": "$[*].user_id"},
            }
        )
    ],
    read_checks=[
        LastN("listThreadMessages", "listThreadMessages"),
        *common.numbered_pages("listThreads", "$.threads", "page_size", "page_number", "thread_id"),
        Order("listUserThreads", "$", "created_at", False, "assumed"),
        *common.message_pages("listThreadMessages"),
    ],
    stories=[_thread, _graph, _episode],
)
