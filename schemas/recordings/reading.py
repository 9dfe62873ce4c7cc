"""Reads the calls of a HAR file or a vcrpy cassette."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from memock.schemas.bundle import DocumentError, JsonObject
from memock.schemas.documents import MOST_BYTES, TOO_LARGE
from memock.schemas.recordings.calls import HttpCall
from memock.schemas.recordings.cassette import read_interaction
from memock.schemas.recordings.har import read_entry


def calls_in(document: Any, path: Path) -> Iterator[tuple[str, HttpCall]] | None:
    """Each with where it stands. None if the document is no recording."""
    match document:
        case {"log": {"entries": list(entries)}}:
            return _calls(path, entries, read_entry)
        # A reply may well have a field of this name, so more must fit.
        case {"interactions": [{"request": _}, *_] as items} | {
            "interactions": [] as items,
            "version": _,
        }:
            return _calls(path, list(items), read_interaction)
    return None


def _calls(
    path: Path, items: list[Any], read: Callable[[JsonObject], HttpCall]
) -> Iterator[tuple[str, HttpCall]]:
    unpacked = 0
    for number, item in enumerate(items, 1):
        source = f"{path}, call {number}"
        try:
            call = read(item)
        except KeyError as error:
            raise DocumentError(f"{source}: the key {error} is missing") from None
        except (AttributeError, TypeError, ValueError, OverflowError):
            # The error's own words could quote a credential.
            problem = "its method, URL, status, headers or body is damaged"
            raise DocumentError(f"{source}: {problem}") from None
        unpacked += call.request.unpacked_bytes + call.reply.unpacked_bytes
        if unpacked > MOST_BYTES:
            raise DocumentError(f"{path}: with its bodies unpacked, it {TOO_LARGE}")
        yield source, call
