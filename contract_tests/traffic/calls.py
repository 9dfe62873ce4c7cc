"""A recorded request with its reply, whichever tool recorded it."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import urlsplit

import urllib3

from memock.schemas.bodies import media_type_of

Pairs = Sequence[tuple[str, str]]

_MOST_BYTES = 64 * 1024 * 1024


@dataclass(frozen=True)
class Message:
    headers: Pairs = ()
    body: bytes | None = None
    """Not compressed. None if it was not recorded."""

    @classmethod
    def from_wire(cls, headers: Pairs, data: bytes) -> "Message":
        """Some recorders decompress a body and keep its Content-Encoding, so it may be plain."""
        encoding = cls(headers).header("Content-Encoding")
        stream = urllib3.HTTPResponse(
            io.BytesIO(data), {"Content-Encoding": encoding}, preload_content=False
        )
        try:
            body = stream.read(_MOST_BYTES + 1) or data
        except urllib3.exceptions.DecodeError:
            body = data
        return cls(headers, body if len(body) <= _MOST_BYTES else None)

    def header(self, name: str) -> str:
        return ", ".join(value for key, value in self.headers if key.lower() == name.lower())

    @property
    def media_type(self) -> str:
        return media_type_of(self.header("Content-Type"))


@dataclass(frozen=True, kw_only=True)
class Call:
    method: str
    url: str
    request: Message
    status: int = 0
    """0 if there was no reply."""
    reply: Message = Message()

    def __post_init__(self) -> None:
        urlsplit(self.url)  # which raises ValueError for a broken one
