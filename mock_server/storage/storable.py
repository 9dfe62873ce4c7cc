"""Parses JSON into values that can be stored and sent back."""

import json
import math
import re
from typing import Any

MAX_DEPTH = 64

_SURROGATE = re.compile("[\ud800-\udfff]")


def parse_json(text: str | bytes) -> Any:
    """Raises ValueError for all that could not be stored and sent back as JSON."""
    try:
        return _storable(json.loads(text), depth=0)
    except RecursionError:
        raise ValueError(f"it is nested over {MAX_DEPTH} deep") from None


def _storable(value: Any, depth: int) -> Any:
    if depth > MAX_DEPTH:
        raise RecursionError
    match value:
        case dict():
            return {_storable(k, depth): _storable(v, depth + 1) for k, v in value.items()}
        case list():
            return [_storable(item, depth + 1) for item in value]
        case str():
            # JavaScript leaves half an emoji when it cuts a string. Go's parser mends it so.
            return _SURROGATE.sub("\N{REPLACEMENT CHARACTER}", value)
        case float() if not math.isfinite(value):
            raise ValueError("a number is not finite")
    return value
