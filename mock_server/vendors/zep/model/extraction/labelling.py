"""Gives an episode's statements the declared types. docs/explanation/recall.md has the rules."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

from memock.mock_server.memory.clues import KINDS, PERSON, THINGS, Clues, kind_of, stems
from memock.mock_server.memory.extraction import SAID, Statement, opposite
from memock.mock_server.memory.rules.extractor import relation_of_verb
from memock.mock_server.vendor_api import JsonObject
from memock.mock_server.vendors.zep.model.configuration.ontology import Ontology

_DENIAL = re.compile(r"\b(?:not|never|no longer)\b|n['\u2019]t\b")


def has_type(statement: Statement) -> bool:
    """A strict episode teaches nothing about what gets no entity type."""
    return bool(statement.target_label if statement.target else statement.subject)


def typed(statements: Sequence[Statement], ontology: Ontology) -> Iterator[Statement]:
    if ontology.edge_types:
        statements = [_with_relation(statement, ontology.edge_types) for statement in statements]
    types = [type_ for type_ in ontology.entity_types if type_["name"]]
    if not types:
        yield from statements
        return

    @cache
    def label(name: str | None) -> str | None:
        clues = Clues(name, statements)
        candidates = _allowed(types, ontology.edge_types, clues)
        return _named(types, clues) or _guessed(candidates or types, clues, bool(candidates))

    for statement in statements:
        subject, target = statement.subject, statement.target
        target_label = label(target) if target else None
        yield replace(statement, subject_label=label(subject), target_label=target_label)


def _with_relation(statement: Statement, edge_types: list[JsonObject]) -> Statement:
    """A rule's relation is renamed in all its facts alike, so that they still end each other."""
    names = [type_["name"] for type_ in edge_types if type_["name"]]
    if statement.relation in names or not statement.target:
        return statement
    is_plain = statement.relation == SAID and not _DENIAL.search(statement.sentence)
    said = " ".join(stems(statement.sentence)) if is_plain else ""
    for name in sorted(names, key=len, reverse=True):
        verb = name.lower().replace("_", " ")
        is_said = re.search(rf"\b{' '.join(stems(verb))}\b(?! by\b)", said)
        if is_said or relation_of_verb(verb) == statement.relation:
            return replace(statement, relation=name)
        if relation_of_verb(verb) == opposite(statement.relation) not in names:
            return replace(statement, relation=opposite(name))
    return statement


def _named(types: list[JsonObject], clues: Clues) -> str | None:
    """The type that the episode calls the node by, or whose properties its JSON has."""
    for words in clues.descriptions:
        matches = [type_["name"] for type_ in types if _words(type_)[-1] in words]
        if matches:
            return str(max(matches, key=lambda name: len(words.intersection(_split(name)))))
    shared = {
        type_["name"]: sum(field["name"] in clues.fields for field in type_.get("properties", []))
        for type_ in types
    }
    return max(shared, key=shared.__getitem__) if any(shared.values()) else None


def _allowed(
    types: list[JsonObject], edge_types: list[JsonObject], clues: Clues
) -> list[JsonObject]:
    """Those that the node's declared edges may have at its end."""
    names = {
        pair.get(end)
        for type_ in edge_types
        for pair in type_.get("source_targets", [])
        for end in ("source", "target")
        if (type_["name"], end) in clues.ends
    }
    return [type_ for type_ in types if type_["name"] in names]


def _guessed(types: list[JsonObject], clues: Clues, must_choose: bool) -> str | None:
    """A name always gets a label, since apps drop the nodes that have none."""
    if clues.kind and (alike := _of_kind(types, clues.kind)):
        return alike
    if not must_choose and (clues.kind not in (None, PERSON) or not clues.is_name):
        return clues.kind
    for wanted in (PERSON, None) if clues.seems_person else (None, "Organization"):
        if alike := _of_kind(types, wanted):
            return alike
    return str(types[0]["name"])


def _of_kind(types: list[JsonObject], wanted: str | None) -> str | None:
    """The most general one: Person before Student. None stands for any other thing."""
    general = KINDS[wanted] if wanted else THINGS

    def rank(type_: JsonObject) -> int:
        return general.index(word) if (word := _words(type_)[-1]) in general else len(general)

    alike = [type_ for type_ in types if _kind_of_type(type_) == wanted]
    return str(min(alike, key=rank)["name"]) if alike else None


def _kind_of_type(type_: JsonObject) -> str | None:
    # Later words of a description tell of other things, as in "A product that a customer buys".
    return kind_of(_words(type_)[-1:]) or kind_of(stems(type_["description"])[:3])


def _words(type_: JsonObject) -> list[str]:
    return _split(type_["name"])


def _split(name: str) -> list[str]:
    return stems(re.sub("(?<=[a-z0-9])(?=[A-Z])", " ", name))
