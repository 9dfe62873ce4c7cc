"""Works out which values of a discriminator's field, its tags, stand for each schema."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from memock.schemas.bundle import ContractError
from memock.schemas.spec.families import fields, parts
from memock.schemas.spec.nodes import Node


@dataclass(frozen=True)
class Discriminator:
    """If a branch is itself a choice, the tags go down to the branches of that."""

    name: str
    mappings: frozenset[Node]
    rules: frozenset[Node]
    """The field's schemas in the choices around."""
    mapped: frozenset[str] = frozenset()
    """The tags that a mapping gives those choices."""
    names: frozenset[str] = frozenset()
    """Their own names, which are their tags if it gives none."""
    takes_names: bool = True
    """False below a discriminator of another field, where a model's name is that field's tag."""

    def within(self, choice: Node) -> "Discriminator":
        return replace(
            self,
            rules=self.rules | _rules(choice, self.name),
            mapped=self.mapped.union(self._mapped(choice)),
            names=self.names.union(self._own_name(choice)),
        )

    def tags(self, option: Node, siblings: Sequence[Node]) -> list[Any]:
        """None are given where the schema's own `enum` or `const` rules them out."""
        mapped = [*self._mapped(option), *sorted(self.mapped)]
        tags = mapped or [*self._own_name(option), *sorted(self.names)]
        tags = list(dict.fromkeys([*tags, *self._of_heirs(option, siblings)]))
        # A mapping's key is always text, but the field may be a number or a boolean.
        typed = [json.loads(tag) for tag in tags if re.fullmatch("true|false|0|-?[1-9][0-9]*", tag)]
        rules = [rule.value for rule in self.rules | _rules(option, self.name)]
        return [
            tag
            for tag in (*tags, *typed)
            if all(tag in (rule.get("enum") or [rule.get("const", tag)]) for rule in rules)
        ]

    def _own_name(self, option: Node) -> list[str]:
        return [_ref(option).rpartition("/")[2]] if _ref(option) and self.takes_names else []

    def _entries(self) -> Iterator[tuple[str, Node]]:
        for mapping in sorted(self.mappings, key=lambda node: str((node.file, node.place))):
            yield from mapping.fields.items()

    def _mapped(self, option: Node) -> list[str]:
        """pydantic maps a tag to a copy of the branch, if the branch has no name."""
        ref = _ref(option)
        forms = (ref, ref.rpartition("/")[2]) if ref else (option.value,)
        return [tag for tag, to in self._entries() if to.value in forms]

    def _of_heirs(self, option: Node, siblings: Sequence[Node]) -> Iterator[str]:
        """A model that extends the branch by `allOf` is one of it, unless it is a branch too."""
        if not _ref(option):
            return
        model = option.target()
        entries = list(self._entries())
        if _field_of(model) == self.name:
            entries += model["discriminator"]["mapping"].fields.items()
            entries += [(name, replace(model, value=name)) for name in _models(model)]
        refs = set(map(_ref, siblings))
        taken = {*refs, *(ref.rpartition("/")[2] for ref in refs)}
        for tag, to in entries:
            # A mapping may name a model that is lost or flawed, and that nothing else uses.
            with suppress(ContractError):
                if to.text not in taken and model in parts(_named(to)):
                    yield tag


def in_force(node: Node, outer: Sequence[Discriminator]) -> tuple[Discriminator, ...]:
    """Those that choose among the node's branches, with the innermost last."""
    if (name := _field_of(node)) is None:
        return tuple(outer)
    same = [each for each in outer if each.name == name]
    mappings = frozenset([node["discriminator"]["mapping"]]).union(*(d.mappings for d in same))
    rules = _rules(node, name).union(*(each.rules for each in same))
    others = (replace(each, takes_names=False) for each in outer if each.name != name)
    return *others, Discriminator(name, mappings, rules)


def _field_of(node: Node) -> str | None:
    given = node.value.get("discriminator") if isinstance(node.value, dict) else None
    return node["discriminator"]["propertyName"].text if isinstance(given, dict) else None


def _rules(node: Node, name: str) -> frozenset[Node]:
    return frozenset(part for key, field in fields(node) if key == name for part in parts(field))


def _ref(option: Node) -> str:
    return option["$ref"].text if isinstance(option.value, dict) else ""


def _models(node: Node) -> list[str]:
    """The names in `components.schemas`, if that is where the node is."""
    is_there = node.place[:-1] == ("components", "schemas")
    return list(node.read(node.file)["components"]["schemas"]) if is_there else []


def _named(to: Node) -> Node:
    ref = to.text if "/" in to.text else f"#/components/schemas/{to.text}"
    return replace(to, value={"$ref": ref}).target()
