"""One request with its reply."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import Any, TypeGuard
from urllib.parse import parse_qsl, urlsplit

import requests

from memock.contract_tests.findings.paths import values_at
from memock.schemas.bodies import Response, is_json, media_type_of, parsed
from memock.schemas.bundle import JsonObject
from memock.schemas.contract import Operation
from memock.schemas.curl import Expanded, curl, header
from memock.schemas.validation import Schema

Ids = Mapping[str, str]

_IMPLIED_HEADERS = ("accept", "accept-encoding", "connection", "content-length", "user-agent")


class Purpose(StrEnum):
    """Baselines store some of these words."""

    VALID = "valid request"
    UNKNOWN_ID = "unknown id"
    MALFORMED_ID = "malformed id"
    NO_CREDENTIAL = "no credential"
    WRONG_CREDENTIAL = "wrong credential"
    GUESSED_ID = "guessed id"
    """It only asks whether an object exists, so its reply is not judged."""
    DELETED_ID = "deleted id"
    GENERATED = "generated request"

    @property
    def lacks_credential(self) -> bool:
        return self in (Purpose.NO_CREDENTIAL, Purpose.WRONG_CREDENTIAL)


@dataclass(frozen=True, kw_only=True, eq=False)
class Exchange:
    operation: Operation = field(repr=False)
    purpose: Purpose
    response: requests.Response
    ids: Ids = field(default_factory=dict, repr=False)
    variant: str = ""
    """The options that ask for another kind of reply, such as `scope=nodes`."""
    is_named: bool = False
    """True if it is about an object that the user named."""
    is_own: bool = False
    """True if it is about an object that the run made."""
    is_like_no_route: bool = False
    """True if it is the 404 that the deployment also sends for a path that it cannot have."""
    is_judged: bool = True
    """False for a guess, and for a request that a check needed but the options leave out."""
    lacks_headers: bool = False
    """True if a header that is missing may just not have been recorded."""
    where: str = ""
    """The file and the call, if a user's client sent it, and not a check."""

    @property
    def kind(self) -> str:
        return kind_of_request(self.purpose, self.variant)

    @property
    def query(self) -> dict[str, str]:
        return dict(parse_qsl(urlsplit(self.response.request.url or "").query))

    @property
    def status(self) -> int:
        return self.response.status_code

    @property
    def succeeded(self) -> bool:
        return 200 <= self.status < 300 or self.status == self.operation.success.status

    @property
    def media_type(self) -> str:
        return media_type_of(self.response.headers.get("Content-Type", ""))

    @property
    def is_in_json(self) -> bool:
        """By its label or its body, since some servers call all their JSON text/plain."""
        return is_json(self.media_type) or isinstance(self.body, dict | list)

    @property
    def finds_no_object(self) -> bool:
        return self.status == 404 and self.is_in_json

    @property
    def finds_no_route(self) -> bool:
        """An API says in JSON that an id is unknown. Its router answers in some other way."""
        declared = self.operation.response(404)
        is_bare = not self.is_in_json and bool(not declared or declared.json_type)
        is_bare |= not (self.operation.id_names or self.where)
        is_valid = self.purpose is Purpose.VALID
        return is_valid and (self.status == 405 or (self.status == 404 and is_bare))

    @property
    def declared(self) -> Response | None:
        """What the contract says of it. A success of an unlisted status is still a success."""
        operation = self.operation
        return operation.response(self.status) or (operation.success if self.succeeded else None)

    @cached_property
    def schema(self) -> Schema | None:
        """That of the body, if it is meant to be JSON. A wrong label does not change that."""
        if not ((declared := self.declared) and declared.json_type):
            return None
        labelled, usual = declared.schema_for(self.media_type), declared.bodies[declared.json_type]
        if is_json(self.media_type):
            return labelled or usual
        if not self.succeeded:
            # An error in plain text or HTML is no more than a wrong content type.
            return usual if self.is_in_json else None
        is_in_range = labelled is usual and "string" not in usual.possible_types
        return usual if not labelled or (is_in_range and self.is_in_json) else None

    @cached_property
    def body(self) -> Any:
        return parsed(self.response.content)

    def values(self, path: str) -> list[Any]:
        return values_at(self.body, path)

    def value(self, path: str) -> Any:
        return next(iter(self.values(path)), None)

    def sent_headers(self, secret_headers: Mapping[str, str]) -> dict[str, str]:
        """Those that are particular to the request, with `secret_headers` in place of secrets."""
        headers: dict[str, str] = {}
        for name, value in self.response.request.headers.items():
            is_credential = any(scheme.header == name for scheme in self.operation.auth)
            is_ours = not (self.purpose.lacks_credential and is_credential)
            if name in secret_headers and is_ours:
                headers[name] = Expanded(secret_headers[name])
            elif name.lower() not in _IMPLIED_HEADERS:
                headers[name] = str(value)
        return headers

    def curl(self, secret_headers: Mapping[str, str], redact: Callable[[str], str]) -> str:
        """The shell fills in the secrets, from the variables that `secret_headers` names."""
        request = self.response.request
        options = [header(*pair) for pair in self.sent_headers(secret_headers).items()]
        if isinstance(request.body, bytes):
            options.append(("--data-raw", redact(request.body.decode(errors="replace"))))
        return curl(str(request.method), redact(request.url or ""), options, start="curl -i")


def kind_of_request(purpose: Purpose, variant: str) -> str:
    """Baselines store it."""
    return ", ".join(filter(None, [purpose, variant]))


def choices_in(operation: Operation, values: JsonObject) -> JsonObject:
    """The fields of a search's body that ask for another kind of reply."""
    is_search = operation.body and operation.effect == "read"
    fields = operation.body.schema.properties if operation.body and is_search else {}
    return {
        name: value
        for name, value in sorted(values.items())
        if name in fields and (isinstance(value, bool) or "enum" in fields[name].keywords)
    }


def variant_of(operation: Operation, values: JsonObject) -> str:
    choices = choices_in(operation, values).items()
    return ", ".join(f"{name}={str(value).lower()}" for name, value in choices)


def is_id(value: object) -> TypeGuard[str]:
    """Whether a value from a reply can be sent back in a request."""
    return isinstance(value, str) and value.isprintable() and bool(value.strip("./"))
