"""The findings and gaps that the user has accepted one by one."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date

from memock.contract_tests.findings.results import Acceptance
from memock.schemas.bundle import JsonObject

Marks = Mapping[str, frozenset[str]]
"""By operation."""


@dataclass
class Acceptances:
    """Each covers just the differences that its finding stood for, in just those operations."""

    entries: list[tuple[Acceptance, Marks]] = field(default_factory=list)

    @classmethod
    def parse(cls, nodes: list[JsonObject]) -> "Acceptances":
        entries: list[tuple[Acceptance, Marks]] = []
        for node in nodes:
            until = date.fromisoformat(node["until"]) if node.get("until") else None
            covers = {name: frozenset(marks) for name, marks in node["covers"].items()}
            entries.append((Acceptance(node["id"], node["reason"], until), covers))
        return cls(entries)

    def as_json(self) -> list[JsonObject]:
        return [
            {"id": each.id, "reason": each.reason}
            | ({"until": each.until.isoformat()} if each.until else {})
            | {"covers": {name: sorted(covers[name]) for name in sorted(covers)}}
            for each, covers in sorted(self.entries, key=lambda entry: entry[0].id)
        ]

    def of(self, operation: str) -> dict[str, Acceptance]:
        """By mark."""
        return {mark: each for each, covers in self.entries for mark in covers.get(operation, ())}

    def add(self, acceptance: Acceptance, covers: Marks) -> None:
        """It takes the place of an earlier one of that id in those operations."""
        for marks in (marks for each, marks in self.entries if each.id == acceptance.id):
            covers = {name: covers[name] | marks.get(name, frozenset()) for name in covers}
        rest = [(each, _without(marks, covers)) for each, marks in self.entries]
        self.entries = [*(entry for entry in rest if entry[1]), (acceptance, covers)]

    def unneeded(self, found: Marks) -> Iterator[Acceptance]:
        """`found` has the operations that were checked to the end."""
        for each, covers in self.entries:
            if all(name in found and not marks & found[name] for name, marks in covers.items()):
                yield each


def _without(marks: Marks, taken: Marks) -> Marks:
    rest = {name: each - taken.get(name, frozenset()) for name, each in marks.items()}
    return {name: each for name, each in rest.items() if each}
