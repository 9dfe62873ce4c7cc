"""Reads and writes a baseline's file."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from memock.contract_tests.findings.baseline.acceptances import Acceptances
from memock.contract_tests.findings.baseline.records import BaselineRecord
from memock.contract_tests.findings.files import write_text
from memock.contract_tests.findings.results import UsageError
from memock.schemas.bundle import DocumentError, bundle
from memock.schemas.documents import parse_json_file, read_bytes, within_means
from memock.schemas.validation import Schema

VERSION = 2
"""It only adds keys to version 1."""


@dataclass(frozen=True)
class Contents:
    records: Mapping[str, BaselineRecord] = field(default_factory=dict)
    """By operation."""
    acceptances: Acceptances = field(default_factory=Acceptances)


def read_baseline(path: Path, *, may_be_new: bool) -> Contents:
    try:
        with within_means(path):
            return _read(path, may_be_new)
    except DocumentError as error:
        raise UsageError(str(error)) from None


def _read(path: Path, may_be_new: bool) -> Contents:
    try:
        content = read_bytes(path)
    except FileNotFoundError:
        content = b""
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from None
    if not content.strip():
        if may_be_new:
            return Contents()
        raise UsageError(f"{path} is missing or empty; record a baseline with --update-baseline")
    try:
        document = parse_json_file(content)
    except ValueError as error:
        raise UsageError(f"{path} cannot be read as JSON: {error}") from None
    version = document.get("version") if isinstance(document, dict) else None
    if isinstance(version, int) and version > VERSION:
        raise UsageError(f"{path} has format version {version}, which needs a newer memock")
    rules = bundle(Path(__file__).with_name("baseline.schema.json"))
    if mismatches := Schema(rules, rules).mismatches(document):
        raise UsageError(f"{path} is not a baseline: {mismatches[0]}")
    records = {name: BaselineRecord.parse(node) for name, node in document["operations"].items()}
    return Contents(records, Acceptances.parse(document.get("acceptances", [])))


def write_baseline(path: Path, contents: Contents) -> None:
    records, acceptances = contents.records, contents.acceptances.as_json()
    document = {
        "version": VERSION,
        **({"acceptances": acceptances} if acceptances else {}),
        "operations": {name: records[name].as_json() for name in sorted(records)},
    }
    write_text(path, json.dumps(document, indent=2) + "\n")
