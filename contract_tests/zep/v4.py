"""Zep's v4 API: its reads."""

from memock.contract_tests.behaviours.listing import Filter, Order, TextSearch, Variant
from memock.contract_tests.behaviours.paging import Paging
from memock.contract_tests.behaviours.replies import ErrorField, Subjects, stamped
from memock.contract_tests.client import Client
from memock.contract_tests.exchange import Exchange
from memock.contract_tests.plan import Plan, ReadCheck, Source
from memock.contract_tests.zep.common import NO_EDGES, QUERIES
from memock.contract_tests.zep.reads import MalformedUuid
from memock.contract_tests.zep.v4_stories import ITEMS, SEARCHES, STORIES


def _source(operation: str, id_field: str) -> Source:
    return Source(operation, ITEMS, id_field, {"page_size": 20})


def _listed(operation: str, *, by_uuid: bool = True) -> list[ReadCheck]:
    by_time = {"order_by": "created_at"}
    checks: list[ReadCheck] = [
        Paging(
            operation=operation,
            items=ITEMS,
            size="page_size",
            size_evidence="documented",
            evidence="documented",
            total="$.total_size",
        ),
        Order(operation, ITEMS, "created_at", True, "assumed"),
        Order(operation, ITEMS, "created_at", False, "sdk", by_time | {"order": "asc"}),
        Order(operation, ITEMS, "created_at", True, "sdk", by_time | {"order": "desc"}),
    ]
    uuid_order = Order(operation, ITEMS, "uuid", False, "sdk", {"order_by": "uuid", "order": "asc"})
    return [*checks, uuid_order] if by_uuid else checks


def _finished_task_has_its_times(client: Client, reply: Exchange) -> None:
    if reply.operation.id == "getTaskV4" and reply.value("$.status") == "succeeded":
        stamped(client, reply, "$.started_at", reply)
        stamped(client, reply, "$.completed_at", reply)


def _ranked(operation: str) -> list[ReadCheck]:
    return [
        Paging(
            operation=operation,
            items=ITEMS,
            size="page_size",
            size_evidence="sdk",
            evidence="assumed",
            is_ranked=True,
        ),
        Order(operation, ITEMS, "score", True, "assumed"),
    ]


PLAN = Plan(
    sources={
        "user_uuid": [_source("listUsersV4", "uuid")],
        "user_id": [_source("listUsersV4", "user_id")],
        "thread_uuid": [_source("listThreadsV4", "uuid")],
        "thread_id": [_source("listThreadsV4", "thread_id")],
        "graph_uuid": [_source("listGraphsV4", "uuid"), _source("listUsersV4", "graph_uuid")],
        "graph_id": [_source("listGraphsV4", "graph_id")],
        "episode_uuid": [_source("listEpisodesV4", "uuid")],
    },
    reply_checks=[
        _finished_task_has_its_times,
        ErrorField("$.error.code", "sdk"),
        ErrorField("$.error.message", "sdk"),
        Subjects(
            {
                "getUserV4": {"user_uuid": "$.uuid"},
                "updateUserV4": {"user_uuid": "$.uuid"},
                "lookUpUserV4": {"user_id": "$.user_id"},
                "getThreadV4": {"thread_uuid": "$.uuid"},
                "lookUpThreadV4": {"thread_id": "$.thread_id"},
                "listMessagesV4": {"thread_uuid": f"{ITEMS}[*].thread_uuid"},
                "addMessagesV4": {"thread_uuid": "$.messages[*].thread_uuid"},
                # A user's UUID may stand for their graph.
                "getGraphV4": {"graph_uuid": "$.uuid $.user_uuid"},
                "lookUpGraphV4": {"graph_id": "$.graph_id"},
                "getEpisodeV4": {"episode_uuid": "$.uuid"},
                "getTaskV4": {"task_uuid": "$.uuid"},
            }
        ),
    ],
    read_checks=[
        *_listed("listUsersV4"),
        *_listed("listThreadsV4"),
        *_listed("listGraphsV4"),
        *_listed("listEpisodesV4"),
        *_listed("listMessagesV4", by_uuid=False),
        *(check for search in SEARCHES for check in _ranked(search)),
        Filter("listThreadsV4", ITEMS, "user_uuid", "sdk"),
        TextSearch("listUsersV4", ITEMS),
        TextSearch("listGraphsV4", ITEMS),
        Variant("searchEdgesV4", {"filters": NO_EDGES}),
        *(Variant("getGraphContextV4", {"include_results": True, "query": q}) for q in QUERIES),
        MalformedUuid("getUserV4", "user_uuid"),
        MalformedUuid("getThreadV4", "thread_uuid"),
        MalformedUuid("getGraphV4", "graph_uuid"),
    ],
    stories=STORIES,
)
