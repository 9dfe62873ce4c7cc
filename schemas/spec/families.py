"""How the schemas of a file are related: which extend another, and which choose among others."""

from collections.abc import Iterator

from memock.schemas.spec.nodes import Node

CHOICES = ("anyOf", "oneOf")


def parts(node: Node, *, follows_refs: bool = True) -> list[Node]:
    """The schema, and those that it takes in by `$ref` and `allOf`."""
    found = [node] if isinstance(node.value, dict) else []
    for part in found:
        targets = [part.target()] if follows_refs and part["$ref"].value else []
        bases = [*targets, *part["allOf"].items]
        found += [base for base in bases if isinstance(base.value, dict) and base not in found]
    return found


def fields(node: Node) -> Iterator[tuple[str, Node]]:
    return (pair for part in parts(node) for pair in part["properties"].fields.items())


def options(node: Node) -> list[Node]:
    return [option for keyword in CHOICES for option in node[keyword].items]


class Families:
    def __init__(self) -> None:
        self._members: dict[Node, frozenset[Node]] = {}

    def parents(self, node: Node) -> frozenset[Node]:
        """Pet is one of Cat and Dog, and Cat is all of Pet. For Cat, that choice is made."""
        every = parts(node)
        return frozenset(
            part for at, part in enumerate(every) if self._members_of(part) & set(every[:at])
        )

    def is_choice(self, node: Node) -> bool:
        return any(map(options, set(parts(node)) - self.parents(node)))

    def _members_of(self, node: Node) -> frozenset[Node]:
        """The models that it chooses from, at any depth."""
        if node not in self._members:
            found: dict[Node, None] = {}
            waiting = options(node)
            while waiting:
                for part in parts(option := waiting.pop(), follows_refs=False):
                    # A `$ref` in a model's own `allOf` leads up to its base, and not down.
                    is_link = part is option or option not in found
                    if is_link and part["$ref"].value and (model := part.target()) not in found:
                        found[model] = None
                        waiting.append(model)
                    waiting += options(part)
            self._members[node] = frozenset(found)
        return self._members[node]
