"""Finds the operation that a request is for."""

import re
from collections.abc import Iterable
from urllib.parse import quote, unquote, unquote_to_bytes

from memock.schemas.contract import PLACEHOLDER, Operation


def plain_path(path: str | bytes) -> str:
    """One spelling for a path that can be percent-encoded in several. `%2F` stays apart from /."""
    data = path.encode(errors="surrogatepass") if isinstance(path, str) else path
    return "/".join(quote(unquote_to_bytes(part), safe=":@") for part in data.split(b"/"))


class Routes:
    def __init__(self, operations: Iterable[Operation]) -> None:
        self._routes = [(o, _pattern(o.path)) for o in sorted(operations, key=_vagueness)]

    def match(self, method: str, path: str) -> tuple[Operation, dict[str, str]] | None:
        """The operation, and the values of its path parameters."""
        path = plain_path(path)
        for operation, route in self._routes:
            if operation.method == method and (match := route.fullmatch(path)):
                values = map(unquote, match.groups())
                return operation, dict(zip(operation.path_names, values, strict=True))
        return None


def _pattern(template: str) -> re.Pattern[str]:
    literals = PLACEHOLDER.split(template)[::2]
    return re.compile("([^/]+)".join(re.escape(plain_path(literal)) for literal in literals))


def _vagueness(operation: Operation) -> list[tuple[bool, int]]:
    """As in OpenAPI, /sessions/search wins over /sessions/{id}. So does /sessions/{id}:close."""
    steps = operation.path.split("/")
    return [("{" in step, -len(PLACEHOLDER.sub("", step))) for step in steps]
