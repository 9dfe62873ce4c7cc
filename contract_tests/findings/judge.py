"""Holds one reply against the contract."""

from collections.abc import Iterator
from functools import partial, reduce
from operator import getitem

from memock.contract_tests.findings.exchange import Exchange
from memock.contract_tests.findings.observations import (
    CONTENT_TYPE,
    JSON,
    ROUTE,
    STATUS,
    Difference,
    Rule,
)
from memock.contract_tests.findings.paths import HEADER, exact, general, json_type
from memock.schemas.bodies import UNREADABLE, Response
from memock.schemas.credentials import is_secret_parameter
from memock.schemas.phrasing import Place

_differs = partial(Difference, is_shape=True)


def differences(reply: Exchange) -> Iterator[Difference]:
    """The body is judged behind a wrong status or label too, for a baseline may accept those."""
    operation, listed = reply.operation, reply.operation.response(reply.status)
    evidence = listed.evidence if listed else operation.evidence
    if reply.finds_no_route:
        yield no_route(reply)
        return
    if reply.status >= 500:
        # A crash needs no evidence about what the vendor's errors look like.
        rule = Rule(STATUS, operation.evidence)
        yield _differs(rule, reply, "", "no server error", str(reply.status), is_confirmed=True)
        return
    if not listed:
        expected = f"one of {', '.join(operation.responses)}"
        yield _differs(Rule(STATUS, evidence), reply, "", expected, str(reply.status))
    if declared := reply.declared:
        if declared.bodies and not declared.schema_for(reply.media_type):
            rule, seen = Rule(CONTENT_TYPE, evidence), reply.media_type or "none"
            yield _differs(rule, reply, "", " or ".join(declared.bodies), seen)
        yield from _in_headers(reply, declared, evidence)
        yield from _in_body(reply, evidence)


def no_route(reply: Exchange) -> Difference:
    seen = f"{reply.status}: the route is missing, or the URL is not the deployment's base"
    return _differs(Rule(ROUTE, reply.operation.evidence), reply, "", "the route to exist", seen)


def _in_headers(reply: Exchange, declared: Response, evidence: str) -> Iterator[Difference]:
    for name, header in declared.headers.items():
        text, is_secret = reply.response.headers.get(name), is_secret_parameter(name)
        if (reply.where and is_secret) or (reply.lacks_headers and text is None):
            continue
        if mismatch := header.read([] if text is None else [text])[1]:
            rule = Rule(mismatch.keyword, mismatch.evidence or evidence)
            seen = "another value" if text and is_secret else mismatch.seen
            yield _differs(rule, reply, HEADER + name, mismatch.expected, seen)


def _in_body(reply: Exchange, evidence: str) -> Iterator[Difference]:
    if not reply.schema:
        return
    if reply.body is UNREADABLE:
        yield _differs(Rule(JSON, evidence), reply, "$", "JSON", "a body that does not parse")
    elif not reply.schema.accepts(reply.body):
        for mismatch in reply.schema.mismatches(reply.body):
            yield _differs(
                Rule(mismatch.keyword, mismatch.evidence or evidence),
                reply,
                general(reply.schema, mismatch.place),
                mismatch.expected,
                mismatch.seen,
                exact(mismatch.place),
                detail=_type_at(reply, mismatch.place) if mismatch.keyword == "type" else "",
            )


def _type_at(reply: Exchange, place: Place) -> str:
    return f" is {json_type(reduce(getitem, place, reply.body))}"
