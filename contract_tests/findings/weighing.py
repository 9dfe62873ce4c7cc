"""Turns the differences of an operation into findings: how grave each is, and one for a cause."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass

from memock.contract_tests.findings.exchange import Purpose
from memock.contract_tests.findings.judge import ROUTE
from memock.contract_tests.findings.observations import BASELINE_EVIDENCE, WEAK_EVIDENCE, Difference
from memock.contract_tests.findings.paths import field_of, is_within
from memock.contract_tests.findings.results import Finding, Level
from memock.schemas.contract import Operation
from memock.schemas.phrasing import one_line


@dataclass(frozen=True)
class Scales:
    is_service: bool
    """False for a memock, which weak evidence can fail too."""
    redact: Callable[[str], str]
    secret_headers: Callable[[Operation], Mapping[str, str]]
    accepted: frozenset[str] = frozenset()
    held: frozenset[str] = frozenset()
    """As the baseline has these two."""

    def level(self, difference: Difference) -> Level:
        evidence = difference.rule.evidence
        if difference.is_note:
            return Level.NOTE
        # An accepted rule of the contract does not excuse a further change at the same place.
        if difference.signature in self.accepted and evidence != BASELINE_EVIDENCE:
            return Level.ACCEPTED
        is_weak = self.is_service and evidence in WEAK_EVIDENCE
        return Level.NOTE if is_weak and difference.key not in self.held else Level.DRIFT

    def findings(self, differences: Iterable[Difference]) -> tuple[Finding, ...]:
        kept: list[Difference] = []
        for difference in sorted(differences, key=self._precedence):
            if not any(_explains(earlier, difference) for earlier in kept):
                kept.append(difference)
        return tuple(map(self._finding, kept))

    def _precedence(self, difference: Difference) -> tuple[int, ...]:
        """A curl for one of the run's own objects finds nothing afterwards, so those come last."""
        return (
            self.level(difference).rank,
            difference.rule.name != ROUTE,
            not difference.is_shape,
            len(difference.path),
            difference.rule.evidence == BASELINE_EVIDENCE,
            difference.exchange.purpose is not Purpose.VALID,
            difference.exchange.is_own,
        )

    def _finding(self, difference: Difference) -> Finding:
        reply, redact = difference.exchange, self.redact
        evidence = difference.rule.evidence
        if evidence in WEAK_EVIDENCE and difference.key in self.held:
            evidence = BASELINE_EVIDENCE
        curl = reply.curl(self.secret_headers(reply.operation), redact)
        return Finding(
            level=self.level(difference),
            check=difference.rule.name,
            path=one_line(redact(difference.exact_path or difference.path)),
            expected=one_line(redact(difference.expected)),
            seen=one_line(redact(difference.seen), 300),
            evidence=evidence,
            status=reply.status,
            curl=one_line(curl, len(curl)),
            cause=hash(cause_of(difference)),
        )


def _explains(earlier: Difference, later: Difference) -> bool:
    one, other = earlier.exchange, later.exchange
    if earlier.rule.name == ROUTE or earlier.key == later.key:
        return True
    if one.status == other.status and not later.is_note:
        # A refusal, or a request that was wrongly let in, is one event however it is described.
        if not one.succeeded or one.purpose is other.purpose is not Purpose.VALID:
            return True
        # No behaviour can be read from a reply of the wrong status or content type.
        if earlier.is_shape and not earlier.path and not later.is_shape:
            return True
    if not earlier.path or one.succeeded != other.succeeded:
        return False
    return is_within(later.path, earlier.path) if earlier.is_shape else later.path == earlier.path


def cause_of(difference: Difference) -> Hashable:
    if difference.path and (schema := difference.exchange.schema):
        return field_of(schema, difference.path)
    if difference.is_shape:
        return difference.rule.name, difference.seen
    return difference.rule.name, difference.expected, difference.seen
