"""Tells what kind of file a user brought, and gives its calls to an audit."""

import difflib
import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from memock.contract_tests.checks.traffic.audit import Audit
from memock.contract_tests.findings.results import Report, UsageError
from memock.schemas.bundle import JsonObject
from memock.schemas.contract import Api, Operation
from memock.schemas.documents import JSON_SUFFIXES, MOST_BYTES, TOO_LARGE, read_data, within_means
from memock.schemas.phrasing import one_line, show_value
from memock.schemas.recordings.calls import HttpCall
from memock.schemas.recordings.cassette import read_interaction
from memock.schemas.recordings.har import read_entry


def validate_files(paths: Sequence[Path], apis: Mapping[str, Api], only: str | None) -> Report:
    """`only` is the operation of a lone body, and the only one to judge in a recording."""
    audit = Audit(apis, only)
    if only is not None and only not in audit.operations:
        [close] = difflib.get_close_matches(only[:100], audit.operations, n=1, cutoff=0)
        raise UsageError(f"no operation is called {show_value(only)}; did you mean {close}?")
    for path in paths:
        with within_means(path):
            _add_file(audit, path, audit.operations[only][1] if only else None)
    return audit.report("validate", one_line(", ".join(map(str, paths))))


def _add_file(audit: Audit, path: Path, operation: Operation | None) -> None:
    document = read_data(path)
    if recording := _recording(document):
        for source, call in _calls(path, *recording):
            audit.add(call, source)
    else:
        audit.add_body(*_body(path, document, operation), str(path))


def _recording(document: Any) -> tuple[list[Any], Callable[[JsonObject], HttpCall]] | None:
    match document:
        case {"log": {"entries": list(entries)}}:
            return entries, read_entry
        # A reply may well have a field of this name, so more must fit.
        case {"interactions": [{"request": _}, *_] as items} | {
            "interactions": [] as items,
            "version": _,
        }:
            return list(items), read_interaction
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
            raise UsageError(f"{source}: the key {error} is missing") from None
        except (AttributeError, TypeError, ValueError, OverflowError):
            # The error's own words could quote a credential.
            problem = "its method, URL, status, headers or body is damaged"
            raise UsageError(f"{source}: {problem}") from None
        unpacked += call.request.unpacked_bytes + call.reply.unpacked_bytes
        if unpacked > MOST_BYTES:
            raise UsageError(f"{path}: with its bodies unpacked, it {TOO_LARGE}")
        yield source, call


def _body(path: Path, document: Any, operation: Operation | None) -> tuple[Operation, bytes]:
    if isinstance(document, dict) and document.keys() & {"openapi", "swagger"}:
        raise UsageError(f"{path} describes an API; give it to --spec, and name a recording too")
    # YAML takes any text for one string.
    if not (isinstance(document, dict | list) or path.suffix.lower() in JSON_SUFFIXES):
        raise UsageError(f"{path} is no HAR file, vcrpy cassette or JSON body")
    if not operation:
        advice = "if it is the body of a reply, add --operation ID"
        raise UsageError(f"{path} is no HAR file or vcrpy cassette; {advice}")
    if not operation.success.json_type:
        raise UsageError(f"the reply to {operation.id} has no JSON body")
    return operation, json.dumps(document, default=repr).encode()
