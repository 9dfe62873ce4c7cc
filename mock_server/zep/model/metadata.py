"""How a change to metadata meets what is there."""

from memock.schemas.bundle import JsonObject


def merged(
    old: JsonObject | None, changes: JsonObject, *, null_removes: bool = False
) -> JsonObject:
    """Only the top level is merged. v4 takes a null as "remove this key"; older APIs store it."""
    removed = {key for key, value in changes.items() if null_removes and value is None}
    return {key: value for key, value in ((old or {}) | changes).items() if key not in removed}
