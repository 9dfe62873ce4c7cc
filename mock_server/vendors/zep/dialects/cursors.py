"""Opaque cursors. Each holds where a page ended, and names the list that it belongs to."""

import base64
import json

from memock.mock_server.vendor_api import Mark, parse_json

_NAME_LENGTH = 8


def write_cursor(list_name: str, mark: Mark) -> str:
    text = json.dumps([list_name[:_NAME_LENGTH], *mark], separators=(",", ":"))
    return base64.urlsafe_b64encode(text.encode()).decode().rstrip("=")


def read_cursor(list_name: str, text: str | None) -> Mark | None:
    """Raises ValueError for text that is no cursor of this list."""
    if not text:
        return None
    match parse_json(base64.urlsafe_b64decode(text + "==")):
        case [name, str(key), int(place)] if (
            name == list_name[:_NAME_LENGTH] and 0 <= place < 2**62
        ):
            return key, place
    raise ValueError(text)
