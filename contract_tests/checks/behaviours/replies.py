"""Behaviours that one reply shows."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

from memock.contract_tests.client.client import Client
from memock.contract_tests.findings.exchange import Exchange
from memock.contract_tests.findings.observations import Rule
from memock.schemas.phrasing import show_value

FIELD_KEPT = Rule("field-kept", "assumed")
"""A reply has a field that the request gave. The contracts let nearly any be left out."""

_TIMESTAMPS = Rule("timestamps", "assumed")
_CLOCK_SKEW = timedelta(seconds=1)


@dataclass(frozen=True)
class Subjects:
    """A reply is about the id that was asked for."""

    paths: Mapping[str, Mapping[str, str]]
    """For each operation, where its reply repeats each id. Of several paths, any one will do."""

    def __call__(self, client: Client, reply: Exchange) -> None:
        rule = Rule("same-id", reply.operation.evidence)
        for name, paths in self.paths.get(reply.operation.id, {}).items():
            path, *others = paths.split()
            asked = reply.ids.get(name, "")
            if reply.succeeded and asked and not any(_is(reply.value(p), asked) for p in others):
                if "[*]" not in path:
                    is_there = bool(reply.values(path))
                    client.expect(FIELD_KEPT, is_there, reply, path, f"the {name}", "nothing")
                for value in (value for value in reply.values(path) if isinstance(value, str)):
                    expected = f"the {name} that was asked for, {show(asked)}"
                    client.expect(rule, _is(value, asked), reply, path, expected, show(value))


def _is(value: Any, asked: str) -> bool:
    return isinstance(value, str) and value.casefold() == asked.casefold()


@dataclass(frozen=True)
class ErrorField:
    """An error in JSON has this field, even where the schema would let it be left out."""

    path: str
    evidence: str
    value: Any = None
    """By default, any will do."""
    status: int | None = None
    """By default, any of 400 to 499."""

    def __call__(self, client: Client, reply: Exchange) -> None:
        applies = reply.status == self.status if self.status else 400 <= reply.status < 500
        if applies and reply.schema and not reply.finds_no_route:
            seen = reply.value(self.path)
            holds = seen is not None if self.value is None else seen == self.value
            expected = "a value" if self.value is None else show_value(self.value)
            rule = Rule("error-shape", self.evidence)
            client.expect(rule, holds, reply, self.path, expected, show(seen))


def keeps(client: Client, reply: Exchange, *paths: str) -> None:
    """The reply has what the run wrote at these paths, though perhaps in another form."""
    for path in paths:
        client.expect(
            FIELD_KEPT, bool(reply.values(path)), reply, path, "what was written", "nothing"
        )


def stamped(client: Client, reply: Exchange, path: str, since: Exchange) -> None:
    """A change has left its time at `path`, and that is not before the object was made."""
    made, stamp = moment(since.value("$.created_at")), reply.value(path)
    if stamp is None:
        client.expect(_TIMESTAMPS, False, reply, path, "the time of the change", "nothing")
    elif made and (changed := moment(stamp)):
        holds = made - changed <= _CLOCK_SKEW
        expected = f"a time from {made.isoformat()} on, when it was made"
        client.expect(_TIMESTAMPS, holds, reply, path, expected, show(stamp))


def keeps_creation_time(client: Client, reply: Exchange, since: Exchange) -> None:
    path = "$.created_at"
    if (made := moment(since.value(path))) and (now := moment(reply.value(path))):
        holds = abs(now - made) <= _CLOCK_SKEW
        client.expect(_TIMESTAMPS, holds, reply, path, f"still {made.isoformat()}", now.isoformat())


def moment(value: Any) -> datetime | None:
    """None for anything but a time. Whether that is allowed is for the schema to say."""
    with suppress(TypeError, ValueError):
        parsed = datetime.fromisoformat(value)
        return parsed if parsed.tzinfo else parsed.replace(tzinfo=UTC)
    return None


def show(value: Any) -> str:
    return "nothing" if value is None else show_value(value)
