"""What a baseline holds of each field, and how a field can break."""

from collections.abc import Callable, Container, Iterator, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import partial

from memock.contract_tests.findings.baseline.survey import Survey, Tally, has_format
from memock.contract_tests.findings.observations import BASELINE_EVIDENCE, Difference, Rule
from memock.schemas.mismatches import name_types
from memock.schemas.phrasing import show_value

_differs = partial(Difference, is_shape=True)

EVEN_EMPTY = "even-empty"


class Presence(StrEnum):
    ALWAYS = "always"
    ONCE = "once"
    """In every sample, but of too few."""
    SOMETIMES = "sometimes"


@dataclass(frozen=True)
class Field:
    """Written on one line, as in `always null|string date-time`, to keep a diff short."""

    presence: Presence
    types: frozenset[str]
    form: str | None = None
    """A string's format, or `EVEN_EMPTY`."""

    @classmethod
    def of(cls, tally: Tally) -> "Field":
        presence = Presence.ALWAYS if tally.is_enough else Presence.ONCE
        presence = presence if tally.is_everywhere else Presence.SOMETIMES
        return cls(
            presence, frozenset(tally.types), EVEN_EMPTY if tally.is_ever_empty else tally.format
        )

    @classmethod
    def parse(cls, text: str) -> "Field":
        presence, types, *rest = text.split()
        return cls(Presence(presence), frozenset(types.split("|")), *rest)

    def __str__(self) -> str:
        return " ".join(filter(None, [self.presence, "|".join(sorted(self.types)), self.form]))


Fields = Mapping[str, Field]
"""By path."""


def fields_of(survey: Survey, redact: Callable[[str], str]) -> Fields:
    return {
        path: Field.of(tally)
        for path, tally in survey.fields.items()
        if tally.values and (tally.schema or redact(tally.name) == tally.name)
    }


def changed_fields(then: Fields, now: Survey) -> Iterator[Difference]:
    for path, field in then.items():
        if tally := _tally_at(now, path):
            yield from _renaming(path, then, now) if not tally.values else ()
            yield from _field_changes(path, field, tally)


def new_fields(known: Container[str], surveys: Mapping[str, Survey]) -> Iterator[Difference]:
    """Notes on those that neither the contract nor the baseline knows, by their paths."""
    for now in surveys.values():
        for path, tally in now.fields.items():
            if not tally.schema and tally.values and path not in known:
                reply = next(s.reply for s in tally.samples if tally.name in s.fields)
                rule, seen = Rule("new-field", reply.operation.evidence), _name(tally.types)
                yield Difference(rule, reply, path, "no such field", seen, is_note=True)


def _tally_at(survey: Survey, path: str) -> Tally | None:
    """A field that only the baseline knows has no tally once it is gone, but its siblings do."""
    sibling = next(iter(_siblings(survey, path).values()), None)
    name = path.rpartition(".")[2]
    return survey.fields.get(path) or (sibling and Tally(name, None, sibling.samples))


def _siblings(survey: Survey, path: str) -> dict[str, Tally]:
    parent = path.rpartition(".")[0]
    return {p: tally for p, tally in survey.fields.items() if p.rpartition(".")[0] == parent}


def _renaming(path: str, then: Fields, now: Survey) -> Iterator[Difference]:
    """Other data can take a field away, but cannot put one of another spelling in its place."""
    for sibling, tally in _siblings(now, path).items():
        if sibling in then or not tally.values or _letters(sibling) != _letters(path):
            continue
        reply = next(sample.reply for sample in tally.samples if tally.name in sample.fields)
        seen = f"nothing, and a new field {tally.name} in its place"
        yield _differs(
            Rule("renamed", BASELINE_EVIDENCE), reply, path, _name(then[path].types), seen
        )


def _letters(path: str) -> str:
    return path.replace("_", "").replace("-", "").lower()


def _field_changes(path: str, then: Field, now: Tally) -> Iterator[Difference]:
    now = replace(now, is_sent_empty=then.form == EVEN_EMPTY)
    form = None if now.is_sent_empty else then.form
    reply = (now.telling or now.samples)[0].reply
    old_types, new_types = then.types - {"null"}, now.types - {"null"}
    is_nullable = "null" in then.types
    if old_types and new_types and old_types.isdisjoint(new_types):
        yield _differs(
            Rule("type", BASELINE_EVIDENCE), reply, path, _name(old_types), _name(new_types)
        )
    elif form and now.texts and not any(has_format(t, form) for t in now.texts):
        expected, seen = f"the format {form}", show_value(now.texts[0])
        yield _differs(Rule("format", BASELINE_EVIDENCE), reply, path, expected, seen)
    elif then.presence is not Presence.SOMETIMES and not (now.types if is_nullable else new_types):
        # A server that sends null or [] for "nothing" does not leave the key out for lack of data.
        if now.varies and not (is_nullable or now.is_sent_empty):
            doubt = ", which may be down to the data"
        elif then.presence is Presence.ONCE or not now.is_enough:
            doubt = ", but of too few to tell"
        else:
            doubt = ""
        expected = f"{_name(then.types)}, as in every sample of the baseline"
        seen = f"{'null' if now.types else 'nothing'} in every sample{doubt}"
        rule = Rule("vanished", BASELINE_EVIDENCE)
        yield Difference(rule, reply, path, expected, seen, is_shape=True, is_note=bool(doubt))


def _name(types: frozenset[str] | set[str]) -> str:
    return name_types(sorted(types, reverse=True))
