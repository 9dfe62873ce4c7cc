"""Zep's v4 API: its reads."""

from memock.contract_tests.checks.behaviours.listing import Filter, NoMatch, Order, Variant
from memock.contract_tests.checks.behaviours.paging import Paging
from memock.contract_tests.checks.behaviours.replies import ErrorField, Subjects, stamped
from memock.contract_tests.checks.plan import IdSource, Plan, ReadCheck
from memock.contract_tests.client.client import Client
from memock.contract_tests.findings.exchange import Exchange
from memock.contract_tests.vendors.zep import v4_graph_stories, v4_project_stories
from memock.contract_tests.vendors.zep.common import NO_EDGES, NO_NODES, QUERIES
from memock.contract_tests.vendors.zep.reads import Degree, MalformedUuid, Subgraph
from memock.contract_tests.vendors.zep.v4_stories import ITEMS, SEARCHES, STORIES

_WAYS = ("asc", "desc")
_BY_UUID = ("Episode", "Message", "Node", "Edge", "Batch", "Task", "Template")
_UNSORTED = ("ThreadEpisodes", "DocumentEpisodes", "Batches", "BatchItems", "Tasks", "Templates")
_NEWEST_FIRST = (
    *("Users", "Threads", "Graphs", "Episodes", "Messages"),
    *("ThreadEpisodes", "Batches", "Tasks", "Templates"),
)


def _source(operation: str, id_field: str, contents: str | None = None) -> IdSource:
    return IdSource(operation, ITEMS, id_field, {"page_size": 20}, contents)


def _paged(operation: str, key: str = "uuid") -> ReadCheck:
    return Paging(
        operation,
        ITEMS,
        key=key,
        size="page_size",
        size_evidence="documented",
        evidence="documented",
        total="$.total_size",
    )


def _sorted(operation: str, by: str, way: str, at: str = "") -> ReadCheck:
    """`at` leads from an item to the object that has the field."""
    return Order(operation, ITEMS, at + by, way == "desc", "sdk", {"order_by": by, "order": way})


def _listed(operation: str, *, by_uuid: bool = True) -> list[ReadCheck]:
    checks = [_paged(operation), *(_sorted(operation, "created_at", way) for way in _WAYS)]
    return [*checks, _sorted(operation, "uuid", "asc")] if by_uuid else checks


def _finished_task_has_its_times(client: Client, reply: Exchange) -> None:
    if reply.operation.id == "getTaskV4" and reply.value("$.status") == "succeeded":
        stamped(client, reply, "$.started_at", reply)
        stamped(client, reply, "$.completed_at", reply)


def _ranked(operation: str) -> list[ReadCheck]:
    return [
        Paging(operation, ITEMS, size="page_size", size_evidence="sdk", is_ranked=True),
        Order(operation, ITEMS, "score", True, "assumed"),
    ]


PLAN = Plan(
    sources={
        "user_uuid": [_source("listUsersV4", "uuid")],
        "user_id": [_source("listUsersV4", "user_id")],
        "email": [_source("listUsersV4", "email")],
        "thread_uuid": [_source("listThreadsV4", "uuid", "listMessagesV4")],
        "thread_id": [_source("listThreadsV4", "thread_id")],
        "graph_uuid": [
            _source("listUsersV4", "graph_uuid", "listEpisodesV4"),
            _source("listGraphsV4", "uuid", "listEpisodesV4"),
        ],
        "graph_id": [_source("listGraphsV4", "graph_id")],
        "episode_uuid": [_source("listEpisodesV4", "uuid")],
        "message_uuid": [_source("listMessagesV4", "uuid")],
        "node_uuid": [_source("listEdgesV4", "source_node_uuid")],
        "edge_uuid": [_source("listEdgesV4", "uuid")],
        "document_id": [_source("listDocumentSummariesV4", "document_id")],
        "batch_uuid": [_source("listBatchesV4", "uuid", "listBatchItemsV4")],
        "task_uuid": [_source("listTasksV4", "uuid")],
        "template_uuid": [_source("listTemplatesV4", "uuid")],
    },
    may_find_nothing=["getThreadSummaryV4"],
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
                "listDocumentEpisodesV4": {"document_id": f"{ITEMS}[*].document_id"},
                "addMessagesV4": {"thread_uuid": "$.messages[*].thread_uuid"},
                # A user's UUID may stand for their graph.
                "getGraphV4": {"graph_uuid": "$.uuid $.user_uuid"},
                "lookUpGraphV4": {"graph_id": "$.graph_id"},
            }
        ),
        Subjects({f"get{kind}V4": {f"{kind.lower()}_uuid": "$.uuid"} for kind in _BY_UUID}),
    ],
    read_checks=[
        *_listed("listUsersV4"),
        *_listed("listThreadsV4"),
        *_listed("listGraphsV4"),
        *_listed("listEpisodesV4"),
        *_listed("listMessagesV4", by_uuid=False),
        *_listed("listNodesV4"),
        *_listed("listEdgesV4"),
        *_listed("listThreadSummariesV4"),
        *_listed("listDocumentSummariesV4"),
        *_listed("listObservationsV4"),
        *(_paged(f"list{kind}V4") for kind in _UNSORTED),
        v4_graph_stories.KEY_PAGES,
        _paged("listNeighborsV4", "node.uuid"),
        *(Order(f"list{kind}V4", ITEMS, "created_at", True, "assumed") for kind in _NEWEST_FIRST),
        *(Order(f"list{kind}V4", ITEMS, "uuid", True, "sdk") for kind in ("Nodes", "Edges")),
        *(_sorted("listNeighborsV4", "uuid", way, at="node.") for way in _WAYS),
        _sorted("listNeighborsV4", "created_at", "asc", at="node."),
        Degree("listNodesV4", ITEMS, "listEdgesV4", {"order_by": "degree", "order": "desc"}),
        Order("listBatchItemsV4", ITEMS, "sequence_index", False, "assumed"),
        NoMatch("listNodesV4", ITEMS, "filters", NO_NODES, "sdk"),
        NoMatch("listEdgesV4", ITEMS, "filters", NO_EDGES, "sdk"),
        NoMatch("listNeighborsV4", ITEMS, "filters", NO_EDGES, "sdk"),
        Subgraph("getSubgraphV4", "listEdgesV4", ITEMS),
        NoMatch("listTemplatesV4", ITEMS, "name", evidence="sdk"),
        Filter("listBatchesV4", ITEMS, "status", "sdk"),
        Filter("listTasksV4", ITEMS, "status", "sdk"),
        Filter("listTasksV4", ITEMS, "type", "sdk"),
        *(check for search in SEARCHES for check in _ranked(search)),
        Filter("listThreadsV4", ITEMS, "user_uuid", "sdk"),
        NoMatch("listUsersV4", ITEMS),
        NoMatch("listGraphsV4", ITEMS),
        Variant("searchEdgesV4", {"filters": NO_EDGES}),
        *(Variant("getGraphContextV4", {"include_results": True, "query": q}) for q in QUERIES),
        MalformedUuid("getUserV4", "user_uuid"),
        MalformedUuid("getThreadV4", "thread_uuid"),
        MalformedUuid("getGraphV4", "graph_uuid"),
    ],
    stories=[*STORIES, *v4_graph_stories.STORIES, *v4_project_stories.STORIES],
)
