"""The baseline of one run: what it is compared with, or what it records."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from memock.contract_tests.findings.baseline import changes
from memock.contract_tests.findings.baseline.fields import new_fields
from memock.contract_tests.findings.baseline.file import read_baseline, write_baseline
from memock.contract_tests.findings.baseline.records import BaselineRecord, Replies
from memock.contract_tests.findings.baseline.survey import survey
from memock.contract_tests.findings.observations import (
    BASELINE_EVIDENCE,
    WEAK_EVIDENCE,
    Difference,
    Observations,
    Rule,
)
from memock.contract_tests.findings.results import Finding, Level
from memock.contract_tests.findings.weighing import Scales
from memock.schemas.catalog import Catalog
from memock.schemas.contract import Operation


class Baseline:
    """With no file named, it is empty."""

    def __init__(self, path: Path | None, is_updated: bool, scales: Scales, known: Catalog) -> None:
        """`known` has the APIs that the run leaves out too, so that no key depends on --api."""
        self._path, self._is_updated, self._scales, self._known = path, is_updated, scales, known
        self._records = read_baseline(path, may_be_new=is_updated) if path else {}

    def findings(self, operation: Operation, seen: Observations) -> tuple[Finding, ...]:
        """All of an operation's, weighed by its record."""
        name = self._key(operation)
        if self._is_updated:
            self._update(name, seen)
        record = self._records.get(name, BaselineRecord())
        differences = [*seen.differences, *self._changes(record, seen)]
        scales = replace(self._scales, accepted=record.accepted, held=record.held)
        return scales.findings(differences)

    def save(self) -> None:
        """An operation that this run did not reach keeps the record that it had."""
        assert self._path
        write_baseline(self._path, self._records)

    def _key(self, operation: Operation) -> str:
        """The bare id, where no later vendor can take that."""
        known, full_id = self._known, self._known.by_full_id[operation.full_id].full_id
        is_settled = operation.since or known.apis[operation.api].is_spec
        return known.name_of(operation) if is_settled and full_id not in self._records else full_id

    def _update(self, name: str, seen: Observations) -> None:
        scales, redact = self._scales, self._scales.redact
        failed = {d.signature for d in seen.differences if scales.level(d) is Level.DRIFT}
        held = {rule.at(path) for rule, path in seen.always_held if rule.evidence in WEAK_EVIDENCE}
        replies = {label: Replies.of(s, redact) for label, s in survey(seen.exchanges).items()}
        if seen.is_exercised:
            self._records[name] = BaselineRecord(replies, frozenset(held), frozenset(failed))
        elif failed:
            old = self._records.get(name, BaselineRecord())
            self._records[name] = BaselineRecord(old.replies, old.held, frozenset(failed))

    def _changes(self, record: BaselineRecord, seen: Observations) -> Iterator[Difference]:
        surveys = survey(seen.exchanges)
        yield from changes.changes(record, surveys, self._scales.redact)
        known = {path for replies in record.replies.values() for path in replies.fields}
        yield from new_fields(known, surveys)
        if self._path and seen.is_exercised and not record.replies:
            rule, reply = Rule("recorded", BASELINE_EVIDENCE), seen.exchanges[0]
            expected, remark = "a record in the baseline", "none; --update-baseline adds one"
            yield Difference(rule, reply, "", expected, remark, is_note=True)
