"""The plan for the routes that SDKs 2 and 3 share, and their conventions for lists."""

from functools import partial
from typing import Any

from memock.contract_tests.checks.behaviours.listing import NoMatch, Order, Variant
from memock.contract_tests.checks.behaviours.paging import Paging
from memock.contract_tests.checks.behaviours.read_back import Written, echoes, read_back
from memock.contract_tests.checks.behaviours.replies import ErrorField, Subjects
from memock.contract_tests.checks.plan import IdSource, Plan, ReadCheck, story
from memock.contract_tests.client.client import Client
from memock.contract_tests.vendors.zep import graph_stories
from memock.contract_tests.vendors.zep.reads import MESSAGES, Scope
from memock.contract_tests.vendors.zep.stories import EPISODE, USER, check_user, new_user

QUERIES = ("plans", "Where does the user live and work?")
NO_EDGES = {"edge_types": ["MEMOCK_NO_SUCH_TYPE"]}
NO_NODES = {"node_labels": ["MemockNoSuchType"]}
_ITEMS = ("episode", "node", "edge")
_SCOPES = ("nodes", "episodes", "thread_summaries")


def message_pages(operation: str) -> list[ReadCheck]:
    return [
        Paging(
            operation,
            MESSAGES,
            size="limit",
            size_evidence="sdk",
            number="cursor",
            evidence="oss",
            total="$.total_count",
        ),
        Order(operation, MESSAGES, "created_at", False, "oss"),
    ]


def sdk_pages(operation: str, items: str, size: str = "limit", **more: Any) -> Paging:
    """Paging that the SDK describes."""
    return Paging(operation, items, size=size, size_evidence="sdk", evidence="sdk", **more)


def numbered_pages(operation: str, items: str, size: str, number: str, id_: str) -> list[ReadCheck]:
    by_time = {"order_by": "created_at"}
    return [
        sdk_pages(operation, items, size, number=number, total="$.total_count"),
        Order(operation, items, "created_at", True, "assumed"),
        Order(operation, items, "created_at", False, "sdk", by_time | {"asc": True}),
        Order(operation, items, "created_at", True, "sdk", by_time | {"asc": False}),
        Order(operation, items, id_, False, "assumed", {"order_by": id_, "asc": True}),
    ]


def graph_pages(
    operation: str, *, direction: str = "direction", key: str = "uuid"
) -> list[ReadCheck]:
    """SDK 2 has neither this cursor nor an order."""
    at = key.removesuffix("uuid")
    return [
        sdk_pages(operation, "$", key=key, cursor=("cursor", "Zep-Next-Cursor")),
        *(
            Order(operation, "$", at + by, down, "sdk", {"order_by": by, direction: way})
            for by, way, down in (("uuid", "desc", True), ("created_at", "asc", False))
        ),
    ]


def graph_reads(owner: str) -> list[ReadCheck]:
    """`owner` is User, Group or Graph, as in the operations' ids."""
    lists = [f"list{owner}Nodes", f"list{owner}Edges"]
    return [
        *(sdk_pages(name, "$", cursor=("uuid_cursor", "$[*].uuid")) for name in lists),
        *(Order(name, "$", "uuid", True, "assumed") for name in lists),
        Order(f"get{owner}Episodes", "$.episodes", "created_at", False, "assumed"),
        Paging(f"get{owner}Episodes", "$.episodes", key=None, size="lastn", size_evidence="sdk"),
    ]


def episode_sources(owner: str) -> list[IdSource]:
    """A user's episodes are mostly messages, and a standalone graph's are not."""
    return [IdSource(f"get{each}Episodes", "$.episodes", "uuid") for each in ("User", owner)]


def best_few(operation: str, items: str) -> list[ReadCheck]:
    return [
        Paging(operation, items, key=None, size="limit", size_evidence="sdk"),
        Order(operation, items, "score", True, "assumed"),
    ]


@story("addUser getUser updateUser deleteUser")
def _user(client: Client) -> None:
    check_user(client, USER, "updateUser")


@story("addEpisode searchGraph")
def _episode(client: Client) -> None:
    user, _ = new_user(client)
    search = partial(client.call, "searchGraph", user.ids, query=EPISODE, scope="episodes")
    # These show a baseline how the deployment writes that it found nothing.
    nothing = {scope: search(scope=scope) for scope in _SCOPES}
    added = client.write("addEpisode", user.ids, type="text", data=EPISODE)
    echoes(client, added, {"$.content": EPISODE, "$.source": "text"})
    written = Written(added, lambda: added.value("$.processed") is True, "assumed")
    read_back(client, written, search, {"$.episodes[*].content": [EPISODE]}, nothing["episodes"])


SHARED = Plan(
    sources={
        "user_id": [IdSource("listUsers", "$.users", "user_id", {"pageSize": 20}, "listUserEdges")],
        "node_uuid": [IdSource("listUserEdges", "$", "source_node_uuid", {"limit": 20})],
        "edge_uuid": [IdSource("listUserEdges", "$", "uuid", {"limit": 20})],
    },
    reply_checks=[
        ErrorField("$.message", "observed"),
        Subjects({name: {"user_id": "$.user_id"} for name in ("getUser", "updateUser")}),
        Subjects({f"get{kind.title()}": {f"{kind}_uuid": "$.uuid"} for kind in _ITEMS}),
    ],
    read_checks=[
        *numbered_pages("listUsers", "$.users", "pageSize", "pageNumber", "user_id"),
        NoMatch("listUsers", "$.users"),
        *graph_reads("User"),
        Order("getNodeEdges", "$", "created_at", False, "assumed"),
        Order("getNodeEpisodes", "$.episodes", "created_at", False, "assumed"),
        *best_few("searchGraph", "$.edges"),
        *(Scope("searchGraph", scope) for scope in _SCOPES),
        *(
            Order(
                "searchGraph", f"$.{s}", "score", True, "assumed", {"scope": s, "query": QUERIES[1]}
            )
            for s in _SCOPES
        ),
        Variant("searchGraph", {"search_filters": NO_EDGES}),
        *(
            Variant("searchGraph", {"scope": "auto", "return_raw_results": True, "query": query})
            for query in QUERIES
        ),
    ],
    stories=[_user, _episode, *graph_stories.STORIES],
)
