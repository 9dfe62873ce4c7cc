"""Brings the tables in a workspace file up to today's."""

from collections.abc import Collection, Mapping

from memock.mock_server.storage.database import Database, from_cells
from memock.mock_server.storage.tables import PARTS, Layout, Rows


def rebuild(
    db: Database, layout: Layout, vendors: Collection[str], versions: Mapping[str, int]
) -> None:
    """Make these vendors' tables anew, with the rows that they have. The caller commits."""
    tables = {
        name: sql
        for name, table, sql in db.execute(PARTS)
        if name == table and sql and layout.vendor_of(name) in vendors
    }
    rows = {name: _rows(db, name) for name, sql in tables.items() if " VIRTUAL " not in sql[:16]}
    rows = layout.migrated(rows, versions)
    counters = db.counters()
    script = [f'DROP TABLE "{name}"' for name in tables]
    script += [layout.by_vendor[name].sql for name in vendors]
    # With foreign keys on, to drop a table would delete rows, and so run their triggers.
    db.connection.executescript("PRAGMA foreign_keys = OFF; BEGIN;" + ";\n".join(script))
    _fill(db, layout, rows)
    db.set_counters(counters)


def _rows(db: Database, table: str) -> list[dict[str, object]]:
    cursor = db.execute(f'SELECT * FROM "{table}"')
    names = [column[0] for column in cursor.description]
    return [dict(zip(names, row, strict=True)) for row in cursor]


def _fill(db: Database, layout: Layout, rows: Rows) -> None:
    for table, kind in layout.records.items():
        for row in rows.pop(table, ()):
            db.insert(from_cells(kind, row), keep_position=True)
    if lost := [table for table, left in rows.items() if left]:
        raise ValueError(f"the rows of {lost[0]} would be lost")
    if orphan := db.execute("PRAGMA foreign_key_check").fetchone():
        raise ValueError(f"a row of {orphan[0]} would refer to nothing")
