"""Each test gives Zep's real tables a migration, and opens what was stored before it."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from every_table import replies

from memock.fixtures.entry import FixtureError
from memock.mock_server.refusals import StorageFailure
from memock.mock_server.storage.tables import Layout, Tables
from memock.mock_server.vendors.zep import vendor
from memock.schemas.bundle import ContractError

RELEASED = Path(__file__).parents[2] / "released/1e2afac"
TODAY = vendor.VENDOR


@pytest.fixture
def upgrade(monkeypatch, stack):
    """Stop what runs. The next mock has these migrations too."""

    def upgrade(*migrations, sql=TODAY.tables.sql):
        stack.close()
        tables = replace(TODAY.tables, sql=sql, migrations=[*TODAY.tables.migrations, *migrations])
        monkeypatch.setattr(vendor, "VENDOR", replace(TODAY, tables=tables))

    return upgrade


@pytest.fixture
def folder(tmp_path):
    shutil.unpack_archive(RELEASED / "data-folder.zip", tmp_path / "data")
    return tmp_path / "data"


@pytest.fixture(params=["data folder", "snapshot"])
def stored(request, folder):
    is_folder = request.param == "data folder"
    return {"data": folder} if is_folder else {"fixtures": (RELEASED / "snapshot.json",)}


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.glob("*.sqlite")}


def append(letter):
    def migrate(rows):
        for user in rows["zep_user"]:
            user["first_name"] = f"{user['first_name']}{letter}"

    return migrate


def test_a_migration_that_does_nothing_changes_no_reply(start, upgrade, stored):
    *expected, state = replies(start(fixtures=(RELEASED / "snapshot.json",)))
    upgrade(lambda rows: None)
    *got, migrated = replies(start(**stored))
    assert got == expected
    assert json.loads(migrated) | {"versions": None} == json.loads(state) | {"versions": None}


def test_a_delete_still_takes_its_dependants_after_a_migration(start, upgrade, stored):
    upgrade(lambda rows: None)
    mock = start(**stored)
    mock.ok("DELETE /v2/users/ada")
    assert (
        not {"zep_thread", "zep_message", "zep_fact"} & mock.control("GET /state")["tables"].keys()
    )


def test_each_migration_runs_once_and_in_order(start, upgrade, folder):
    upgrade(append("1"))
    snapshot = start(data=folder).control("GET /state")
    for _ in range(2):
        upgrade(append("1"), append("2"), append("3"))
        for mock in (start(data=folder), start(fixtures=(snapshot,))):
            assert mock.ok("GET /v2/users/ada")["first_name"] == "Ada123"


def test_data_from_a_newer_memock_is_refused_and_left_alone(start, upgrade, folder):
    upgrade(append("1"))
    snapshot = start(data=folder).control("GET /state")
    upgrade()
    before = contents(folder)
    for error, stored in [
        (StorageFailure, {"data": folder}),
        (FixtureError, {"fixtures": [snapshot]}),
    ]:
        with pytest.raises(error, match=r"version \d of zep's tables, and needs a newer memock"):
            start(**stored)
    assert contents(folder) == before


@pytest.mark.parametrize(
    ("migrate", "cause"),
    [
        (lambda rows: 1 / 0, "ZeroDivisionError"),
        (lambda rows: rows.update(zep_people=rows.pop("zep_user")), "zep_people would be lost"),
        (lambda rows: rows.pop("zep_graph"), "would refer to nothing"),
        (lambda rows: rows["zep_user"].extend(rows["zep_user"][:]), "left as it was"),
    ],
)
def test_a_migration_that_fails_leaves_the_folder_as_it_was(start, upgrade, folder, migrate, cause):
    start(data=folder)
    upgrade(migrate)
    before = contents(folder)
    with pytest.raises(StorageFailure, match=cause):
        start(data=folder)
    assert contents(folder) == before


def test_a_table_must_have_its_vendors_name(start, upgrade):
    upgrade(sql=f"{TODAY.tables.sql}; CREATE TABLE notes (position INTEGER PRIMARY KEY)")
    with pytest.raises(ContractError, match="the name of the table notes must start zep_"):
        start()


def test_a_folder_that_is_refused_is_not_migrated_in_part(start, upgrade, folder):
    (folder / "z.memock.sqlite").write_text("damaged")
    upgrade(append("1"))
    before = contents(folder)
    with pytest.raises(StorageFailure, match=r"z\.memock\.sqlite"):
        start(data=folder)
    assert contents(folder) == before


def test_a_vendor_with_a_hyphen_has_an_underscore_in_its_tables():
    tables = Tables("CREATE TABLE big_co_note (position INTEGER PRIMARY KEY)")
    assert Layout(Tables(), {"big-co": tables}).vendor_of("big_co_note") == "big-co"
