"""v4's cursors. Each holds where a page ended, and names the list that it belongs to."""

import base64
import json
from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any, TypeVar

from memock.mock_server.bodies import parse_json
from memock.mock_server.database import R
from memock.mock_server.exchange import Call
from memock.mock_server.listing import Listing, Mark
from memock.mock_server.refusals import BadParameter
from memock.mock_server.zep.dialects.wire import wire
from memock.schemas.bundle import JsonObject
from memock.schemas.validation import Violation

T = TypeVar("T")

_MOST_RANKED = 100


def list_page(
    call: Call, listing: Listing[R], render: Callable[[R], JsonObject], *, counted: bool = True
) -> JsonObject:
    given = call.parameters
    ordered = listing.by(given["order_by"], descending=given["order"] == "desc")
    records, end = ordered.after(_read_cursor(call), given["page_size"])
    return wire(
        items=[render(record) for record in records],
        next_cursor=_cursor(call, end) if end else None,
        total_size=listing.count() if counted else None,
    )


def search_page(call: Call, hits: Iterable[T]) -> tuple[list[T], str | None]:
    """A page of the best hits, and the cursor of the next."""
    _, start = _read_cursor(call) or ("", 0)
    end = start + call.parameters["page_size"]
    found = list(islice(hits, min(end + 1, _MOST_RANKED)))
    return found[start:end], _cursor(call, ("", end)) if len(found) > end else None


def _list_name(call: Call) -> str:
    naming = {
        name: value
        for name, value in call.parameters.items()
        if name.startswith("order") or name.endswith("_uuid")
    }
    return call.seed.uuid(call.operation.id, naming)[:8]


def _cursor(call: Call, mark: Mark) -> str:
    text = json.dumps([_list_name(call), *mark], separators=(",", ":"))
    return base64.urlsafe_b64encode(text.encode()).decode().rstrip("=")


def _read_cursor(call: Call) -> Mark | None:
    if not (text := call.parameters["cursor"]):
        return None
    parts: Any
    try:
        parts = parse_json(base64.urlsafe_b64decode(text + "=="))
    except ValueError:
        parts = None
    match parts:
        case [name, str(key), int(number)] if name == _list_name(call) and 0 <= number < 2**62:
            return key, number
    violation = Violation((), "format", "a next_cursor of this list in this order", "other text")
    raise BadParameter(call.operation.parameters["cursor"], text, text, violation)
