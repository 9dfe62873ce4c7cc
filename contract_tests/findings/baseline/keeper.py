"""The baseline of one run: what it is compared with, or what it records."""

from collections.abc import Iterator

from memock.contract_tests.client.target import Target
from memock.contract_tests.findings.baseline import changes
from memock.contract_tests.findings.baseline.file import read_baseline, write_baseline
from memock.contract_tests.findings.baseline.records import BaselineRecord, Replies
from memock.contract_tests.findings.baseline.survey import survey
from memock.contract_tests.findings.observations import (
    WEAK_EVIDENCE,
    Difference,
    Observations,
    Rule,
)
from memock.contract_tests.findings.results import Finding, Level
from memock.contract_tests.findings.weighing import Scales


class Baseline:
    """With no file named, it is empty."""

    def __init__(self, target: Target) -> None:
        self._target = target
        self._path, self._is_updated = target.options.baseline, target.options.update_baseline
        self._records = read_baseline(self._path, may_be_new=self._is_updated) if self._path else {}

    def findings(self, name: str, seen: Observations) -> tuple[Finding, ...]:
        """All of an operation's, weighed by its record."""
        if self._is_updated:
            self._update(name, seen)
        record = self._records.get(name, BaselineRecord())
        differences = [*seen.differences, *self._changes(name, record, seen)]
        return Scales(self._target, record).findings(differences)

    def save(self) -> None:
        """An operation that this run did not reach keeps the record that it had."""
        assert self._path
        write_baseline(self._path, self._records)

    def _update(self, name: str, seen: Observations) -> None:
        scales, redact = Scales(self._target, BaselineRecord()), self._target.redact
        failed = {d.signature for d in seen.differences if scales.level(d) is Level.DRIFT}
        held = {rule.at(path) for rule, path in seen.always_held if rule.evidence in WEAK_EVIDENCE}
        replies = {label: Replies.of(s, redact) for label, s in survey(seen.exchanges).items()}
        if seen.is_exercised:
            self._records[name] = BaselineRecord(replies, frozenset(held), frozenset(failed))
        elif failed:
            old = self._records.get(name, BaselineRecord())
            self._records[name] = BaselineRecord(old.replies, old.held, frozenset(failed))

    def _changes(
        self, name: str, record: BaselineRecord, seen: Observations
    ) -> Iterator[Difference]:
        surveys = survey(seen.exchanges)
        yield from changes.changes(record, surveys, self._target.redact)
        yield from changes.new_fields(record, surveys)
        if self._path and seen.is_exercised and not record.replies:
            rule, reply = Rule("recorded", changes.EVIDENCE), seen.exchanges[0]
            expected, remark = "a record in the baseline", "none; --update-baseline adds one"
            yield Difference(rule, reply, "", expected, remark, is_note=True)
