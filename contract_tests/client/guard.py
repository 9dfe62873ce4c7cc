"""Decides, from the bytes of a request alone, whether it may be sent."""

import json
import re
from collections.abc import Callable, Iterator
from urllib.parse import urlsplit

import requests

from memock.contract_tests.client.target import Target
from memock.schemas.contract import Operation
from memock.schemas.routes import Routes


class ForbiddenError(Exception):
    """A request was held back, because it could change what is not the run's own."""


class Guard:
    def __init__(self, target: Target, owns: Callable[[object], bool]) -> None:
        self._target, self._owns = target, owns
        base = urlsplit(requests.Request("GET", target.url).prepare().url or "")
        self._origin, self._prefix = base[:2], base.path.rstrip("/")
        self._routes = Routes(target.operations.values())

    def __call__(self, request: requests.PreparedRequest) -> None:
        url = urlsplit(request.url or "")
        if url[:2] != self._origin:
            raise ForbiddenError("a request for another host was held back")
        if self._target.is_private:
            return
        operation, ids = self._match(request.method or "", url.path)
        if operation.effect == "read":
            return
        if not self._target.may_write:
            raise ForbiddenError(f"{operation.id} writes, so it needs --write")
        if operation.effect != "owned":
            raise ForbiddenError(f"{operation.id} changes the whole project, so it is never sent")
        body = json.loads(request.body) if isinstance(request.body, bytes | str) else {}
        if not all(map(self._owns, [*ids, *_ids_in(body)])):
            raise ForbiddenError(f"{operation.id} names an object that this run did not make")

    def _match(self, method: str, path: str) -> tuple[Operation, list[str]]:
        route = path.removeprefix(self._prefix) if path.startswith(self._prefix) else ""
        if match := self._routes.match(method, route):
            operation, ids = match
            # A server may take these for steps in the path, and so reach another route.
            if not any(step in (".", "..") for id_ in ids.values() for step in id_.split("/")):
                return operation, list(ids.values())
        raise ForbiddenError(f"{method} {path} is no operation of the contract, so it is not sent")


def _ids_in(value: object, name: str = "") -> Iterator[object]:
    """At any depth, since each item of a batch names its own graph."""
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _ids_in(item, key)
    elif isinstance(value, list):
        for item in value:
            yield from _ids_in(item, name)
    elif re.search("(?:^|_)(?:id|uuid)s?$", name):
        yield value
