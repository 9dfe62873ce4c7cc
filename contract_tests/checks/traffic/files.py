"""Tells what kind of file a user brought, and gives it to an audit."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from memock.contract_tests.checks.traffic.audit import Audit
from memock.contract_tests.findings.baseline.options import BaselineOptions
from memock.contract_tests.findings.results import UsageError
from memock.schemas.catalog import Catalog
from memock.schemas.contract import Api, Operation
from memock.schemas.documents import JSON_SUFFIXES, read_data, within_means
from memock.schemas.recordings.reading import calls_in


def audit_files(
    paths: Sequence[Path], apis: Mapping[str, Api], only: str | None, options: BaselineOptions
) -> Audit:
    """`only` is the operation of a lone body, and the only one to judge in a recording."""
    catalog = Catalog(apis)
    try:
        operation = None if only is None else catalog.find(only)
    except ValueError as error:
        raise UsageError(str(error)) from None
    audit = Audit(catalog, operation, options)
    for path in paths:
        with within_means(path):
            _add_file(audit, path, operation)
    return audit


def _add_file(audit: Audit, path: Path, operation: Operation | None) -> None:
    document = read_data(path)
    if calls := calls_in(document, path):
        for source, call in calls:
            audit.add(audit.scrubber.learn(call), source)
    else:
        audit.add_body(*_body(path, document, operation), str(path))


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
