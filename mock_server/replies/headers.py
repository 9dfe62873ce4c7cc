"""Makes up the headers that a contract requires of a reply."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from itertools import chain
from typing import Any

from faker import Faker
from flask import Request
from werkzeug.http import http_date

from memock.fixtures.generator import generate
from memock.fixtures.seed import Seed
from memock.mock_server.vendor_api.calls import Reply
from memock.schemas.bundle import ContractError
from memock.schemas.contract import Operation
from memock.schemas.parameters import Parameter

_TRIES = 12
_LONGEST = 4000


def with_required_headers(
    reply: Reply, operation: Operation, request: Request, seed: Seed, now: datetime
) -> Reply:
    declared = operation.response(reply.status)
    for name, header in declared.headers.items() if declared else ():
        # Which pages may read a reply is not for a contract to say.
        is_grant = name.lower().startswith("access-control-") and "Origin" in request.headers
        if not header.required or is_grant or name.lower() in map(str.lower, reply.headers):
            continue
        fake = seed.faker(operation.id, name, request.path, request.query_string.hex())
        values = chain(_usual(name.lower(), request, fake, now), _made_up(header, fake))
        texts = (header.write(value)[0] for value in values)
        if text := next((text for text in texts if _fits(header, text)), None):
            reply = reply.with_headers({name: text})
        else:
            reply = reply.with_hint(reply.hint, f"cannot make up a value for the header {name}")
    return reply


def _usual(name: str, request: Request, fake: Faker, now: datetime) -> list[str]:
    """For the headers that a client acts on. None leads it away from the mock."""
    if name in ("location", "content-location"):
        path = f"{request.script_root}/{request.environ['PATH_INFO'].strip('/')}".rstrip("/")
        path += f"/{fake.uuid4()}"
        return [path, f"{request.scheme}://{request.host}{path}"]
    return {
        "date": [http_date(now)],
        "last-modified": [http_date(now)],
        "etag": [f'"{fake.md5()}"'],
        "set-cookie": [f"session={fake.md5()}"],
        "retry-after": ["1"],
    }.get(name, [])


def _made_up(header: Parameter, fake: Faker) -> Iterator[Any]:
    if header.example is not None:
        yield header.example
    with suppress(ContractError):
        for _ in range(_TRIES):
            yield generate(header.schema, fake, name=header.name.lower().replace("-", "_"))


def _fits(header: Parameter, text: str) -> bool:
    is_sendable = text.isascii() and text.isprintable() and text == text.strip()
    return is_sendable and 0 < len(text) <= _LONGEST and not header.read([text])[1]
