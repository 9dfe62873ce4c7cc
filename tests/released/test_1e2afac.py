"""What users stored with commit 1e2afac opens whole. That commit wrote the files in 1e2afac/."""

import json
import shutil
from datetime import UTC, datetime
from pathlib import Path

import pytest
from click.testing import CliRunner
from every_table import replies
from released_rows import assert_rows_are_kept

from memock.cli import main
from memock.contract_tests.findings.baseline.file import read_baseline, write_baseline
from memock.schemas.catalog import Catalog
from memock.schemas.contract import load_apis

FILES = Path(__file__).with_name("1e2afac")


def stored(name):
    return json.loads((FILES / name).read_bytes())


def test_the_data_folder_and_its_snapshot_hold_every_row_and_go_on_alike(start, tmp_path):
    shutil.unpack_archive(FILES / "data-folder.zip", tmp_path)
    from_folder, from_snapshot = start(data=tmp_path), start(fixtures=(FILES / "snapshot.json",))
    snapshot = stored("snapshot.json")
    for mock in (from_folder, from_snapshot):
        assert_rows_are_kept(mock, snapshot["tables"])
        today = mock.control("GET /state")
        assert all(today[key] == snapshot[key] for key in ("seed", "clock", "ingest", "counters"))
    assert replies(from_folder) == replies(from_snapshot)
    from_folder.workspace("other").ok("GET /v2/users/bob")


@pytest.mark.parametrize("stored_as", ["data folder", "snapshot"])
def test_the_index_is_rebuilt_with_todays_terms(start, tmp_path, stored_as):
    shutil.unpack_archive(FILES / "data-folder.zip", tmp_path)
    is_folder = stored_as == "data folder"
    mock = start(data=tmp_path) if is_folder else start(fixtures=(FILES / "snapshot.json",))
    [fact] = stored("snapshot.json")["tables"]["zep_fact"]
    search = {"user_id": "ada", "query": "Which city?"}
    [edge] = mock.ok("POST /v2/graph/search", search)["edges"]
    assert (edge["uuid"], edge["fact"], edge["score"]) == (fact["uuid"], fact["content"], 1)
    # Only today's index has a fact's relation.
    reasons = mock.control("GET /dashboard/zep/search?user_id=ada&query=city")["rows"][0]["reasons"]
    assert 'has a relation that "city" stands for' in reasons


def test_the_fixture_gives_the_same_records(start):
    mock = start(fixtures=(FILES / "fixture.yaml",), clock=datetime(2030, 5, 1, 12, tzinfo=UTC))
    text = (FILES / "fixture-loaded.json").read_text()
    # A fixture is extracted anew, and today's rules word one fact otherwise.
    tables = json.loads(text.replace("My order is late.", "Ada's order is late."))["tables"]
    *_, reworded, small_talk = tables["zep_fact"]
    reworded["content"] = "Ada's order is late"
    # They also learn nothing from the last message.
    assert small_talk["content"] == "Sorry about that, Ada."
    del tables["zep_fact"][-1], tables["zep_node"][-1], tables["zep_mention"][-3:]
    assert_rows_are_kept(mock, tables)


def test_the_recording_gives_the_same_report(tmp_path, monkeypatch):
    monkeypatch.chdir(FILES)
    report = tmp_path / "report.json"
    assert (
        CliRunner().invoke(main, ["validate", "recording.har", f"--json={report}"]).exit_code == 1
    )
    now, then = json.loads(report.read_text()), stored("recording-report.json")
    pairs = zip(now["findings"], then["findings"], strict=True)
    now["findings"] = [{key: new[key] for key in old} for new, old in pairs]
    assert {key: now[key] for key in then} == then


def test_the_baseline_is_read_whole_and_still_holds(tmp_path, run, exhaustive):
    write_baseline(
        tmp_path / "again.json", read_baseline(FILES / "baseline.json", may_be_new=False)
    )
    assert json.loads((tmp_path / "again.json").read_text()) == stored("baseline.json") | {
        "version": 2
    }
    operations = load_apis()["emergence"].operations
    ids = [o.id for o in operations if o.since == "2026-12-26"] if exhaustive else ["listMemories"]
    chosen = [f"--operation={name}" for name in ids]
    done = run("memock", "check", *chosen, "--baseline", FILES / "baseline.json")
    assert (done.returncode, "note:" in done.stdout) == (0, False), done.stdout


def test_a_baseline_of_every_operation_still_passes(tmp_path, run, exhaustive):
    shutil.unpack_archive(FILES / "full-baseline.zip", tmp_path)
    chosen = [] if exhaustive else ["--operation=getSessionMemory"]
    done = run("memock", "check", *chosen, "--baseline", tmp_path / "baseline.json", timeout=600)
    assert done.returncode == 0, done.stdout


def test_each_id_of_that_release_means_what_it_did():
    catalog = Catalog(apis := load_apis())
    released = [o for o in catalog.operations if apis[o.api].vendor in ("zep", "emergence")]
    first = [o for o in released if o.since == apis["emergence"].document["x-since"]]
    assert len(first) == 183
    assert [o.full_id for o in first if catalog.find(o.id) is not o] == []
