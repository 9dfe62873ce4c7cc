"""The baseline of one run: what it is compared with, or what it records."""

from collections.abc import Iterator
from dataclasses import replace

from memock.contract_tests.findings.baseline.acceptances import Marks
from memock.contract_tests.findings.baseline.changes import changes
from memock.contract_tests.findings.baseline.coverage import Coverage
from memock.contract_tests.findings.baseline.fields import new_fields
from memock.contract_tests.findings.baseline.file import Contents, read_baseline, write_baseline
from memock.contract_tests.findings.baseline.gaps import Lack, gaps
from memock.contract_tests.findings.baseline.options import BaselineOptions
from memock.contract_tests.findings.baseline.records import BaselineRecord, Replies
from memock.contract_tests.findings.baseline.review import Judged, Review, Scope
from memock.contract_tests.findings.baseline.survey import survey
from memock.contract_tests.findings.observations import (
    BASELINE_EVIDENCE,
    ROUTE,
    WEAK_EVIDENCE,
    Difference,
    Observations,
    Rule,
)
from memock.contract_tests.findings.results import Acceptance, Finding, Gap, Level, UsageError
from memock.contract_tests.findings.weighing import Scales
from memock.schemas.catalog import Catalog
from memock.schemas.contract import Operation
from memock.schemas.phrasing import show_value


