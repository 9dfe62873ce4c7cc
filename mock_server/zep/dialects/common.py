"""The routes that zep-cloud 2 and 3 both call. A reply has the fields of both."""

from itertools import islice
from typing import Any

from memock.mock_server.database import Database
from memock.mock_server.exchange import Call
from memock.mock_server.refusals import NotFound
from memock.mock_server.vendor import Handlers
from memock.mock_server.zep.dialects.wire import (
    edge_fields,
    list_filters,
    metadata_group,
    node_episodes,
    or_default,
    pick,
    ranked,
    selected,
    time_of,
    wire,
)
from memock.mock_server.zep.errors import OwnerNotFound
from memock.mock_server.zep.model import finding, graphs, recall, threads, users
from memock.mock_server.zep.model.filters import Comparison, Filters, Group, episode_uuids
from memock.mock_server.zep.model.records import (
    Episode,
    Fact,
    Graph,
    GraphItem,
    Message,
    Node,
    Summary,
    Thread,
    User,
)
from memock.mock_server.zep.model.search import search
from memock.schemas.bundle import JsonObject

handlers = Handlers()

OK = {"message": "OK"}

_SCOPES: dict[str, type[GraphItem]] = {
    "edges": Fact,
    "nodes": Node,
    "episodes": Episode,
    "thread_summaries": Summary,
}
_OPERATORS = {"=": "eq", "<>": "ne", ">": "gt", "<": "lt", ">=": "gte", "<=": "lte"}


@handlers.of("addUser")
def add_user(call: Call) -> JsonObject:
    return _user(call, users.create(call, call.body))


@handlers.of("getUser")
def get_user(call: Call) -> JsonObject:
    return _user(call, named_user(call))


@handlers.of("updateUser")
def update_user(call: Call) -> JsonObject:
    return _user(call, users.update(call, named_user(call), call.body))


@handlers.of("deleteUser")
def delete_user(call: Call) -> JsonObject:
    users.delete(call, named_user(call))
    return OK


@handlers.of("listUsers")
def list_users(call: Call) -> JsonObject:
    given = call.parameters
    found = users.listing(call.db, given["search"]).by(
        given["order_by"], descending=not given["asc"]
    )
    page = [_user(call, user) for user in found.page(given["pageNumber"], given["pageSize"])]
    return {"users": page, "row_count": len(page), "total_count": found.count()}


@handlers.of("addEpisode")
def add_episode(call: Call) -> JsonObject:
    episode = graphs.add_episode(
        call, _graph(call), call.body, time_of(call.body.get("created_at"))
    )
    return render(call.db, episode)


@handlers.of("searchGraph")
def search_graph(call: Call) -> JsonObject:
    graph, filters, scope = _graph(call), _filters(call.body), call.body["scope"]
    if scope == "auto":
        return _search_all_scopes(call, graph, filters)
    if scope == "observations":
        return {scope: []}
    query, least = call.body["query"], call.body.get("min_score") or 0
    hits = search(call.db, _SCOPES[scope], [graph.uuid], query, lambda i: filters.keep(call.db, i))
    best = (hit for hit in islice(hits, or_default(call, "limit")) if hit.score >= least)
    return {scope: ranked(call, best, render)}


def _search_all_scopes(call: Call, graph: Graph, filters: Filters) -> JsonObject:
    length = or_default(call, "max_characters")
    recalled = recall.for_query(call.db, graph, call.body["query"], filters, length)
    scopes = _SCOPES if call.body.get("return_raw_results") else {}
    results = {
        name: selected(call.db, recalled.hits, kind, render) for name, kind in scopes.items()
    }
    return {"context": recalled.text} | results


def named_user(call: Call) -> User:
    return finding.user(call, call.parameters["user_id"])


def new_thread(call: Call, thread_id: str) -> Thread:
    try:
        user = finding.user(call, call.body["user_id"]) if call.body.get("user_id") else None
    except NotFound as missing:
        raise OwnerNotFound(missing.kind, missing.name, missing.advice) from None
    return threads.create(call, user, thread_id, call.body)


