import json
import re
from dataclasses import replace
from pathlib import Path

import pytest
from werkzeug import Response

from memock.contract_tests.findings.baseline.coverage import Coverage
from memock.contract_tests.findings.baseline.file import read_baseline, write_baseline
from memock.contract_tests.findings.results import Level, UsageError

VERSION_1 = Path(__file__).parents[2] / "released/baseline-version-1.json"
PRIVATE = """
zep:
  users:
    - user_id: private_user
      email: private@example.com
      metadata: {private_key: {private_inner: 1}}
      facts: [Private fact]
      threads:
        - thread_id: private_thread
          metadata: {private_key: 1}
          messages: [{content: Private words, name: Private, metadata: {private_key: 1}}]
emergence:
  packs: [{name: private_pack, memories: [{name: private_memory, content: {private_key: 1}}]}]
"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "baseline.json"


@pytest.fixture
def recheck(service, check, path):
    """Record a baseline of a service, change the service, and check it again."""

    def recheck(change, *args, was=None, settings={}, **options):  # noqa: B006
        deployment = service(was, **settings)
        assert check(deployment, *args, baseline=path, update_baseline=True, **options).code == 0
        deployment.change = change
        return check(deployment, *args, baseline=path, **options)

    return recheck


def test_the_command_records_a_baseline_and_then_sees_context_vanish(service, editing, command):
    deployment, options = service(), ["--api=zep-v2", "--operation=getSessionMemory"]
    assert (
        command(deployment, *options, "--baseline=new/b.json", "--update-baseline").returncode == 0
    )
    deployment.change = editing(lambda body: body.pop("context"))
    assert command(deployment, *options).returncode == 0
    done = command(deployment, *options, "--baseline=new/b.json")
    assert done.returncode == 1
    assert "$.context: expected a string, as in every sample of the baseline" in done.stdout


def each_message(edit):
    return lambda body: [edit(message) for message in body["messages"]]


@pytest.mark.parametrize(
    ("edit", "name", "place"),
    [
        (lambda body: body.update(context=None), "vanished", "$.context"),
        (lambda body: body.pop("relevant_facts"), "vanished", "$.relevant_facts"),
        (lambda body: body.pop("messages"), "has-messages", "$.messages"),
        (lambda body: body.update(Summary=body.pop("summary")), "renamed", "$.summary"),
        (each_message(lambda m: m.pop("token_count")), "vanished", "$.messages[*].token_count"),
        (
            each_message(lambda m: m.update(created_at="1735689600")),
            "format",
            "$.messages[*].created_at",
        ),
        (each_message(lambda m: m.update(uuid="msg_" + m["uuid"])), "format", "$.messages[*].uuid"),
        (lambda body: body["messages"].reverse(), "lastn-order", "$.messages"),
    ],
)
def test_what_broke_since_is_drift_though_the_contract_allows_it(
    recheck, editing, edit, name, place
):
    checked = recheck(editing(edit))
    assert checked.found() == [("getSessionMemory", name, place)]
    assert checked.finding.evidence == "baseline"


def test_another_status_in_the_allowed_range_is_drift(recheck):
    def change(request, response):
        response.status_code = 203 if response.status_code == 200 else response.status_code

    finding = recheck(change, "emergence").finding
    assert (finding.check, finding.seen) == ("status", "203")


def test_another_allowed_content_type_is_drift(recheck):
    def change(request, response):
        return Response("unauthorized\n", 401) if response.status_code == 401 else None

    finding = recheck(change, "zep-v4", "getUserV4").finding
    assert (finding.check, finding.seen) == ("content-type", "text/plain")


@pytest.mark.parametrize(("now", "name"), [({}, "vanished"), ({"cost": "1"}, "type")])
def test_a_field_that_only_the_baseline_knows_is_held_too(recheck, editing, now, name):
    was = editing(lambda body: body.update(cost=1))
    assert recheck(was, was=was).report.causes == []
    checked = recheck(editing(lambda body: body.update(now)), was=was)
    assert checked.found() == [("getSessionMemory", name, "$.cost")]


def test_a_field_that_depends_on_the_data_gives_only_a_note(recheck, editing):
    checked = recheck(editing(lambda body: body.pop("summary")))
    assert (checked.code, checked.found(Level.NOTE)) == (
        0,
        [("getSessionMemory", "vanished", "$.summary")],
    )


@pytest.mark.parametrize(("ids", "level"), [([], Level.NOTE), (["thread_id=t"], Level.DRIFT)])
def test_one_sample_gives_a_note_unless_it_is_of_a_named_object(
    recheck, editing, write, ids, level
):
    one = {"fixtures": (write("zep: {threads: [{thread_id: t}]}"),)}
    change = editing(lambda body: body.pop("context"), ending="/context")
    checked = recheck(change, "zep-v3", "getThreadContext", settings=one, ids=ids)
    assert checked.found(level) == [("getThreadContext", "vanished", "$.context")]
    assert ("too few" in checked.report.causes[0].finding.seen) == (level is Level.NOTE)


@pytest.mark.sampled(1)
@pytest.mark.parametrize("api", ["zep-v2", "zep-v3", "zep-v4"])
@pytest.mark.parametrize("nothing", ["left out", "null"])
def test_other_data_passes_on_a_server_that_does_not_send_empty_lists(
    service, check, path, api, nothing
):
    def as_go_writes(request, response):
        def trim(fields):
            if nothing == "null":
                return {
                    k: None if v == [] and k != "episode_uuids" else v for k, v in fields.items()
                }
            return {k: v for k, v in fields.items() if v not in ([], {}, 0) or "episode_" in k}

        if response.is_json:
            response.data = json.dumps(json.loads(response.data, object_hook=trim))

    check(service(as_go_writes), api, "", baseline=path, update_baseline=True)
    bare = Path(__file__).parents[3] / "benchmarks/bare.yaml"
    for data in ({"fixtures": (bare,)}, {"empty": True}):
        assert check(service(as_go_writes, **data), api, "", baseline=path).found() == []


def test_an_accepted_finding_passes_but_a_further_change_there_does_not(recheck, editing):
    was = editing(each_message(lambda message: message.update(token_count="9")))
    checked = recheck(was, was=was)
    accepted = [("getSessionMemory", "type", "$.messages[0].token_count")]
    assert (checked.code, checked.found(Level.ACCEPTED)) == (0, accepted)
    further = editing(each_message(lambda message: message.update(token_count=[9])))
    assert recheck(further, was=was).finding.evidence == "baseline"


def test_an_accepted_missing_route_is_not_exercised_and_passes_nothing_by_itself(
    service, check, path
):
    deployment = service(lambda r, _: Response("", 404) if r.path.endswith("/memory") else None)
    both = "getSessionMemory getSession"
    check(deployment, only=both, baseline=path, update_baseline=True)
    checked = check(deployment, only=both, baseline=path)
    assert (checked.code, checked.results["getSessionMemory"].reason) == (0, "the route is missing")
    assert check(deployment, baseline=path).code == 3


@pytest.mark.sampled(1)
@pytest.mark.parametrize("api", ["emergence", "zep-v2", "zep-v4"])
def test_the_file_is_the_same_from_run_to_run_and_holds_no_data(service, check, write, path, api):
    texts = set()
    for seed in (1, 2):
        deployment = service(fixtures=(write(PRIVATE),), seed=seed)
        check(deployment, api, "", write=True, seed=seed, baseline=path, update_baseline=True)
        texts.add(path.read_text())
        path.unlink()
    [text] = texts
    assert re.findall(r"(?i)private|memock-check|127\.0\.0\.1|\d{4}", text) == []


def test_a_users_key_in_a_finding_is_not_recorded(service, editing, check, path):
    change = editing(lambda b: b.update(classifications={"private": 1}), ending="/sessions/demo")
    check(service(change), only="getSession", baseline=path, update_baseline=True)
    assert read_baseline(path, may_be_new=False).records["getSession"].accepted == {
        "type $.classifications.*"
    }


def test_an_update_keeps_the_operations_that_it_did_not_reach(service, check, path):
    check(service(), "emergence", "", baseline=path, update_baseline=True)
    before = read_baseline(path, may_be_new=False).records
    check(
        service(empty=True),
        "emergence zep-v2",
        "getMemoryByName listUsers",
        baseline=path,
        update_baseline=True,
    )
    after = read_baseline(path, may_be_new=False).records
    spared = replace(before["getMemoryByName"], coverage=Coverage())
    assert after == before | {"listUsers": after["listUsers"], "getMemoryByName": spared}


def test_an_inconclusive_run_leaves_the_baseline_alone(service, command, path):
    path.write_bytes(VERSION_1.read_bytes())
    deployment = service(lambda *_: Response("", 401) if len(deployment.seen) > 20 else None)
    done = command(deployment, "--api=emergence", f"--baseline={path}", "--update-baseline")
    assert (done.returncode, "was left as it was" in done.stdout) == (3, True)
    assert path.read_bytes() == VERSION_1.read_bytes()


def test_an_operation_that_the_baseline_lacks_gets_a_note(service, check):
    checked = check(service(), only="getUser", baseline=VERSION_1)
    assert (checked.code, checked.found(Level.NOTE)) == (0, [("getUser", "recorded", "")])


def test_a_baseline_of_format_1_opens_whole_and_still_works(service, editing, check, path):
    write_baseline(path, read_baseline(VERSION_1, may_be_new=False))
    assert json.loads(path.read_text()) == json.loads(VERSION_1.read_text()) | {"version": 2}

    def as_recorded(body):
        body["summary"]["token_count"] = "9"

    def since(body):
        as_recorded(body)
        body["messages"].reverse()
        del body["context"]

    assert check(service(editing(as_recorded)), baseline=VERSION_1).code == 0
    found = check(service(editing(since)), baseline=VERSION_1).found()
    assert [name for _, name, _ in found] == ["vanished", "lastn-order"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_baseline_may_be_saved_as_windows_saves_it(path, encoding):
    path.write_text(VERSION_1.read_text(), encoding, newline="\r\n")
    assert read_baseline(path, may_be_new=False) == read_baseline(VERSION_1, may_be_new=False)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("<<<<<<< HEAD\n{}", "cannot be read as JSON: Expecting value: line 1"),
        ('{"version": 3, "rules": []}', "format version 3, which needs a newer memock"),
        ('{"name": "another file"}', "is not a baseline: version: expected a value"),
        ("[]", "is not a baseline: expected an object"),
        ('{"version": 1, "operations": {"a": {}, "a": {}}}', "the key a is there twice"),
        (
            '{"version": 1, "operations": {"a": {"acepted": []}}}',
            "a.acepted: expected no such field",
        ),
    ],
)
def test_a_faulty_baseline_is_refused_and_never_overwritten(service, check, path, text, message):
    path.write_text(text)
    with pytest.raises(UsageError, match=re.escape(message)):
        check(service(), baseline=path, update_baseline=True)
    assert path.read_text() == text


def test_a_missing_baseline_exits_2_and_says_how_to_make_one(mock, command):
    done = command(mock, "--baseline=b.json")
    message = "memock: b.json is missing or empty; record a baseline with --update-baseline\n"
    assert (done.returncode, done.stderr) == (2, message)


def answering(status, when):
    reply = Response('{"message": "x"}', status, mimetype="application/json")
    return lambda request, response: reply if when == response.status_code else None


def test_a_read_that_used_to_succeed_and_is_now_refused_is_drift(recheck):
    def refuse(request, response):
        return answering(400, 200)(request, response) if "/users/" in request.path else None

    assert recheck(refuse, "zep-v2", "getUser listUsers").found() == [
        ("getUser", "accepts-valid", "")
    ]


def test_an_accepted_status_excuses_only_that_kind_of_request(recheck):
    was, options = answering(500, 404), {"ids": ["user_id=demo"]}
    assert recheck(was, "zep-v2", "getUser", was=was, **options).code == 0
    assert recheck(answering(500, 200), "zep-v2", "getUser", was=was, **options).code == 1


def test_a_new_field_of_like_name_beside_other_data_is_no_renaming(recheck, editing):
    change = editing(lambda body: body.update(summary_source=body.pop("summary")))
    assert recheck(change).code == 0


def test_a_header_does_not_hide_a_content_type_of_the_contracts(service, check, path):
    check(service(), baseline=path, update_baseline=True, headers=["Accept: application/json"])
    assert check(service(), baseline=path).code == 0


@pytest.mark.parametrize(
    ("status", "level", "rule"),
    [
        (500, Level.DRIFT, "status"),
        (400, Level.DRIFT, "accepts-valid"),
        (404, Level.NOTE, "each-listed-id"),
    ],
)
def test_one_readable_object_does_not_excuse_the_others(recheck, write, status, level, rule):
    def all_but_the_first(request, response):
        if (
            re.fullmatch("/api/v4/users/[0-9a-f-]{36}", request.path)
            and response.status_code == 200
        ):
            paths.setdefault("first", request.path)
            error = json.dumps({"error": {"message": "x", "code": "not_found"}})
            is_first = request.path == paths["first"]
            return None if is_first else Response(error, status, mimetype="application/json")
        return None

    paths, users = {}, {"fixtures": (write("zep: {users: [{user_id: a}, {user_id: b}]}"),)}
    checked = recheck(all_but_the_first, "zep-v4", "getUserV4", settings=users)
    assert [name for _, name, _ in checked.found(level)] == [rule]
    assert checked.code == (level is Level.DRIFT)