class Baseline:
    """With no file named, it is empty."""

    def __init__(self, options: BaselineOptions, scales: Scales, known: Catalog, scope: Scope):
        """`known` has the APIs that the run leaves out too, so that no key depends on --api."""
        self.options, self._scales, self._known, self._scope = options, scales, known, scope
        path, may_be_new = options.baseline, options.changes_baseline
        file = read_baseline(path, may_be_new=may_be_new) if path else Contents()
        self._before, self._acceptances = file.records, file.acceptances
        self._records = dict(file.records)
        self._judged: dict[str, Judged] = {}

    def findings(self, operation: Operation, seen: Observations) -> tuple[Finding, ...]:
        """All of an operation's, weighed by its record."""
        name = self._key(operation)
        scales = replace(self._scales, acceptances=self._acceptances.of(name))
        if self.options.update_baseline and (updated := self._updated(operation, seen, scales)):
            self._records[name] = updated
        record = self._records.get(name, BaselineRecord())
        record = record.comparable(operation, is_recording=self._scope.is_recording)
        differences = [*seen.differences, *self._changes(record, seen)]
        held = record.held | ({ROUTE} if record.is_exercised else set())
        scales = replace(scales, accepted=record.accepted, held=held, labels=record.accepted_labels)
        failed = [d for d in differences if scales.level(d) is Level.DRIFT]
        findings = scales.findings(differences)
        self._judged[name] = Judged(operation, seen, differences, failed, findings)
        return findings

    def lacks_data(self, operation: Operation, seen: Observations) -> bool:
        """Whether the operation has a gap so far that another object might close."""
        if (name := self._key(operation)) not in self._before or self.options.update_baseline:
            return False
        found = self._review.required(name).shortfalls(seen, ())
        accepted = self._acceptances.of(name)
        return any(s.lack in (Lack.ITEMS, Lack.BEHAVIOUR) and s.mark not in accepted for s in found)

    def gaps(self) -> tuple[Gap, ...]:
        """Of the operations whose findings have been asked for. An update accepts them all."""
        found = gaps(self._review.shortfalls(), self._acceptances)
        if not self.options.update_baseline:
            return tuple(found)
        return tuple(replace(g, level=Level.ACCEPTED) for g in found if g.id != Lack.API.id)

    def remarks(self) -> tuple[str, ...]:
        review = self._review
        return tuple(review.remarks(self._acceptances, is_update=self.options.update_baseline))

    def accept(self) -> None:
        """Accept what the options name. Raises unless the run has found each of them."""
        reason, until = (self.options.reason or "").strip(), self.options.until
        for id_ in dict.fromkeys(given.strip().lower() for given in self.options.accept):
            # If none fails, this gives an accepted one a new reason or date.
            if not (covers := self._marks(id_, Level.DRIFT) or self._marks(id_, Level.ACCEPTED)):
                problem = f"no drift or gap of this run has the id {show_value(id_)}"
                raise UsageError(f"{problem}, so {self.options.baseline} was left as it was")
            self._acceptances.add(Acceptance(id_, self._scales.redact(reason), until), covers)

    def save(self) -> None:
        """An operation that this run did not select keeps the record that it had."""
        assert self.options.baseline
        retired = self._review.retired() if self.options.update_baseline else ()
        spared = {name: replace(self._records[name], coverage=Coverage()) for name in retired}
        write_baseline(self.options.baseline, Contents(self._records | spared, self._acceptances))

    @property
    def _review(self) -> Review:
        keys = {self._key(operation): operation for operation in self._known.operations}
        return Review(self._before, self._judged, keys, self._known, self._scope)

    def _marks(self, id_: str, level: Level) -> Marks:
        """A finding's include those of the gaps that it accounts for."""
        marks: dict[str, frozenset[str]] = {}
        review = self._review
        for name, judged in self._judged.items():
            if found := [f.marks for f in judged.findings if (f.id, f.level) == (id_, level)]:
                marks[name] = review.explained(name).union(*found)
        for gap in (gap for gap in self.gaps() if (gap.id, gap.level) == (id_, level)):
            marks |= {name: marks.get(name, frozenset()) | m for name, m in gap.marks.items()}
        return marks

    def _key(self, operation: Operation) -> str:
        """The bare id, where no later vendor can take that."""
        known, full_id = self._known, self._known.by_full_id[operation.full_id].full_id
        is_settled = operation.since or known.apis[operation.api].is_spec
        return known.name_of(operation) if is_settled and full_id not in self._before else full_id

    def _updated(
        self, operation: Operation, seen: Observations, scales: Scales
    ) -> BaselineRecord | None:
        """What was accepted with a reason keeps its last date, so it is not accepted again."""
        name = self._key(operation)
        old = self._before.get(name, BaselineRecord())
        unaccepted = (d for d in seen.differences if d.mark not in scales.acceptances)
        failed = frozenset(d.signature for d in unaccepted if scales.level(d) is Level.DRIFT)
        replies = {kind: Replies.of(s, scales.redact) for kind, s in survey(seen.exchanges).items()}
        kept = old.held - {difference.key for difference in seen.differences}
        if self._scope.is_recording:
            # A recording tests no behaviour and has no probe, so what a check saw of those stays.
            coverage = Coverage.of_recording(operation, seen)
            if old.replies and not old.is_of_recording:
                coverage = self._review.coverage(name)
                replies = {
                    kind: part.beside(old.replies.get(kind, part))
                    for kind, part in replies.items()
                    if operation.effect == "read"
                }
            accepted = old.accepted | failed
            merged = BaselineRecord({**old.replies, **replies}, kept, accepted, coverage)
            return merged if replies or failed else None
        if seen.is_exercised:
            weak = (rule.at(at) for rule, at in seen.always_held if rule.evidence in WEAK_EVIDENCE)
            coverage = Coverage.of(operation, seen, writes=self._scope.writes)
            return BaselineRecord(replies, frozenset(weak), failed, coverage)
        if failed or (old.replies and not seen.is_held_back):
            return BaselineRecord(old.replies, kept, failed or old.accepted, Coverage())
        return None

    def _changes(self, record: BaselineRecord, seen: Observations) -> Iterator[Difference]:
        surveys = survey(seen.exchanges)
        yield from changes(record, surveys, self._scales.redact)
        known = {path for replies in record.replies.values() for path in replies.fields}
        yield from new_fields(known, surveys)
        if seen.dropped and record.is_exercised:
            expected, remark = "a reply, as in the baseline", "a dropped connection, twice"
            yield Difference(Rule("answers", BASELINE_EVIDENCE), seen.dropped, "", expected, remark)
        if self._records and seen.is_exercised and not record.replies:
            rule, reply = Rule("recorded", BASELINE_EVIDENCE), seen.exchanges[0]
            expected, remark = "a record in the baseline", "none; --update-baseline adds one"
            yield Difference(rule, reply, "", expected, remark, is_note=True)
