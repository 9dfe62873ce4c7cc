"""Users as zep-cloud 2 and 3 both know them, and the other parts that those dialects share."""

from memock.mock_server.vendor_api import Call, Handlers, JsonObject, NotFound
from memock.mock_server.vendors.zep import find
from memock.mock_server.vendors.zep.dialects.common.records import render
from memock.mock_server.vendors.zep.dialects.wire import or_default, pick, time_of
from memock.mock_server.vendors.zep.errors import OwnerNotFound
from memock.mock_server.vendors.zep.model.configuration import project
from memock.mock_server.vendors.zep.model.resources import threads, users
from memock.mock_server.vendors.zep.records import Graph, Message, Thread, User

handlers = Handlers()

OK = {"message": "OK"}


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


@handlers.of("getUserNode")
def get_user_node(call: Call) -> JsonObject:
    return {"node": render(call.db, users.node_of(call, named_user(call)))}


def named_graph(call: Call) -> Graph:
    """The one that the path names, or else the body."""
    graph = graph_in(call, dict(call.parameters)) or graph_in(call, call.body)
    assert graph
    return graph


def graph_in(call: Call, given: JsonObject, prefix: str = "") -> Graph | None:
    if user_id := given.get(f"{prefix}user_id"):
        return find.graph_of(call.db, find.user(call, user_id))
    graph_id = given.get(f"{prefix}graph_id") or given.get(f"{prefix}group_id")
    return find.graph(call, graph_id) if graph_id else None


def listed_graphs(call: Call) -> list[Graph | None]:
    """Those of the body's `user_ids` and `graph_ids`. With none, it means the project."""
    ids = [{key: id_} for key in ("user_id", "graph_id") for id_ in call.body.get(f"{key}s") or ()]
    if any("" in given.values() for given in ids):
        raise NotFound("user or graph", "", "an empty id does not stand for the project")
    return [graph_in(call, given) for given in ids] or [None]


def graph_fields(call: Call, graph: Graph) -> JsonObject:
    """What a group and a v3 graph have alike."""
    return pick(
        graph,
        "name description created_at",
        # As at Zep, code that takes this uuid to v4 finds nothing there.
        uuid=call.seed.uuid("zep group", graph.uuid),
        id=graph.position,
        project_uuid=project.uuid_of(call),
    )


def named_user(call: Call) -> User:
    return find.user(call, call.parameters["user_id"])


def new_thread(call: Call, thread_id: str) -> Thread:
    try:
        user = find.user(call, call.body["user_id"]) if call.body.get("user_id") else None
    except NotFound as missing:
        raise OwnerNotFound(missing.kind, missing.name, missing.advice) from None
    return threads.create(call, user, thread_id, call.body)


def page_of_threads(call: Call) -> tuple[list[Thread], JsonObject]:
    """The page, and the counts that go with it."""
    given = call.parameters
    key = threads.SORT_KEYS.get(given["order_by"], given["order_by"])
    found = threads.listing(call.db).by(key, descending=not given["asc"])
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
    new = []
    for given in call.body["messages"]:
        speaker = {"role": given.get(role_key), "name": given.get(name_key)}
        time = time_of(given.get("created_at"))
        new.append(threads.new_message(call, thread, given | speaker, time))
    return threads.add_messages(call, thread, new, call.body)


def _user(call: Call, user: User) -> JsonObject:
    return pick(
        user,
        "uuid user_id graph_uuid first_name last_name email metadata time_zone "
        "disable_default_ontology fact_rating_instruction created_at updated_at",
        id=user.position,
        project_uuid=project.uuid_of(call),
        session_count=threads.listing(call.db, user).count(),
    )
