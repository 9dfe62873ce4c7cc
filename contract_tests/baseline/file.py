"""Reads and writes a baseline's file."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from memock.contract_tests.baseline.records import Record
from memock.contract_tests.files import write_text
from memock.contract_tests.results import UsageError
from memock.schemas.bundle import JsonObject, bundle
from memock.schemas.validation import Schema

VERSION = 1


def read_baseline(path: Path, *, may_be_new: bool) -> dict[str, Record]:
    """By operation."""
    try:
        content = path.read_bytes()
    except FileNotFoundError:
        content = b""
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from None
    if not content.strip():
        if may_be_new:
            return {}
        raise UsageError(f"{path} is missing or empty; record a baseline with --update-baseline")
    try:
        document = json.loads(content, object_pairs_hook=_without_repeats)
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{path} cannot be read as JSON: {error}") from None
    version = document.get("version") if isinstance(document, dict) else None
    if isinstance(version, int) and version > VERSION:
        raise UsageError(f"{path} has format version {version}, which needs a newer memock")
    rules = bundle(Path(__file__).with_name("baseline.schema.json"))
    if violations := Schema(rules, rules).violations(document):
        raise UsageError(f"{path} is not a baseline: {violations[0]}")
    return {name: Record.parse(node) for name, node in document["operations"].items()}


def write_baseline(path: Path, records: Mapping[str, Record]) -> None:
    operations = {name: records[name].as_json() for name in sorted(records)}
    write_text(path, json.dumps({"version": VERSION, "operations": operations}, indent=2) + "\n")


def _without_repeats(pairs: list[tuple[str, Any]]) -> JsonObject:
    """A careless merge can leave a key twice, and json would silently keep the last."""
    found: JsonObject = {}
    for key, value in pairs:
        if key in found:
            raise ValueError(f"the key {key} is there twice")
        found[key] = value
    return found
