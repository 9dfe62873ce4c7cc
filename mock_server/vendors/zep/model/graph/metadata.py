"""How a change to metadata meets what is there."""

from memock.mock_server.vendor_api import BrokenRule, JsonObject

_MOST_KEYS = 10


def merged(
    old: JsonObject | None, changes: JsonObject, *, null_removes: bool = False
) -> JsonObject:
    """Only the top level is merged. Some routes store a null, and others remove its key."""
    removed = {key for key, value in changes.items() if null_removes and value is None}
    return {key: value for key, value in ((old or {}) | changes).items() if key not in removed}


def merged_within_limit(old: JsonObject | None, changes: JsonObject) -> JsonObject:
    metadata = merged(old, changes, null_removes=True)
    if len(metadata) > _MOST_KEYS:
        expected = f"at most {_MOST_KEYS} keys after the merge"
        raise BrokenRule(("metadata",), expected, str(len(metadata)))
    return metadata
