"""Gives an episode's statements the declared types. docs/explanation/recall.md has the rules."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, lru_cache

from memock.mock_server.memory.clues import KINDS, PERSON, THINGS, Clues, kind_of
from memock.mock_server.memory.english.verbs import stems
from memock.mock_server.memory.extraction import SAID, Statement, opposite
from memock.mock_server.memory.rules.chinese import is_chinese, sorts_described, verbs_of
from memock.mock_server.memory.rules.relations import relation_of_verb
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

    about: dict[str | None, list[Statement]] = defaultdict(list)
    for statement in statements:
        for name in {statement.subject, statement.target}:
            about[name].append(statement)

    @cache
    def label(name: str | None) -> str | None:
        """The graph's owner has no name in a statement, and gets no label."""
        return _label(types, ontology.edge_types, Clues(name, about[name])) if name else None

    for statement in statements:
        subject, target = statement.subject, statement.target
        yield replace(statement, subject_label=label(subject), target_label=label(target))


def _with_relation(statement: Statement, edge_types: list[JsonObject]) -> Statement:
    """A rule's relation is renamed in all its facts alike, so that they still end each other."""
    names = sorted((type_["name"] for type_ in edge_types if type_["name"]), key=len, reverse=True)
    relation = statement.relation
    if statement.target:
        relation = _said(statement, names) if relation == SAID else _renamed(relation, names)
    contradicts = tuple((_renamed(other, names), end) for other, end in statement.contradicts)
    return replace(statement, relation=relation, contradicts=contradicts)


def _renamed(relation: str, names: list[str]) -> str:
    if relation in names:
        return relation
    for name in names:
        meaning = relation_of_verb(name.lower().replace("_", " "))
        if meaning == relation:
            return name
        if meaning == opposite(relation) not in names:
            return opposite(name)
    return relation


def _said(statement: Statement, names: list[str]) -> str:
    """The edge type whose words the sentence has."""
    if SAID in names or _DENIAL.search(statement.sentence):
        return SAID
    if is_chinese(statement.sentence):
        verbs = stems(" ".join(verbs_of(statement)))
        fitting = (name for verb in verbs for name in names[::-1] if _is_active(verb, name))
    else:
        said = " ".join(stems(statement.sentence))
        fitting = (n for n in names if re.search(rf"\b{' '.join(stems(n))}\b(?! by\b)", said))
    return next(fitting, SAID)


def _is_active(verb: str, name: str) -> bool:
    """FOUNDED_BY would point the wrong way."""
    return stems(name)[:1] == [verb] and (name == "EMPLOYED_BY" or not name.endswith("_BY"))


def _label(types: list[JsonObject], edge_types: list[JsonObject], clues: Clues) -> str | None:
    """A declared label is kept. Only Person, Organization and Location can be narrowed."""
    declared = [label for label in clues.labels if any(t["name"] == label for t in types)]
    if own := next((label for label in declared if label not in KINDS), None):
        return own
    if clues.given_kind:
        types = [type_ for type_ in types if _kind_of_type(type_) in (clues.given_kind, None)]
    if found := _sorted(types, clues) or _named(types, clues) or next(iter(declared), None):
        return found
    candidates = _allowed(types, edge_types, clues)
    return _guessed(candidates or types, clues, bool(candidates)) if types else clues.given_kind


def _sorted(types: list[JsonObject], clues: Clues) -> str | None:
    """The type that a Chinese suffix or title stands for."""
    for sort in clues.sorts:
        alike = [type_ for type_ in types if _kind_of_type(type_) == clues.kind]
        matches = [
            *(type_ for type_ in types if _words(type_)[-1] == sort),
            *(type_ for type_ in alike if sort in _words(type_)),
            *(type_ for type_ in alike if sort in _described(type_["description"])[:1]),
        ]
        if matches:
            return str(matches[0]["name"])
    return None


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
    return kind_of(_words(type_)[-1:]) or kind_of(_described(type_["description"]))


@lru_cache
def _described(description: str) -> list[str]:
    if is_chinese(description):
        return stems(" ".join(sorts_described(description)))
    # Later words of a description tell of other things, as in "A product that a customer buys".
    return stems(description)[:3]


def _words(type_: JsonObject) -> list[str]:
    return _split(type_["name"])


def _split(name: str) -> list[str]:
    return stems(re.sub("(?<=[a-z0-9])(?=[A-Z])", " ", name))
