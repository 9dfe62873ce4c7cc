"""Compares what a run saw with what the baseline holds."""

from collections.abc import Callable, Iterator, Mapping

from memock.contract_tests.findings.baseline.fields import changed_fields
from memock.contract_tests.findings.baseline.records import (
    BaselineRecord,
    Replies,
)
from memock.contract_tests.findings.baseline.survey import Survey
from memock.contract_tests.findings.exchange import Exchange
from memock.contract_tests.findings.judge import CONTENT_TYPE, STATUS
from memock.contract_tests.findings.observations import BASELINE_EVIDENCE, Difference, Rule


def changes(
    record: BaselineRecord, surveys: Mapping[str, Survey], redact: Callable[[str], str]
) -> Iterator[Difference]:
    for label, now in surveys.items():
        if not (then := record.replies.get(label)):
            continue
        seen, reply = Replies.of(now, redact), now.replies[0]
        if then.statuses.isdisjoint(seen.statuses):
            expected = f"{' or '.join(map(str, sorted(then.statuses)))} for: {label}"
            rule, is_mended = Rule(STATUS, BASELINE_EVIDENCE), _is_mended(then, reply)
            status = f"{reply.status}{', as the contract now requires' * is_mended}"
            yield Difference(rule, reply, "", expected, status, is_note=is_mended)
        elif then.content_types.isdisjoint(seen.content_types):
            expected = " or ".join(kind or "none" for kind in sorted(then.content_types))
            rule = Rule(CONTENT_TYPE, BASELINE_EVIDENCE)
            yield Difference(rule, reply, "", expected, reply.media_type or "none")
        yield from changed_fields(then.fields, now)


def _is_mended(then: Replies, reply: Exchange) -> bool:
    """A later contract may rule out the success status that a baseline holds. Both cannot hold."""
    declared = reply.operation.response
    was_wrong = all(status // 100 == 2 and not declared(status) for status in then.statuses)
    return was_wrong and reply.succeeded and declared(reply.status) is not None
