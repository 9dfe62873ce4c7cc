"""The pages of a graph's lists before v4, whose next cursor is in a header."""

from memock.mock_server.vendor_api import BrokenRule, Call, Listing, Mark
from memock.mock_server.vendors.zep.dialects.cursors import read_cursor, write_cursor
from memock.mock_server.vendors.zep.model.graph import walking
from memock.mock_server.vendors.zep.model.graph.walking import Item
from memock.mock_server.vendors.zep.records import Episode

_HEADER = "Zep-Next-Cursor"
_DEFAULT_SIZE = 100
"""No schema has it as its default, since a `limit` that was given is clamped and this is not."""


def page_of(
    call: Call, listing: Listing[Item], *, most: int | None = None, direction: str = "direction"
) -> list[Item]:
    """A `limit` over `most` stands for `most`."""
    given, order_by = call.body, call.body["order_by"]
    ordered = in_order(listing, order_by, descending=given[direction] == "desc")
    size = min(asked, most or asked) if (asked := given.get("limit")) else _DEFAULT_SIZE
    name = call.seed.uuid(call.operation.id, dict(call.parameters), order_by, given[direction])
    try:
        mark = read_cursor(name, given.get("cursor"))
    except ValueError:
        expected = f"a {_HEADER} of this list in this order"
        raise BrokenRule(("cursor",), expected, "other text") from None
    page, end = ordered.after(mark or _mark_of_uuid(call, ordered), size)
    if end:
        call.headers[_HEADER] = write_cursor(name, end)
    return page


def in_order(listing: Listing[Item], field: str, *, descending: bool) -> Listing[Item]:
    """Before v4, an episode's `created_at` is when it happened."""
    field = "happened_at" if (listing.kind, field) == (Episode, "created_at") else field
    return listing.by(walking.sort_key(listing.kind, field), descending=descending)


def _mark_of_uuid(call: Call, ordered: Listing[Item]) -> Mark | None:
    """In the order of UUIDs, one that was deleted still has its place."""
    if not (uuid := (call.body.get("uuid_cursor") or "").lower()):
        return None
    if last := ordered.having("uuid", uuid).page():
        return ordered.mark_of(last[0])
    if call.body["order_by"] == "uuid":
        return uuid, 0
    raise BrokenRule(("uuid_cursor",), "the uuid of an item of this list", "another")
