"""Takes the credentials and cookies out of a call, before it is judged, printed or stored."""

import base64
import json
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any
from urllib.parse import unquote_plus, urlsplit

from memock.contract_tests.exchange import UNREADABLE, parsed
from memock.contract_tests.redaction import SHORT, Redactor
from memock.contract_tests.traffic.calls import Call, Message
from memock.schemas.credentials import AuthScheme, is_secret_field, is_secret_parameter

_NAME = "REDACTED"
HIDDEN = f"${_NAME}"

_LONG = 16
"""A shorter cookie or field is too likely an ordinary word to be hidden wherever it stands."""
_MOST_REMEMBERED = 200
_FORM = "application/x-www-form-urlencoded"
_PAIR = re.compile(r"([^&=]+)=([^&]+)")


class Scrubber:
    """A secret is known by its place, and from then on by its value too, should it be echoed."""

    def __init__(self, schemes: Iterable[AuthScheme]) -> None:
        self._names = {scheme.name.lower() for scheme in schemes}
        self._known: set[str] = set()
        self.redact = Redactor({})

    def is_secret(self, name: str) -> bool:
        """For a header or a query parameter."""
        return name.lower() in self._names or is_secret_parameter(name)

    def __call__(self, call: Call) -> Call:
        if len(self._known) > _MOST_REMEMBERED:
            self._known, self.redact = set(), Redactor({})
        url = urlsplit(call.url)
        url = url._replace(netloc=url.netloc.rpartition("@")[2], query=self._pairs(url.query))
        # All is learnt before anything is searched for, since a reply can reveal a secret.
        request, reply = self._by_place(call.request), self._by_place(call.reply)
        url = url._replace(path=self.redact(url.path), query=self.redact(url.query), fragment="")
        return replace(
            call, url=url.geturl(), request=self._by_value(request), reply=self._by_value(reply)
        )

    def _learn(self, secret: str, shortest: int) -> str:
        token = secret.strip().rpartition(" ")[2].strip('"')
        if len(token) >= shortest and token not in self._known:
            self._known.add(token)
            self.redact.add(_NAME, token)
        return HIDDEN

    def _pairs(self, text: str) -> str:
        """Those of a query or a form."""

        def scrub(pair: re.Match[str]) -> str:
            if not self.is_secret(unquote_plus(pair[1])):
                return pair[0]
            return f"{pair[1]}={self._learn(unquote_plus(pair[2]), SHORT)}"

        return _PAIR.sub(scrub, text)

    def _by_place(self, message: Message) -> Message:
        for name, value in message.headers:
            for secret, shortest in _secrets_in(name, value) if self.is_secret(name) else ():
                self._learn(secret, shortest)
        headers = [(name, value) for name, value in message.headers if not self.is_secret(name)]
        if message.body and message.media_type == _FORM and parsed(message.body) is UNREADABLE:
            return Message(headers, self._pairs(message.body.decode("latin-1")).encode("latin-1"))
        return Message(headers, message.body and _edit_json(message.body, self._field))

    def _field(self, name: str, text: str) -> str:
        return self._learn(text, _LONG) if text and is_secret_field(name) else text

    def _by_value(self, message: Message) -> Message:
        headers = [(name, self.redact(value)) for name, value in message.headers]
        if not message.body:
            return Message(headers, message.body)
        if parsed(message.body) is UNREADABLE:
            return Message(headers, self.redact(message.body.decode("latin-1")).encode("latin-1"))
        return Message(headers, _edit_json(message.body, lambda _, text: self.redact(text)))


def _secrets_in(header: str, value: str) -> Iterator[tuple[str, int]]:
    """Each with the length from which it is searched for."""
    if "cookie" in header.lower():
        cookies = value.split(";")[: 1 if header.lower() == "set-cookie" else None]
        yield from ((cookie.partition("=")[2], _LONG) for cookie in cookies)
        return
    yield value, SHORT
    if value.lower().startswith("basic "):
        with suppress(ValueError):
            user, _, password = base64.b64decode(value[6:]).decode().partition(":")
            yield password or user, SHORT


def _edit_json(data: bytes, edit: Callable[[str, str], str]) -> bytes:
    """`edit` is given each string, and the name of its field. Unchanged JSON keeps its bytes."""

    def edited(value: Any, name: str) -> Any:
        if isinstance(value, dict):
            return {edit("", key): edited(item, key) for key, item in value.items()}
        if isinstance(value, list):
            return [edited(item, name) for item in value]
        return edit(name, value) if isinstance(value, str) else value

    before = parsed(data)
    after = edited(before, "")
    return data if after == before else json.dumps(after).encode()
