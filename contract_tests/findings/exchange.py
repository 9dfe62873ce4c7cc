"""One request with its reply."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import Any, TypeGuard
from urllib.parse import parse_qsl, urlsplit

import requests

from memock.contract_tests.findings.paths import values_at
from memock.schemas.bodies import is_json, media_type_of, parsed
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
    is_recorded: bool = False
    """True if a user's client sent it, and not a check."""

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
    def finds_no_object(self) -> bool:
        return self.status == 404 and is_json(self.media_type)

    @property
    def finds_no_route(self) -> bool:
        """An API says in JSON that an id is unknown. Its router answers in some other way."""
        declared = self.operation.response(404)
        is_bare = not is_json(self.media_type) and bool(not declared or declared.json_type)
        is_bare |= not (self.operation.id_names or self.is_recorded)
        is_valid = self.purpose is Purpose.VALID
        return is_valid and (self.status == 405 or (self.status == 404 and is_bare))

    @property
    def schema(self) -> Schema | None:
        """That of the body, if the contract has one in JSON for this status and content type."""
        declared = self.operation.response(self.status)
        return (
            declared.schema_for(self.media_type) if declared and is_json(self.media_type) else None
        )

    @cached_property
    def body(self) -> Any:
        return parsed(self.response.content)

    def values(self, path: str) -> list[Any]:
        return values_at(self.body, path)

    def value(self, path: str) -> Any:
        return next(iter(self.values(path)), None)

    def curl(self, secret_headers: Mapping[str, str], redact: Callable[[str], str]) -> str:
        """The shell fills in the secrets, from the variables that `secret_headers` names."""
        request = self.response.request
        options = []
        for name, value in request.headers.items():
            is_credential = any(scheme.header == name for scheme in self.operation.auth)
            is_ours = not (self.purpose.lacks_credential and is_credential)
            if name in secret_headers and is_ours:
                options.append(header(name, Expanded(secret_headers[name])))
            elif name.lower() not in _IMPLIED_HEADERS:
                options.append(header(name, str(value)))
        if isinstance(request.body, bytes):
            options.append(("--data-raw", redact(request.body.decode(errors="replace"))))
        return curl(str(request.method), redact(request.url or ""), options, start="curl -i")


def is_id(value: object) -> TypeGuard[str]:
    """Whether a value from a reply can be sent back in a request."""
    return isinstance(value, str) and value.isprintable() and bool(value.strip("./"))
