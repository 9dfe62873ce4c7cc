"""How values and places are written in messages."""

import json
from typing import Any

Place = tuple[str | int, ...]


def show_place(place: Place) -> str:
    """Write ("messages", 0, "content") as `messages[0].content`."""
    steps = (f"[{step}]" if isinstance(step, int) else f".{step}" for step in place)
    return "".join(steps).removeprefix(".")


def show_value(value: Any) -> str:
    """Write a scalar as JSON, and a container by its kind."""
    if isinstance(value, dict):
        return "an object"
    if isinstance(value, list):
        return "a list"
    return json.dumps(value, ensure_ascii=False)


def one_line(text: str, limit: int = 600) -> str:
    """Make text safe to print: no line break, no escape code, and no more than `limit` of it."""
    if len(text) > limit:
        text = f"{text[: limit // 2]} ... {text[-limit // 2 :]}"
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)
