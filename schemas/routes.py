"""Finds the operation that a request is for."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from urllib.parse import quote, unquote, unquote_to_bytes

from memock.schemas.contract import PLACEHOLDER, Operation
from memock.schemas.validation import Schema

OPERATION_HEADER = "X-Memock-Operation"
"""Tells the mock which is meant, of routes that have one shape. It holds an id, percent-encoded."""

Match = tuple[Operation, dict[str, str]]
"""An operation, and the values of its path parameters."""

_PLAIN = re.compile(rb"[\w.~/:@-]*")
_BOUNDS = {"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "minLength", "maxLength"}


def plain_path(path: str | bytes) -> str:
    """One spelling for a path that can be percent-encoded in several. `%2F` stays apart from /."""
    data = path.encode(errors="surrogatepass") if isinstance(path, str) else path
    if _PLAIN.fullmatch(data):
        return data.decode()
    return "/".join(quote(unquote_to_bytes(part), safe=":@") for part in data.split(b"/"))


class Routes:
    """Routes of one shape, such as /x/{slug} and /x/{code}, differ only in their schemas."""

    def __init__(self, operations: Iterable[Operation]) -> None:
        shapes: dict[str, list[Operation]] = defaultdict(list)
        for operation in sorted(operations, key=_vagueness):
            shapes[operation.route_key].append(operation)
        self._by_depth: dict[int, list[tuple[str, list[Operation]]]] = defaultdict(list)
        for alike in shapes.values():
            if len(alike) > 1:
                alike.sort(key=lambda o: [_breadth(o.parameters[n].schema) for n in o.path_names])
            start = plain_path(PLACEHOLDER.split(alike[0].path)[0])
            self._by_depth[alike[0].path.count("/")].append((start, alike))

    def match(self, method: str, path: str) -> Match | None:
        return next(iter(self.matches(method, path)), None)

    def matches(self, method: str, path: str) -> list[Match]:
        """Those of the best shape whose schemas the values fit, narrowest first. Or else one."""
        alike = next(self._shapes_of(method, path), [])
        return list(map(_decoded, [*filter(_fits, alike)] or alike[:1] if alike[1:] else alike))

    def within_reach(self, method: str, path: str) -> list[Match]:
        """All that some server could take it for, since few route by a value's type.

        Every server prefers /a/b to /a/{}, but they differ on /a/{} and /{}/b.
        """
        shapes = list(self._shapes_of(method, path))
        rivals = (alike for alike in shapes[1:] if not _is_within(shapes[0][0][0], alike[0][0]))
        return [_decoded(match) for alike in (*shapes[:1], *rivals) for match in alike]

    def on_path(self, path: str) -> Iterator[Match]:
        """Those of every method on a plain path, best first, with its parts still encoded."""
        for alike in self._shapes(path):
            yield from sorted(alike, key=lambda match: not _fits(match)) if alike[1:] else alike

    def _shapes_of(self, method: str, path: str) -> Iterator[list[Match]]:
        return (alike for alike in self._shapes(plain_path(path)) if alike[0][0].method == method)

    def _shapes(self, path: str) -> Iterator[list[Match]]:
        for start, alike in self._by_depth.get(path.count("/"), ()):
            if path.startswith(start) and (match := _pattern(alike[0].path).fullmatch(path)):
                yield [(o, dict(zip(o.path_names, match.groups(), strict=True))) for o in alike]


def _decoded(match: Match) -> Match:
    return match[0], {name: unquote(text) for name, text in match[1].items()}


def _fits(match: Match) -> bool:
    operation, values = _decoded(match)
    return not any(operation.parameters[name].read([text])[1] for name, text in values.items())


@cache
def _pattern(template: str) -> re.Pattern[str]:
    literals = PLACEHOLDER.split(template)[::2]
    return re.compile("([^/]+)".join(re.escape(plain_path(literal)) for literal in literals))


def _vagueness(operation: Operation) -> list[tuple[bool, int]]:
    """As in OpenAPI, /sessions/search wins over /sessions/{id}. So does /sessions/{id}:close."""
    steps = operation.path.split("/")
    return [("{" in step, -len(PLACEHOLDER.sub("", step))) for step in steps]


def _is_within(one: Operation, other: Operation) -> bool:
    """Whether no step of its path is vaguer than the other's."""
    return all(a <= b for a, b in zip(_vagueness(one), _vagueness(other), strict=True))


def _breadth(schema: Schema) -> tuple[bool, ...]:
    """It sorts by how many texts a parameter takes, roughly."""
    keywords = {keyword for branch in schema.branches for keyword in branch.node}
    types = schema.possible_types or {"string"}
    return (
        not keywords & {"enum", "const"},
        "string" in types,
        "number" in types,
        not keywords & {"format", "pattern"},
        not keywords & _BOUNDS,
    )
