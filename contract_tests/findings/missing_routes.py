"""Tells a route that is gone from an object that is, where both get a 404 in JSON."""

from collections.abc import Iterable

from memock.contract_tests.findings.exchange import Exchange, Purpose
from memock.contract_tests.findings.judge import no_route
from memock.contract_tests.findings.observations import Difference, Observations


def missing_route(seen: Observations, everything: Iterable[Observations]) -> Difference | None:
    """A 404 like the router's is not enough, for an application may send that for an id too."""
    valid = (reply for reply in seen.exchanges if reply.purpose is Purpose.VALID)
    suspects = [reply for reply in valid if reply.is_like_no_route and not reply.finds_no_route]
    if seen.is_exercised or not suspects:
        return None
    if seen.has_real_ids or any(reply.is_own for reply in suspects):
        return no_route(suspects[0])
    working = (reply for other in everything if other.is_exercised for reply in other.exchanges)
    if habits := {reply.is_like_no_route for reply in working if reply.status == 404}:
        is_missing = True not in habits
    else:
        is_unguarded = any(r.purpose.lacks_credential and r.status == 404 for r in seen.exchanges)
        is_missing = is_unguarded or _is_foreign(suspects[0])
    return no_route(suspects[0]) if is_missing else None


def _is_foreign(reply: Exchange) -> bool:
    """Whether it has none of the fields of the contract's own 404."""
    fields = reply.schema.fields if reply.schema else {}
    return bool(fields) and isinstance(reply.body, dict) and fields.keys().isdisjoint(reply.body)
