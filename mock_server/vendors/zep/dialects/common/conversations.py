"""What v2's sessions and v3's threads do alike."""

from memock.mock_server.vendor_api import Call, JsonObject, NotFound
from memock.mock_server.vendors.zep import find
from memock.mock_server.vendors.zep.dialects.wire import or_default, time_of
from memock.mock_server.vendors.zep.errors import OwnerNotFound
from memock.mock_server.vendors.zep.model.resources import threads
from memock.mock_server.vendors.zep.records import Message, Thread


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
