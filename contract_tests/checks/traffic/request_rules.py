"""Holds a recorded request against the contract."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from urllib.parse import urlsplit

from werkzeug.datastructures import Headers
from werkzeug.sansio.request import Request

from memock.contract_tests.findings.paths import exact
from memock.schemas.bodies import UNREADABLE, RequestBody, parsed
from memock.schemas.contract import Operation
from memock.schemas.mismatches import Mismatch
from memock.schemas.parameters import texts_in
from memock.schemas.recordings.calls import HttpCall, HttpMessage
from memock.schemas.recordings.scrubbing import HIDDEN


def request_mismatches(
    call: HttpCall, operation: Operation, ids: Mapping[str, str], is_secret: Callable[[str], bool]
) -> Iterator[tuple[str, Mismatch]]:
    """Each with its place. Recorders take out credentials and cookies, so none is asked for."""
    query = urlsplit(call.url).query.encode(errors="replace")
    headers = Headers([(name, " ".join(text.splitlines())) for name, text in call.request.headers])
    request = Request(call.method, "http", None, "", "", query, headers, None)
    for name, parameter in operation.parameters.items():
        location = parameter.location
        texts = [ids[name]] if location == "path" else texts_in(request, location, name)
        is_hidden = location == "cookie" or (location != "path" and is_secret(name))
        if is_hidden and texts in ([], [HIDDEN]):
            continue
        if mismatch := parameter.read(texts)[1]:
            shown = replace(mismatch, seen="another value") if is_hidden else mismatch
            yield f"request {location} parameter {name}", shown
    if operation.body:
        for mismatch in _body_mismatches(call.request, operation.body):
            yield f"request body {exact(mismatch.place)}", mismatch


def _body_mismatches(request: HttpMessage, declared: RequestBody) -> list[Mismatch]:
    if request.body is None or not declared.applies_to(request.media_type):
        return []
    if not request.body:
        return [Mismatch((), "json", "JSON", "nothing")] if declared.required else []
    if (body := parsed(request.body)) is UNREADABLE:
        return [Mismatch((), "json", "JSON", "a body that does not parse")]
    return [] if declared.schema.accepts(body) else declared.schema.mismatches(body)
