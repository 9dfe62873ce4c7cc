"""What a baseline holds of an operation, and its form in the file."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from memock.contract_tests.findings.baseline.fields import Field, Fields, fields_of
from memock.contract_tests.findings.baseline.survey import Survey
from memock.contract_tests.findings.exchange import Exchange
from memock.schemas.bundle import JsonObject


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


@dataclass(frozen=True)
class BaselineRecord:
    replies: Mapping[str, Replies] = field(default_factory=dict)
    held: frozenset[str] = frozenset()
    """The checks that passed, of those whose own evidence is too weak to fail a service."""
    accepted: frozenset[str] = frozenset()
    """The checks that failed."""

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
        return cls(replies, frozenset(node.get("held", ())), frozenset(node.get("accepted", ())))

    def as_json(self) -> JsonObject:
        replies = {
            label: {"statuses": sorted(part.statuses), "content_types": sorted(part.content_types)}
            | _filled(fields={path: str(part.fields[path]) for path in sorted(part.fields)})
            for label, part in sorted(self.replies.items())
        }
        return _filled(accepted=sorted(self.accepted), held=sorted(self.held), replies=replies)


def _media_type(reply: Exchange, redact: Callable[[str], str]) -> str:
    """One that the contract names is no secret, even if a --header has the same value."""
    declared = reply.operation.response(reply.status)
    is_known = declared and reply.media_type in declared.bodies
    return reply.media_type if is_known else redact(reply.media_type)


def _filled(**parts: Iterable[object]) -> JsonObject:
    return {name: part for name, part in parts.items() if part}
