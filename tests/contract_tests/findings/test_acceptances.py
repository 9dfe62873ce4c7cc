"""Living with one finding."""

import json
import re
from datetime import UTC, datetime, timedelta

import pytest
from click.testing import CliRunner
from werkzeug import Response

from memock.cli import main

TODAY = datetime.now(UTC).date()


@pytest.fixture
def path(tmp_path):
    return tmp_path / "baseline.json"


@pytest.fixture
def nightly(service, path, keys, tmp_path):
    """Runs the command on one service. `faults` changes the replies on paths with those endings."""

    def change(request, response):
        for ending, fault in faults.items():
            if request.path.endswith(ending) and response.status_code == 200:
                return fault(response)
        return None

    def nightly(*args, only="getSessionMemory getSession getUser"):
        report = tmp_path / "report.json"
        options = [deployment.url, "--api=zep-v2", "--rate=1e9", f"--json={report}"]
        options += ["--id=sessionId=demo", "--id=user_id=demo", f"--baseline={path}", *args]
        options += (f"--operation={name}" for name in only.split())
        done = CliRunner().invoke(main, ["check", *options], env=keys)
        done.report = json.loads(report.read_text()) if done.exit_code != 2 else {"findings": []}
        done.ids = [f["id"] for f in done.report["findings"] if f["level"] == "drift"]
        return done

    faults = nightly.faults = {}
    deployment = service(change)
    assert nightly("--update-baseline").exit_code == 0
    return nightly


def setting(**fields):
    return lambda response: Response(json.dumps(response.json | fields), mimetype=response.mimetype)


def crashing(response):
    return Response("{}", 500, mimetype="application/json")


def test_one_finding_is_accepted_and_the_other_still_fails(nightly, path):
    before = json.loads(path.read_text())["operations"]
    nightly.faults |= {"/memory": setting(context=1), "/users/demo": setting(email=1)}
    first, second = (done := nightly()).ids
    assert f"id: {first}" in done.output
    assert nightly("--seed=5", only="getUser").ids == [second]
    done = nightly(f"--accept={first}", "--reason=We do not read it")
    assert (done.exit_code, done.ids) == (1, [second])
    assert json.loads(path.read_text())["operations"] == before
    del nightly.faults["/users/demo"]
    done = nightly()
    assert (done.exit_code, "accepted: We do not read it" in done.output) == (0, True)
    terms = {"reason": "We do not read it", "until": None, "expired": False}
    assert done.report["findings"][0]["acceptance"] == terms


@pytest.mark.parametrize(
    ("accepted", "more"),
    [
        ({"/memory": crashing}, {"/users/demo": crashing}),
        ({"/memory": setting(context=1)}, {"/memory": setting(context=[])}),
        ({"/memory": setting(context=1)}, {"/memory": setting(context=1, messages=[])}),
    ],
)
def test_an_acceptance_covers_no_other_operation_and_no_further_change(nightly, accepted, more):
    nightly.faults |= accepted
    [id_] = nightly().ids
    assert nightly(f"--accept={id_}", "--reason=Known").exit_code == 0
    nightly.faults |= more
    assert nightly().exit_code == 1


def test_it_holds_on_its_last_day_and_fails_after_even_an_update(nightly, path):
    nightly.faults["/memory"] = setting(context=1)
    accept = [f"--accept={nightly().ids[0]}", "--reason=Ticket 7", f"--until={TODAY}"]
    assert [nightly(*args).exit_code for args in (accept, ["--update-baseline"], [])] == [0, 0, 0]
    yesterday = TODAY - timedelta(days=1)
    path.write_text(path.read_text().replace(str(TODAY), str(yesterday)))
    for done in (nightly(), nightly("--update-baseline"), nightly()):
        assert done.exit_code == 1
        assert f"acceptance expired after {yesterday}: Ticket 7" in done.output
    assert (nightly(*accept).exit_code, nightly().exit_code) == (0, 0)
    assert len(json.loads(path.read_text())["acceptances"]) == 1


def test_one_that_no_longer_occurs_is_pointed_out_where_its_operation_was_checked(nightly):
    nightly.faults["/memory"] = setting(context=1)
    nightly(f"--accept={(id_ := nightly().ids[0])}", "--reason=Ticket 7")
    assert "no longer" not in nightly().output + nightly(only="getUser").output
    nightly.faults.clear()
    done = nightly()
    assert (done.exit_code, f"{id_} no longer occurs (Ticket 7)" in done.output) == (0, True)


def test_a_baseline_may_hold_nothing_but_acceptances(nightly, path):
    nightly.faults["/memory"] = setting(context=1)
    [id_] = nightly().ids
    path.unlink()
    assert nightly(f"--accept={id_.upper()}", "--reason=Known").exit_code == 0
    assert [finding["level"] for finding in nightly().report["findings"]] == ["accepted"]


def test_an_acceptance_excuses_the_gaps_that_its_finding_caused_and_no_later_ones(nightly):
    nightly.faults |= {"/memory": setting(context=1), "/users/demo": crashing}
    done = nightly()
    assert done.report["gaps"] == []
    assert nightly(*(f"--accept={id_}" for id_ in done.ids), "--reason=Known").exit_code == 0
    nightly.faults["/memory"] = setting(context=1, relevant_facts=[], facts=[])
    assert "getSessionMemory (minRating)" in " ".join(nightly().report["doubts"])


def test_a_gap_can_be_accepted_too(nightly):
    nightly.faults["/memory"] = setting(relevant_facts=[], facts=[])
    done = nightly()
    options = [f"--accept={id_}" for id_ in re.findall(r"\(id: (\w+)\)", done.output)]
    assert (done.exit_code, nightly(*options, "--reason=No facts").exit_code) == (3, 0)
    done = nightly()
    assert (done.exit_code, {gap["accepted"] for gap in done.report["gaps"]}) == (0, {True})


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["--accept=abc", "--reason=x"], 'has the id "abc"'),
        (["--accept=abc", "--reason= "], "needs --reason"),
        (["--reason=x"], "need --accept"),
        (["--accept=abc", "--reason=x", "--until=2020-01-01"], "is in the past"),
        (["--accept=abc", "--reason=x", "--until=1/2/2040"], "does not match the format"),
    ],
)
def test_a_faulty_acceptance_is_refused_and_changes_nothing(nightly, path, args, message):
    before, done = path.read_bytes(), nightly(*args)
    assert (done.exit_code, message in done.output, path.read_bytes()) == (2, True, before)


@pytest.mark.parametrize("until", ["31.01.2040", "2040-02-30", 2040])
def test_a_date_that_was_mistyped_in_the_file_is_refused(nightly, path, until):
    entry = {"id": "a", "reason": "x", "until": until, "covers": {"getUser": []}}
    path.write_text(json.dumps({"version": 2, "acceptances": [entry], "operations": {}}))
    done = nightly()
    assert (done.exit_code, "acceptances[0].until: expected" in done.output) == (2, True)
