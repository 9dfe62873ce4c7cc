"""Writes the files that the user asks for."""

import os
import tempfile
from collections.abc import Iterable
from pathlib import Path

from memock.contract_tests.findings.results import UsageError


def check_distinct(paths: Iterable[Path]) -> None:
    seen = set()
    for path in paths:
        if (real := os.path.realpath(path)) in seen:
            raise UsageError(f"{path} is named for two files")
        seen.add(real)


def check_writable(path: Path) -> None:
    """Refuse before the run what would fail after it."""
    try:
        nearest = next(place for place in (path, *path.absolute().parents) if place.exists())
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from None
    if path.is_dir():
        raise UsageError(f"{path} is a folder; name a file")
    if (nearest != path and not nearest.is_dir()) or not os.access(nearest, os.W_OK):
        raise UsageError(f"{path} cannot be written, because of {nearest}")


def write_text(path: Path, text: str) -> None:
    """An existing file is replaced whole, or not at all."""
    try:
        if not path.is_file():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text.encode())
            return
        real = path.resolve()
        with tempfile.TemporaryDirectory(dir=real.parent) as folder:
            draft = Path(folder, real.name)
            draft.write_bytes(text.encode())
            draft.replace(real)
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from None
