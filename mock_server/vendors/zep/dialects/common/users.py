"""Users, as SDKs 2 and 3 both know them."""

from memock.mock_server.vendor_api import Call, Handlers, JsonObject
from memock.mock_server.vendors.zep.dialects.common.naming import named_user
from memock.mock_server.vendors.zep.dialects.common.rendering import OK, render
from memock.mock_server.vendors.zep.dialects.wire import pick
from memock.mock_server.vendors.zep.model.configuration import project
from memock.mock_server.vendors.zep.model.resources import threads, users
from memock.mock_server.vendors.zep.records import User

handlers = Handlers()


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


def _user(call: Call, user: User) -> JsonObject:
    return pick(
        user,
        "uuid user_id graph_uuid first_name last_name email metadata time_zone "
        "disable_default_ontology fact_rating_instruction created_at updated_at",
        id=user.position,
        project_uuid=project.uuid_of(call),
        session_count=threads.listing(call.db, user).count(),
    )
