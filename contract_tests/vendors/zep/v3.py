"""The threads API: its reads."""

from memock.contract_tests.checks.behaviours.listing import Filter, NoMatch, Order
from memock.contract_tests.checks.behaviours.replies import Subjects
from memock.contract_tests.checks.plan import IdSource, Plan
from memock.contract_tests.vendors.zep import common, v3_project_stories, v3_stories
from memock.contract_tests.vendors.zep.reads import Degree, LastN, Subgraph

_LISTS = [
    f"list{owner}{kind}" for owner in ("User", "Graph") for kind in ("Nodes", "Edges", "Episodes")
]
_BY_DEGREE = {"order_by": "degree", "direction": "desc"}
_DERIVED = ("UserThreadSummaries", "DocumentSummaries", "UserObservations", "GraphObservations")


PLAN = common.SHARED | Plan(
    sources={
        "thread_id": [
            IdSource(
                "listThreads", "$.threads", "thread_id", {"page_size": 20}, "listThreadMessages"
            )
        ],
        "graph_id": [
            IdSource("listGraphs", "$.graphs", "graph_id", {"pageSize": 20}, "getGraphEpisodes")
        ],
        "episode_uuid": common.episode_sources("Graph"),
        "document_id": [IdSource("listDocumentSummaries", "$", "document_id", {"limit": 20})],
        "batch_id": [
            IdSource("listBatches", "$.batches", "batch_id", {"limit": 20}, "listBatchItems")
        ],
        "template_id": [IdSource("listTemplates", "$.templates", "template_id")],
    },
    may_find_nothing=["getThreadSummary"],
    reply_checks=[
        Subjects(
            {
                "getGraph": {"graph_id": "$.graph_id"},
                "getBatch": {"batch_id": "$.batch_id"},
                "getTemplate": {"template_id": "$.template_id"},
                "getTask": {"task_id": "$.task_id"},
                "getDocumentEpisodes": {"document_id": "$.episodes[*].document_id"},
                "listUserThreads": {"user_id": "$[*].user_id"},
            }
        )
    ],
    read_checks=[
        LastN("listThreadMessages", "listThreadMessages"),
        *common.numbered_pages("listThreads", "$.threads", "page_size", "page_number", "thread_id"),
        Order("listUserThreads", "$", "created_at", False, "assumed"),
        *common.message_pages("listThreadMessages"),
        *common.numbered_pages("listGraphs", "$.graphs", "pageSize", "pageNumber", "graph_id"),
        NoMatch("listGraphs", "$.graphs"),
        *common.graph_reads("Graph"),
        *(check for name in _LISTS for check in common.graph_pages(name)),
        *(check for kind in _DERIVED for check in common.graph_pages(f"list{kind}")),
        *common.graph_pages("listNeighbors", direction="direction_sort", key="node.uuid"),
        *(
            NoMatch(f"list{owner}{kind}", "$", "filters", filters, "sdk")
            for owner in ("User", "Graph")
            for kind, filters in (("Nodes", common.NO_NODES), ("Edges", common.NO_EDGES))
        ),
        NoMatch("listNeighbors", "$", "filters", common.NO_EDGES, "sdk"),
        *(
            Degree(f"list{owner}Nodes", "$", f"list{owner}Edges", _BY_DEGREE)
            for owner in ("User", "Graph")
        ),
        Subgraph("getSubgraph", "listUserEdges", "$"),
        common.sdk_pages("listBatches", "$.batches", key="batch_id"),
        common.sdk_pages("listBatchItems", "$.items", key="item_id"),
        Order("listBatches", "$.batches", "created_at", True, "assumed"),
        Order("listBatchItems", "$.items", "sequence_index", False, "assumed"),
        Order("getThreadEpisodes", "$.episodes", "created_at", False, "assumed"),
        Filter("listBatches", "$.batches", "status", "sdk"),
        Filter("listBatchItems", "$.items", "status", "sdk"),
    ],
    stories=[*v3_stories.STORIES, *v3_project_stories.STORIES],
)
