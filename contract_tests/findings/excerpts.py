"""What a finding quotes: its request, and the part of the reply that it is about."""

import json
import re
from collections.abc import Callable, Mapping
from typing import Any

from memock.contract_tests.findings.exchange import Exchange
from memock.contract_tests.findings.paths import HEADER
from memock.contract_tests.findings.results import ReplyExcerpt, SentRequest
from memock.schemas.bodies import UNREADABLE, parsed
from memock.schemas.phrasing import one_line
from memock.schemas.recordings.calls import HttpCall, HttpMessage
from memock.schemas.recordings.scrubbing import HIDDEN, Scrubber

_TRACING = re.compile(r"content-type|date|cf-ray|.*(request|trace|correlation)-?id", re.I)
"""The headers by which a vendor can find the call in its logs."""
_STEP = re.compile(r"\[(?P<index>\*|[0-9]+)\]|\.(?P<name>[^.\[]+)")
_MOST_ITEMS, _MOST_FIELDS = 3, 30
_LONGEST_TEXT, _LONGEST_BODY = 80, 2000


def excerpts(
    reply: Exchange, path: str, secret_headers: Mapping[str, str], redact: Callable[[str], str]
) -> tuple[SentRequest | None, ReplyExcerpt]:
    """Secrets are hidden before any text is cut short, since a part of one may go unnoticed."""
    scrubber = Scrubber(())
    call = scrubber.clean(scrubber.learn(_call(reply)))

    def shown(text: str, limit: int = _LONGEST_BODY) -> str:
        return one_line(redact(text), limit)

    request = SentRequest(
        method=call.method,
        url=shown(call.url),
        headers={
            name: shown(text if name in secret_headers else call.request.header(name) or HIDDEN)
            for name, text in reply.sent_headers(secret_headers).items()
        },
        body=shown(_text(call.request)),
    )
    at, body = "", shown(_text(call.reply), 300)
    if (value := parsed(call.reply.body or b"")) is not UNREADABLE:
        at, part, name = _part(value, path)
        body = shown(json.dumps(_shortened(part, name, 2, redact), ensure_ascii=False))
    headers = {
        shown(name): shown(text, 200)
        for name, text in call.reply.headers
        if _TRACING.fullmatch(name) or path.lower() == HEADER + name.lower()
    }
    excerpt = ReplyExcerpt(status=reply.status, headers=headers, at=shown(at), body=body)
    return request if call.url else None, excerpt


def _call(reply: Exchange) -> HttpCall:
    request, response = reply.response.request, reply.response
    body = request.body.encode(errors="replace") if isinstance(request.body, str) else request.body
    return HttpCall(
        method=request.method or "",
        url=request.url or "",
        request=HttpMessage(
            [(name, str(text)) for name, text in request.headers.items()],
            body if isinstance(body, bytes) else None,
        ),
        reply=HttpMessage(list(response.headers.items()), response.content),
    )


def _text(message: HttpMessage) -> str:
    return (message.body or b"").decode(errors="replace")


def _part(body: Any, path: str) -> tuple[str, Any, str | None]:
    """The object that has or lacks the field at `path`: its own path, itself, and the field."""
    at, steps = "$", list(_STEP.finditer(path)) if path.startswith("$") else []
    for step, following in zip(steps, [*steps[1:], None], strict=False):
        name = step["name"]
        if name is None and isinstance(body, list) and body:
            index = _index(body, step["index"], following["name"] if following else None)
            at, body = f"{at}[{index}]", body[index]
        elif following and isinstance(body, dict) and body.get(name):
            at, body = f"{at}.{name}", body[name]
        else:
            return at, body, name
    return at, body, None


def _index(items: list[Any], index: str, name: str | None) -> int:
    """For `[*]`, the first item that has the field, if any does."""
    if index != "*":
        return min(int(index), len(items) - 1)
    return next((i for i, item in enumerate(items) if isinstance(item, dict) and name in item), 0)


def _shortened(value: Any, focus: str | None, depth: int, redact: Callable[[str], str]) -> Any:
    """Beside the field in focus, objects and lists are left out, as they hold users' data."""
    if isinstance(value, str):
        text = redact(value)
        return text if len(text) <= _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]}..."
    if not (value and isinstance(value, dict | list)):
        return value
    if not depth:
        return "{...}" if isinstance(value, dict) else "[...]"
    if isinstance(value, list):
        items = [_shortened(item, None, depth - 1, redact) for item in value[:_MOST_ITEMS]]
        return items + ["..."] * (len(value) > _MOST_ITEMS)
    names = sorted(value, key=lambda name: name != focus)[:_MOST_FIELDS]
    others = 0 if focus else depth - 1
    fields = {n: _shortened(value[n], None, depth if n == focus else others, redact) for n in names}
    return fields | ({"...": "..."} if len(value) > _MOST_FIELDS else {})