def page_of_threads(call: Call) -> tuple[list[Thread], JsonObject]:
    """The page, and the counts that go with it."""
    given = call.parameters
    found = threads.listing(call.db).by(
        threads.sort_key(given["order_by"]), descending=not given["asc"]
    )
    page = found.page(given["page_number"], given["page_size"])
    return page, {"response_count": len(page), "total_count": found.count()}


def page_of_messages(call: Call, thread: Thread) -> tuple[list[Message], JsonObject]:
    found = threads.messages(call.db, thread)
    if newest := call.parameters.get("lastn"):
        page = threads.latest_messages(call.db, thread, newest)
    else:
        page = found.page(call.parameters["cursor"], or_default(call, "limit"))
    return page, {"row_count": len(page), "total_count": found.count()}


def add_messages(call: Call, thread: Thread, *, role_key: str, name_key: str) -> list[Message]:
    drafts = [
        threads.Draft(
            role=given.get(role_key) or "norole",
            name=given.get(name_key),
            content=given["content"],
            metadata=given.get("metadata"),
            reference_time=time_of(given.get("created_at")),
        )
        for given in call.body["messages"]
    ]
    return threads.add_messages(call, thread, drafts, call.body.get("ignore_roles") or ())


def project_uuid(call: Call) -> str:
    return call.seed.uuid("zep project")


def _user(call: Call, user: User) -> JsonObject:
    return pick(
        user,
        "uuid user_id graph_uuid first_name last_name email metadata time_zone "
        "disable_default_ontology fact_rating_instruction created_at updated_at",
        id=user.position,
        project_uuid=project_uuid(call),
        session_count=threads.listing(call.db, user).count(),
    )


def _graph(call: Call) -> Graph:
    if user_id := call.body.get("user_id"):
        return finding.graph_of(call.db, finding.user(call, user_id))
    return finding.graph(call, call.body.get("graph_id") or call.body["group_id"])


def render(db: Database, item: GraphItem) -> JsonObject:
    match item:
        case Fact():
            return edge_fields(db, item) | {"episodes": list(episode_uuids(db, item))}
        case Node():
            uuids, has_more = node_episodes(db, item)
            episodes = {"episodes": [] if has_more else uuids, "episodes_truncated": has_more}
            return pick(item, "uuid name summary labels attributes created_at") | episodes
        case Summary():
            return pick(
                item,
                "uuid created_at",
                name=db.get(Thread, uuid=item.thread_uuid).thread_id or item.thread_uuid,
                summary=item.content,
                last_summarized_at=item.updated_at,
                last_summarized_episode_valid_at=item.covers_until,
            )
    assert isinstance(item, Episode)
    thread = db.find(Thread, uuid=item.thread_uuid)
    return pick(item, "uuid content source source_description document_id metadata") | wire(
        created_at=item.happened_at,
        processed=item.processed,
        role=item.name,
        role_type=item.role,
        session_id=thread and thread.thread_id,
        thread_id=thread and thread.thread_id,
    )


def _filters(body: JsonObject) -> Filters:
    given = body.get("search_filters") or {}
    dates = [
        Group([Group([_date_test(name, test) for test in tests]) for tests in given[name]], False)
        for name in ("created_at", "valid_at", "invalid_at", "expired_at")
        if given.get(name)
    ]
    return Filters(
        **list_filters(given),
        dates=Group(dates),
        properties=Group([_test(test) for test in given.get("property_filters") or ()]),
        metadata=metadata_group(given.get("episode_metadata_filters"), _test),
        min_rating=body.get("min_fact_rating"),
    )


def _test(given: JsonObject) -> Comparison:
    return _comparison(given["property_name"], given, given.get("property_value"))


def _date_test(name: str, given: JsonObject) -> Comparison:
    return _comparison(name, given, time_of(given.get("date")))


def _comparison(name: str, given: JsonObject, value: Any) -> Comparison:
    operator = given["comparison_operator"]
    return Comparison(name, _OPERATORS.get(operator, operator.lower().replace(" ", "_")), value)
