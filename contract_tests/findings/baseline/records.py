"""What a baseline holds of an operation, and its form in the file."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace

from memock.contract_tests.findings.baseline.coverage import Coverage, outer_lists
from memock.contract_tests.findings.baseline.fields import Field, Fields, Presence, fields_of
from memock.contract_tests.findings.baseline.survey import Survey
from memock.contract_tests.findings.exchange import Exchange, Purpose
from memock.contract_tests.findings.observations import CONTENT_TYPE
from memock.schemas.bundle import JsonObject
from memock.schemas.contract import Operation


@dataclass(frozen=True)
class Replies:
    """Those to one kind of request."""

    statuses: frozenset[int]
    content_types: frozenset[str]
    fields: Fields

    @classmethod
    def of(cls, survey: Survey, redact: Callable[[str], str]) -> "Replies":
        return cls(
            frozenset(reply.status for reply in survey.replies),
            frozenset(_media_type(reply, redact) for reply in survey.replies),
            fields_of(survey, redact),
        )

    def beside(self, checked: "Replies") -> "Replies":
        """A recording's, with what a check knew of the objects that it has few or none of."""
        owners = {path.rpartition(".")[0] for path in self.fields}
        kept = {
            path: then
            for path, then in checked.fields.items()
            if path.rpartition(".")[0] not in owners or then.allows(self.fields.get(path))
        }
        return replace(self, fields={**self.fields, **kept})

    def with_optional_fields(self) -> "Replies":
        fields = {at: replace(f, presence=Presence.SOMETIMES) for at, f in self.fields.items()}
        return replace(self, fields=fields)


@dataclass(frozen=True)
class BaselineRecord:
    replies: Mapping[str, Replies] = field(default_factory=dict)
    held: frozenset[str] = frozenset()
    """The checks that passed, of those whose own evidence is too weak to fail a service."""
    accepted: frozenset[str] = frozenset()
    """The checks that failed."""
    coverage: Coverage | None = None
    """None for a record of format 1."""

    @property
    def is_exercised(self) -> bool:
        return bool((self.coverage or self.inferred_coverage(writes=False)).requests)

    @property
    def accepted_labels(self) -> frozenset[str]:
        is_accepted = any(check.startswith(CONTENT_TYPE) for check in self.accepted)
        labels = (label for part in self.replies.values() for label in part.content_types)
        return frozenset(labels if is_accepted else ())

    @property
    def is_of_recording(self) -> bool:
        return bool(self.coverage and self.coverage.is_of_recording)

    def comparable(self, operation: Operation, *, is_recording: bool) -> "BaselineRecord":
        """Less what holds only for other requests than this run's."""
        replies = dict(self.replies)
        if not self.coverage and not _takes_old_unknown_ids(operation):
            replies.pop(Purpose.UNKNOWN_ID, None)
        if operation.effect != "read" and self.is_of_recording != is_recording:
            # The reply to a write has the fields that its request gave or asked for.
            replies = {kind: part.with_optional_fields() for kind, part in replies.items()}
        return replace(self, replies=replies)

    def inferred_coverage(self, *, writes: bool) -> Coverage:
        """Format 1 does not say which replies were about the run's own objects."""
        requests: dict[str, frozenset[str]] = {}
        for kind, part in self.replies.items():
            usual = (p for p, field in part.fields.items() if field.presence is Presence.ALWAYS)
            is_valid = kind.startswith(Purpose.VALID)
            if not (writes and "," in kind):
                requests[kind] = outer_lists(usual if is_valid and not writes else ())
        behaviours = frozenset(check.partition(" ")[0] for check in self.held)
        return Coverage(is_with_write=writes, requests=requests, behaviours=behaviours)

    @classmethod
    def parse(cls, node: JsonObject) -> "BaselineRecord":
        replies = {
            label: Replies(
                frozenset(part["statuses"]),
                frozenset(part["content_types"]),
                {path: Field.parse(text) for path, text in part.get("fields", {}).items()},
            )
            for label, part in node.get("replies", {}).items()
        }
        held, accepted = frozenset(node.get("held", ())), frozenset(node.get("accepted", ()))
        coverage = Coverage.parse(node["judged"]) if "judged" in node else None
        return cls(replies, held, accepted, coverage)

    def as_json(self) -> JsonObject:
        replies = {
            label: {"statuses": sorted(part.statuses), "content_types": sorted(part.content_types)}
            | _filled(fields={path: str(part.fields[path]) for path in sorted(part.fields)})
            for label, part in sorted(self.replies.items())
        }
        checks = _filled(accepted=sorted(self.accepted), held=sorted(self.held))
        judged = {"judged": self.coverage.as_json()} if self.coverage else {}
        return checks | judged | _filled(replies=replies)


def _takes_old_unknown_ids(operation: Operation) -> bool:
    """Format 1 was recorded with one text or UUID, even where that broke the id's schema."""
    schemas = (p.schema for p in operation.parameters.values() if p.name in operation.id_names)
    return all(
        s.accepts("memock-no-such-id") or s.keywords.get("format") == "uuid" for s in schemas
    )


def _media_type(reply: Exchange, redact: Callable[[str], str]) -> str:
    """One that the contract names is no secret, even if a --header has the same value."""
    declared = reply.operation.response(reply.status)
    is_known = declared and reply.media_type in declared.bodies
    return reply.media_type if is_known else redact(reply.media_type)


def _filled(**parts: Iterable[object]) -> JsonObject:
    return {name: part for name, part in parts.items() if part}
