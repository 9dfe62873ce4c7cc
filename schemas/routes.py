"""Finds the operation that a request is for."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from urllib.parse import quote, unquote, unquote_to_bytes

from memock.schemas.contract import PLACEHOLDER, Operation

_PLAIN = re.compile(rb"[\w.~/:@-]*")


def plain_path(path: str | bytes) -> str:
    """One spelling for a path that can be percent-encoded in several. `%2F` stays apart from /."""
    data = path.encode(errors="surrogatepass") if isinstance(path, str) else path
    if _PLAIN.fullmatch(data):
        return data.decode()
    return "/".join(quote(unquote_to_bytes(part), safe=":@") for part in data.split(b"/"))


class Routes:
    def __init__(self, operations: Iterable[Operation]) -> None:
        self._by_depth: dict[int, list[tuple[str, Operation]]] = defaultdict(list)
        for operation in sorted(operations, key=_vagueness):
            start = plain_path(PLACEHOLDER.split(operation.path)[0])
            self._by_depth[operation.path.count("/")].append((start, operation))

    def match(self, method: str, path: str) -> tuple[Operation, dict[str, str]] | None:
        """The operation, and the values of its path parameters."""
        for operation, values in self.on_path(plain_path(path)):
            if operation.method == method:
                return operation, {name: unquote(text) for name, text in values.items()}
        return None

    def on_path(self, path: str) -> Iterator[tuple[Operation, dict[str, str]]]:
        """Those of every method on a plain path, best first, with its parts still encoded."""
        for start, operation in self._by_depth.get(path.count("/"), ()):
            if path.startswith(start) and (match := _pattern(operation.path).fullmatch(path)):
                yield operation, dict(zip(operation.path_names, match.groups(), strict=True))


@cache
def _pattern(template: str) -> re.Pattern[str]:
    literals = PLACEHOLDER.split(template)[::2]
    return re.compile("([^/]+)".join(re.escape(plain_path(literal)) for literal in literals))


def _vagueness(operation: Operation) -> list[tuple[bool, int]]:
    """As in OpenAPI, /sessions/search wins over /sessions/{id}. So does /sessions/{id}:close."""
    steps = operation.path.split("/")
    return [("{" in step, -len(PLACEHOLDER.sub("", step))) for step in steps]
