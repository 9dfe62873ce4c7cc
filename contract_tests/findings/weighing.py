"""Turns the differences of an operation into findings: how grave each is, and one for a cause."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from memock.contract_tests.findings.excerpts import excerpts
from memock.contract_tests.findings.exchange import Purpose
from memock.contract_tests.findings.observations import (
    BASELINE_EVIDENCE,
    CONTENT_TYPE,
    JSON,
    ROUTE,
    WEAK_EVIDENCE,
    Difference,
)
from memock.contract_tests.findings.paths import HEADER, field_of, is_within
from memock.contract_tests.findings.results import Acceptance, Finding, Level, id_of
from memock.schemas.bodies import UNREADABLE
from memock.schemas.contract import Operation
from memock.schemas.credentials import is_secret_field
from memock.schemas.phrasing import one_line
from memock.schemas.recordings.scrubbing import HIDDEN


@dataclass(frozen=True)
class Scales:
    is_service: bool
    """False for a memock, which weak evidence can fail too."""
    redact: Callable[[str], str] = str
    secret_headers: Callable[[Operation], Mapping[str, str]] = lambda operation: {}
    accepted: frozenset[str] = frozenset()
    held: frozenset[str] = frozenset()
    labels: frozenset[str] = frozenset()
    """The wrong content types that are accepted, for any kind of request."""
    acceptances: Mapping[str, Acceptance] = field(default_factory=dict)
    """By mark. These four are as the baseline has them."""

    def level(self, difference: Difference) -> Level:
        evidence = difference.rule.evidence
        if difference.is_note:
            return Level.NOTE
        if acceptance := self.acceptances.get(difference.mark):
            return Level.DRIFT if acceptance.is_expired else Level.ACCEPTED
        is_known_label = difference.key == CONTENT_TYPE and difference.seen in self.labels
        is_accepted = is_known_label or difference.signature in self.accepted
        # An accepted rule of the contract does not excuse a further change at the same place.
        if is_accepted and evidence != BASELINE_EVIDENCE:
            return Level.ACCEPTED
        is_weak = self.is_service and evidence in WEAK_EVIDENCE and not difference.is_confirmed
        return Level.NOTE if is_weak and difference.key not in self.held else Level.DRIFT

    def findings(self, differences: Iterable[Difference]) -> tuple[Finding, ...]:
        groups: list[list[Difference]] = []
        for difference in sorted(differences, key=self._precedence):
            if group := next((g for g in groups if _explains(g[0], difference)), None):
                group.append(difference)
            else:
                groups.append([difference])
        return tuple(self.finding(*group) for group in groups)

    def finding(self, difference: Difference, *explained: Difference) -> Finding:
        reply, redact, level = difference.exchange, self.redact, self.level(difference)
        evidence = difference.rule.evidence
        if evidence in WEAK_EVIDENCE and difference.key in self.held:
            evidence = BASELINE_EVIDENCE
        path = difference.exact_path or difference.path
        secret_headers = self.secret_headers(reply.operation)
        curl = "" if reply.where else reply.curl(secret_headers, redact)
        is_secret = is_secret_field(path.rpartition(".")[2]) and difference.seen.startswith('"')
        request, response = excerpts(reply, path, secret_headers, redact)
        name, generation = _cause(difference)
        return Finding(
            id=id_of(*name),
            level=level,
            check=difference.rule.name,
            path=one_line(redact(path)),
            expected=one_line(redact(difference.expected)),
            seen=HIDDEN if is_secret else one_line(redact(difference.seen), 300),
            evidence=one_line(evidence),
            status=reply.status,
            curl=one_line(curl, len(curl)),
            where=one_line(reply.where),
            cause=hash((name, generation)),
            request=request,
            response=response,
            marks=frozenset(
                redact(d.mark) for d in (difference, *explained) if self.level(d) is level
            ),
            acceptance=None if level is Level.NOTE else self.acceptances.get(difference.mark),
        )

    def _precedence(self, difference: Difference) -> tuple[int, ...]:
        """A curl for one of the run's own objects finds nothing afterwards, so those come last."""
        level = self.level(difference)
        if difference.exchange.where:
            return level.rank, difference.rule.evidence == BASELINE_EVIDENCE
        return (
            level.rank,
            difference.rule.name != ROUTE,
            not difference.is_shape,
            len(difference.path),
            difference.rule.evidence == BASELINE_EVIDENCE,
            difference.exchange.purpose is not Purpose.VALID,
            difference.exchange.is_own,
        )


def _explains(earlier: Difference, later: Difference) -> bool:
    one, other = earlier.exchange, later.exchange
    if earlier.key == later.key and not earlier.path and earlier.detail and later.detail:
        return earlier.detail == later.detail
    if earlier.key == later.key:
        return True
    is_other_format = (earlier.rule.name, later.rule.name) == (CONTENT_TYPE, JSON)
    if is_other_format and one.body is UNREADABLE and one.status == other.status:
        return True
    # Recorded calls have nothing to do with each other.
    if one.where:
        return False
    if earlier.rule.name == ROUTE:
        return True
    if one.status == other.status and not later.is_note:
        # A refusal, or a request that was wrongly let in, is one event however it is described.
        if not one.succeeded or one.purpose is other.purpose is not Purpose.VALID:
            return True
        # No behaviour can be read from a body that is not JSON.
        if earlier.is_shape and one.body is UNREADABLE and not later.is_shape:
            return True
    if not earlier.path or one.succeeded != other.succeeded:
        return False
    return is_within(later.path, earlier.path) if earlier.is_shape else later.path == earlier.path


def _cause(difference: Difference) -> tuple[tuple[str, ...], str | None]:
    """What names it in every release, and what tells apart two models of one title."""
    path, reply = difference.path, difference.exchange
    if path.startswith("$") and reply.schema:
        title, description, steps = field_of(reply.schema, path)
        return (title or reply.operation.id, steps), description
    if path.startswith(HEADER):
        return (difference.key,), None
    if path:
        return (reply.operation.id, difference.key), reply.operation.api
    if difference.is_shape:
        return (difference.rule.name, difference.seen + difference.detail), None
    return (difference.rule.name, difference.expected, difference.seen + difference.detail), None
