"""Reads the text of a context template, whose variables look like `%{edges limit=10}`."""

import re
from dataclasses import dataclass

from memock.mock_server.vendor_api import BrokenRule, show_value
from memock.mock_server.vendors.zep.records import Episode, Fact, GraphItem, Node, Summary

_ALL_OPTIONS = ("limit", "types", "include_attributes")
_VARIABLES: dict[str, tuple[type[GraphItem] | None, tuple[str, ...]]] = {
    "user_summary": (None, ()),
    "edges": (Fact, _ALL_OPTIONS),
    "entities": (Node, _ALL_OPTIONS),
    "episodes": (Episode, _ALL_OPTIONS),
    "thread_summaries": (Summary, ("limit",)),
    "observations": (None, ("limit",)),  # no rule makes any
}
_VALUES = {
    "limit": ("0*(?:[1-9][0-9]{0,2}|1000)", "a number from 1 to 1000"),
    "types": (r"\[[^\[\]]*\]", "a list such as [Person,Company]"),
    "include_attributes": ("true|false", "true or false"),
}
_MOST_SUMMARIES = 20


@dataclass(frozen=True)
class Variable:
    name: str
    kind: type[GraphItem] | None
    limit: int | None
    types: frozenset[str]
    with_attributes: bool

    def takes(self, item: GraphItem) -> bool:
        """Zep's own example writes entity types in lower case."""
        if not (self.types and isinstance(item, Fact | Node)):
            return True
        names = [item.name] if isinstance(item, Fact) else item.labels
        return any(name.casefold() in self.types for name in names)


def parse(text: str) -> list[str | Variable]:
    pieces = re.split(r"%\{([^{}]*)\}", text)
    if any("%{" in literal for literal in pieces[::2]):
        raise _mistake("a } to close each %{", "one that is left open")
    return [_variable(piece) if index % 2 else piece for index, piece in enumerate(pieces)]


def _variable(source: str) -> Variable:
    name, *words = re.findall(r"(?:\[[^\]]*\]|\S)+", source) or [""]
    if name not in _VARIABLES:
        raise _mistake(f"a variable among {', '.join(_VARIABLES)}", show_value(name))
    kind, allowed = _VARIABLES[name]
    options = dict(word.partition("=")[::2] for word in words)
    for key, value in options.items():
        if key not in allowed:
            expected = f"{' or '.join(allowed) or 'nothing'} after {name}"
            raise _mistake(expected, show_value(key))
        if not re.fullmatch(_VALUES[key][0], value):
            raise _mistake(f"{_VALUES[key][1]} as {key}", show_value(value))
    limit = int(options.get("limit", 0))
    return Variable(
        name=name,
        kind=kind,
        limit=(min(limit, _MOST_SUMMARIES) if kind is Summary else limit) or None,
        types=frozenset(re.findall(r"\w+", options.get("types", "").casefold())),
        with_attributes=options.get("include_attributes") == "true",
    )


def _mistake(expected: str, seen: str) -> BrokenRule:
    return BrokenRule(("template",), expected, seen)
