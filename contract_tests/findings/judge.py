"""Holds one reply against the contract."""

from collections.abc import Iterator
from functools import partial

from memock.contract_tests.findings.exchange import Exchange
from memock.contract_tests.findings.observations import Difference, Rule
from memock.contract_tests.findings.paths import exact, general
from memock.schemas.bodies import UNREADABLE

ROUTE, STATUS, CONTENT_TYPE = "route", "status", "content-type"


def differences(reply: Exchange) -> Iterator[Difference]:
    """A wrong status or content type explains the rest, so the body is then left alone."""
    operation, declared = reply.operation, reply.operation.response(reply.status)
    evidence = declared.evidence if declared else operation.evidence
    differs = partial(Difference, is_shape=True)
    if reply.finds_no_route:
        seen = f"{reply.status}: the route is missing, or the URL is not the deployment's base"
        yield differs(Rule(ROUTE, operation.evidence), reply, "", "the route to exist", seen)
    elif reply.status >= 500:
        yield differs(Rule(STATUS, evidence), reply, "", "no server error", str(reply.status))
    elif not declared:
        expected = f"one of {', '.join(operation.responses)}"
        yield differs(Rule(STATUS, evidence), reply, "", expected, str(reply.status))
    elif declared.bodies and not declared.schema_for(reply.media_type):
        expected = " or ".join(declared.bodies)
        yield differs(Rule(CONTENT_TYPE, evidence), reply, "", expected, reply.media_type or "none")
    elif reply.schema and reply.body is UNREADABLE:
        yield differs(Rule("json", evidence), reply, "$", "JSON", "a body that does not parse")
    elif reply.schema and not reply.schema.accepts(reply.body):
        for mismatch in reply.schema.mismatches(reply.body):
            yield differs(
                Rule(mismatch.keyword, mismatch.evidence or evidence),
                reply,
                general(reply.schema, mismatch.place),
                mismatch.expected,
                mismatch.seen,
                exact(mismatch.place),
            )
