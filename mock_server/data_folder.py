"""Keeps each workspace in an SQLite file of its own, in the folder of --data.

Users keep these files. So a change to a table, an index or the search terms needs a new `_VERSION`,
and a migration here.
"""

import hashlib
import json
import re
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from datetime import datetime, timedelta
from pathlib import Path

from memock.fixtures.seed import Seed
from memock.mock_server.clock import Clock
from memock.mock_server.database import Database
from memock.mock_server.ingestion import Ingestion
from memock.mock_server.refusals import StorageFailure
from memock.mock_server.state import State
from memock.mock_server.storage import Storage
from memock.mock_server.vendors import Vendors

_VERSION = 1
_APPLICATION_ID = int.from_bytes(b"memo")
_SUFFIX = ".memock.sqlite"
_STAMP = f"""
    PRAGMA application_id = {_APPLICATION_ID};
    PRAGMA user_version = {_VERSION};
    CREATE TABLE workspace (name TEXT NOT NULL, state TEXT);
"""
_IF_DAMAGED = "restore it from a backup, or move it away to start that workspace anew"
_ADVICE = {
    sqlite3.SQLITE_FULL: "make room on the disk",
    sqlite3.SQLITE_IOERR: "see whether the disk is full or failing",
    sqlite3.SQLITE_CORRUPT: _IF_DAMAGED,
    sqlite3.SQLITE_NOTADB: _IF_DAMAGED,
    sqlite3.SQLITE_BUSY: "close the program that holds it",
    sqlite3.SQLITE_READONLY: "it must stay in place, and be writable",
    sqlite3.SQLITE_CANTOPEN: "check its permissions, its disk, and the limit on open files",
}


class DataFolder(Storage):
    """SQLite's default journal makes each transaction whole and lasting before it returns."""

    def __init__(self, folder: Path, vendors: Vendors) -> None:
        self._folder, self._vendors = folder.absolute(), vendors
        with _blaming(folder):
            if folder.is_file():
                raise StorageFailure(f"{folder} is a file, and --data needs a folder")
            folder.mkdir(parents=True, exist_ok=True)
            self._lock = _lock(folder)

    def stored(self) -> dict[str, State]:
        states = {}
        with ExitStack() as opened:
            for path in sorted(self._folder.glob(f"*{_SUFFIX}")):
                with _blaming(path):
                    db = Database(path)
                    opened.callback(db.connection.close)
                    self._check(db, path)
                    name, state = self._read(db, path)
                states[name] = state
            opened.pop_all()
        return states

    def keep(self, name: str, state: State, replacing: State | None = None) -> State:
        path = self._path(name)
        draft = path.with_suffix(".new")
        with _blaming(path):
            try:
                _write(draft, name, state)
                if replacing:
                    replacing.close()
                # SQLite would apply the journal of a file that was deleted by hand to this one.
                _journal(path).unlink(missing_ok=True)
                draft.replace(path)
            finally:
                draft.unlink(missing_ok=True)
            return self._read(Database(path), path)[1]

    def note(self, state: State) -> None:
        state.db.execute("UPDATE workspace SET state = ?", _encoded(state))

    def remove(self, name: str) -> None:
        with self.guarding(name):
            self._path(name).unlink(missing_ok=True)

    @contextmanager
    def guarding(self, name: str) -> Iterator[None]:
        with _blaming(self._path(name)):
            yield

    def close(self) -> None:
        self._lock.close()

    def _path(self, name: str) -> Path:
        """A name may be long, hold any character, and differ from another by case alone."""
        plain = re.sub("[^a-z0-9]+", "-", name.lower())[:40]
        stem = f"w-{plain}-{hashlib.sha256(name.encode()).hexdigest()[:16]}" if name else "default"
        return self._folder / (stem + _SUFFIX)

    def _check(self, db: Database, path: Path) -> None:
        if _pragma(db, "application_id") != _APPLICATION_ID:
            raise _damaged(path, "it is no store of memock's")
        if (version := int(_pragma(db, "user_version"))) > _VERSION:
            raise StorageFailure(
                f"{path} is a store of version {version}, and needs a newer memock"
            )
        if (verdict := _pragma(db, "quick_check(1)")) != "ok":
            raise _damaged(path, str(verdict).splitlines()[-1])
        blank = self._vendors.blank_database()
        with closing(blank.connection):
            if missing := {"workspace", *_parts(blank)} - _parts(db):
                raise _damaged(path, f"it lacks {min(missing)}")

    def _read(self, db: Database, path: Path) -> tuple[str, State]:
        try:
            [(name, text)] = db.execute("SELECT name, state FROM workspace")
            state = _decoded(db, text)
        except (ValueError, TypeError, KeyError):
            raise _damaged(path, "its clock and settings cannot be read") from None
        if path != (own := self._path(name)):
            raise StorageFailure(f"{path} must be called {own.name}, or else be moved away")
        return name, state


def _lock(folder: Path) -> sqlite3.Connection:
    """SQLite's lock works on every system, and ends with the process, however that ends."""
    lock = sqlite3.connect(folder / "memock.lock", timeout=0, check_same_thread=False)
    try:
        lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
    except sqlite3.Error as error:
        lock.close()
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise
        advice = "stop that one, or give this one another --data"
        raise StorageFailure(f"another memock is using {folder}; {advice}") from None
    return lock


def _write(draft: Path, name: str, state: State) -> None:
    draft.unlink(missing_ok=True)
    db = Database(draft)
    with closing(db.connection), db.connection:
        db.connection.execute("PRAGMA journal_mode = MEMORY")
        state.db.connection.backup(db.connection)
        db.connection.executescript(f"BEGIN; {_STAMP}")
        db.execute("INSERT INTO workspace VALUES (?, ?)", name, _encoded(state))


def _encoded(state: State) -> str:
    fixed_at = state.clock.fixed_at
    return json.dumps(
        {
            "seed": state.seed.number,
            "fixed_at": fixed_at and fixed_at.isoformat(),
            "lead_microseconds": state.clock.lead // timedelta.resolution,
            "ingest": state.ingestion.as_json(),
        }
    )


def _decoded(db: Database, text: str) -> State:
    given = json.loads(text)
    fixed_at = given["fixed_at"] and datetime.fromisoformat(given["fixed_at"])
    return State(
        db=db,
        seed=Seed(given["seed"]),
        clock=Clock(fixed_at, timedelta(microseconds=given["lead_microseconds"])),
        ingestion=Ingestion.from_json(given["ingest"]),
    )


@contextmanager
def _blaming(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StorageFailure(f"cannot use {path}: {error.strerror}") from None
    except sqlite3.Error as error:
        # The low byte is the kind of failure. Any other kind than these is a bug of memock's.
        if not (advice := _ADVICE.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)):
            raise
        raise StorageFailure(f"cannot use {path}: {error}; {advice}") from None


def _damaged(path: Path, how: str) -> StorageFailure:
    return StorageFailure(f"{path} is damaged ({how}); {_IF_DAMAGED}")


def _journal(path: Path) -> Path:
    return path.with_name(f"{path.name}-journal")


def _pragma(db: Database, name: str) -> int | str:
    value: int | str = db.execute(f"PRAGMA {name}").fetchall()[0][0]
    return value


def _parts(db: Database) -> set[str]:
    return {name for (name,) in db.execute("SELECT name FROM sqlite_master")}
