"""Holds a recorded request against the contract."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

from memock.contract_tests.findings.paths import exact, general
from memock.schemas.bodies import UNREADABLE, RequestBody, parsed
from memock.schemas.contract import Operation
from memock.schemas.mismatches import Mismatch
from memock.schemas.parameters import texts_in
from memock.schemas.recordings.calls import HttpCall, HttpMessage
from memock.schemas.recordings.matching import as_request
from memock.schemas.recordings.scrubbing import HIDDEN


def request_mismatches(
    call: HttpCall, operation: Operation, ids: Mapping[str, str], is_secret: Callable[[str], bool]
) -> Iterator[tuple[str, str, Mismatch]]:
    """Each after its general and exact places. Recorders take out credentials and cookies."""
    request = as_request(call)
    for name, parameter in operation.parameters.items():
        location = parameter.location
        texts = [ids[name]] if location == "path" else texts_in(request, location, name)
        is_hidden = location == "cookie" or (location != "path" and is_secret(name))
        if is_hidden and texts in ([], [HIDDEN]):
            continue
        if mismatch := parameter.read(texts)[1]:
            shown = replace(mismatch, seen="another value") if is_hidden else mismatch
            place = f"request {location} parameter {name}"
            yield place, place, shown
    if operation.body:
        for mismatch in _body_mismatches(call.request, operation.body):
            at = general(operation.body.schema, mismatch.place)
            yield f"request body {at}", f"request body {exact(mismatch.place)}", mismatch


def _body_mismatches(request: HttpMessage, declared: RequestBody) -> list[Mismatch]:
    if request.body is None or not declared.applies_to(request.media_type):
        return []
    if not request.body:
        return [Mismatch((), "json", "JSON", "nothing")] if declared.required else []
    if (body := parsed(request.body)) is UNREADABLE:
        return [Mismatch((), "json", "JSON", "a body that does not parse")]
    return [] if declared.schema.accepts(body) else declared.schema.mismatches(body)
