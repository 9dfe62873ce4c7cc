import asyncio
import base64
import gzip
import json
import re
import zlib
from pathlib import Path

import aiohttp
import brotli
import httpx
import pytest
import requests
import vcr
from werkzeug import Request, Response

try:
    from compression import zstd
except ImportError:
    from backports import zstd

ROOT = Path(__file__).parents[2]
RETYPED = {"messages": [{"content": 7}]}
FINDING = "drift: getSessionMemory: $.messages[0].content: expected a string, got 7"


def gzipping(app):
    @Request.application
    def front(request):
        reply = Response.from_app(app, request.environ, buffered=True)
        reply.data, reply.content_encoding = gzip.compress(reply.data), "gzip"
        return reply

    return front


def record(url, path, client=requests, **options):
    headers, base = {"Authorization": "Api-Key k"}, f"{url}/api/v2/sessions"
    with vcr.use_cassette(path, **options):
        message = {"role_type": "user", "content": "I live in Zürich"}
        client.post(f"{base}/demo/memory", json={"messages": [message]}, headers=headers)
        client.get(f"{base}/demo/memory?lastn=2", headers=headers)
        client.get(f"{base}/nobody/memory", headers=headers)
    return path


@pytest.mark.parametrize("client", [requests, httpx])
@pytest.mark.parametrize(
    ("wrap", "options"),
    [
        (lambda app: app, {"filter_headers": ["authorization"]}),
        (lambda app: app, {"serializer": "json"}),
        (gzipping, {}),
        (gzipping, {"decode_compressed_response": True}),
    ],
)
def test_a_cassette_that_vcrpy_wrote_validates(start, validate, tmp_path, client, wrap, options):
    done = validate(record(start(wrap).url, tmp_path / "cassette", client, **options))
    assert (done.exit_code, "Skipped" in done.output) == (0, False), done.output
    assert "conforms      zep-v2 addSessionMemory (1 x 200)" in done.output
    assert "conforms      zep-v2 getSessionMemory (1 x 200, 1 x 404)" in done.output


def test_a_cassette_with_a_retyped_field_exits_1_and_names_it(start, run, tmp_path):
    path = record(start().url, tmp_path / "cassette.json", serializer="json")
    cassette = json.loads(path.read_text())
    stored = cassette["interactions"][1]["response"]["body"]
    body = json.loads(stored["string"])
    body["messages"][0]["content"] = 7
    stored["string"] = json.dumps(body)
    path.write_text(json.dumps(cassette))
    done = run("memock", "validate", path)
    assert (done.returncode, FINDING in done.stdout) == (1, True)
    assert "cassette.json, call 2: GET /api/v2/sessions/demo/memory" in done.stdout


@pytest.mark.parametrize(("user_id", "code"), [("ada", 0), (7, 1)])
def test_a_cassette_of_aiohttp_has_its_request_judged(mock, validate, tmp_path, user_id, code):
    async def add_user():
        async with aiohttp.ClientSession(headers={"Authorization": "Api-Key k"}) as session:
            await session.post(f"{mock.url}/api/v2/users", json={"user_id": user_id})

    with vcr.use_cassette(tmp_path / "a.yaml"):
        asyncio.run(add_user())
    done = validate(tmp_path / "a.yaml")
    assert (done.exit_code, "$.user_id: expected a string" in done.output) == (code, bool(code))


def test_a_cookie_that_repeats_the_contracts_words_changes_no_verdict(har, entry, validate):
    cookies = {"Cookie": "last=/api/v2/sessions/s/memory; sort=messages,content,relevant_facts"}
    done = validate(har(entry(reply={"relevant_facts": 7}, headers=cookies)))
    assert (done.exit_code, "expected a list or null, got 7" in done.output) == (1, True)


def test_an_older_cassette_is_read_and_its_tags_build_nothing(write, validate, tmp_path):
    cassette = f"""
        version: 1
        interactions:
        - request:
            body: !!python/object/apply:os.mkdir [{tmp_path / "made"}]
            method: !!python/unicode GET
            uri: https://api.getzep.com/api/v2/sessions/s/memory
          response:
            content: '{json.dumps(RETYPED)}'
            headers: {{content-type: [application/json]}}
            status_code: 200
    """
    assert FINDING in validate(write(cassette)).output
    assert not (tmp_path / "made").exists()


@pytest.mark.parametrize(
    ("encoding", "compress"),
    [
        ("", bytes),
        ("gzip", gzip.compress),
        ("deflate", zlib.compress),
        ("br", brotli.compress),
        ("zstd", zstd.compress),
        *((name, bytes) for name in ("gzip", "br", "zstd")),  # a browser has decompressed it
    ],
)
def test_a_base64_body_is_read_compressed_or_not(har, entry, validate, encoding, compress):
    text = base64.b64encode(compress(json.dumps(RETYPED).encode())).decode()
    content, headers = {"text": text, "encoding": "base64"}, {"content-encoding": encoding}
    assert FINDING in validate(har(entry(content=content, reply_headers=headers))).output


@pytest.mark.parametrize(
    ("route", "sent", "problem"),
    [
        (
            "GET /api/v2/sessions/s/messages?limit=x",
            None,
            "query parameter limit: expected an integer",
        ),
        ("POST /api/v2/users", {"user_id": 7}, "body $.user_id: expected a string, got 7"),
        ("POST /api/v2/users", "{", "body $: expected JSON, got a body that does not parse"),
        ("POST /api/v2/users", None, "body $: expected JSON, got nothing"),
    ],
)
def test_a_request_that_breaks_the_contract_is_drift(har, entry, validate, route, sent, problem):
    done = validate(har(entry(route, {"message": "bad"}, 400, sent)))
    assert (done.exit_code, f"request {problem}" in done.output) == (1, True), done.output


def test_what_is_skipped_is_counted_by_its_reason(har, entry, validate, tmp_path):
    skipped = [
        *(entry(route) for route in ("GET /favicon.ico", "OPTIONS /api/v2/users")),
        *(entry(reply="no", status=status) for status in (0, 304, 401, 429, 503)),
        entry(content={"text": None}),
        entry(content={"text": '{"messages": [', "size": 2_000_000}),
    ]
    assert validate(har(*skipped)).exit_code == 3
    done = validate(har(*skipped, entry()), "--json", tmp_path / "report.json")
    report = json.loads((tmp_path / "report.json").read_text())
    assert (done.exit_code, list(report["skipped"].values())) == (0, [2, 1, 1, 1, 1, 1, 2])
    assert "Skipped: 2 x no operation has this route (as in GET /favicon.ico)" in done.output


def test_a_recording_with_no_calls_is_inconclusive(har, validate):
    assert validate(har()).exit_code == 3


@pytest.mark.parametrize("prefix", ["/w/a", "/gateway/zep"])
def test_a_route_is_found_after_a_prefix(har, entry, validate, prefix):
    route = f"GET {prefix}/api/v2/sessions/a%2Fb/memory"
    assert FINDING in validate(har(entry(route, RETYPED))).output


def test_one_cause_is_one_finding(har, entry, validate):
    calls = [entry(reply={"messages": [{"content": 7}] * 2})] * 2
    done = validate(har(*calls, entry("GET /api/v2/sessions/s/messages", RETYPED)))
    assert (done.output.count("expected a string"), FINDING in done.output) == (1, True)
    assert "also in: listSessionMessages" in done.output


def test_a_new_field_and_a_broken_assumption_are_notes(har, entry, validate):
    done = validate(har(entry(reply={"mood": 1}), entry("GET /utils/context-packs/p/memories", {})))
    assert done.exit_code == 0
    assert "note: getSessionMemory: $.mood" in done.output
    assert "note: listMemories: $.data: expected a value" in done.output


def test_a_plain_404_is_a_missing_route(har, entry, validate):
    done = validate(har(entry(status=404, content={"mimeType": "text/plain", "text": "Not found"})))
    assert (done.exit_code, "the route is missing" in done.output) == (1, True)


def test_no_output_holds_a_recorded_key_or_an_escape_code(har, entry, validate, tmp_path):
    key = "z_0123456789abcdefghij"
    reply = {"messages": f"{key} \x1b[31m<script>"}
    path = har(entry(reply=reply, headers={"Authorization": f"Api-Key {key}"}))
    files = [tmp_path / form for form in ("json", "junit", "html")]
    done = validate(path, *(f"--{file.name}={file}" for file in files))
    for text in (done.output, *(file.read_text() for file in files)):
        assert ("$REDACTED" in text, key[:12] in text, "\x1b" in text) == (True, False, False)
    assert "<script>" not in files[2].read_text()


def test_one_body_is_held_against_its_operation(validate, write):
    zep = ROOT / "fixtures/vendors/zep/documented-memory.json"
    assert validate(zep, "--operation=getSessionMemory").exit_code == 0
    done = validate(zep, write(json.dumps(RETYPED), "body"), "--operation=getSessionMemory")
    assert (done.exit_code, FINDING in done.output) == (1, True)


def test_operation_narrows_a_recording(har, entry, validate):
    path = har(entry(reply=RETYPED), entry("GET /api/v2/users/u", {}))
    done = validate(path, "--operation=getUser")
    assert (done.exit_code, "Skipped: 1 x another operation" in done.output) == (0, True)


def test_a_spec_takes_the_place_of_the_contracts(har, entry, validate):
    page = {"results": [], "count": "0"}
    path = har(entry(), entry("GET /v1/memories?user_id=u", page))
    done = validate(path, "--spec", ROOT / "examples/memory-api.yaml")
    assert (done.exit_code, "Skipped: 1 x no operation" in done.output) == (1, True)
    assert 'listMemories: $.count: expected an integer, got "0"' in done.output


@pytest.mark.parametrize(
    ("name", "text", "options", "message"),
    [
        ("a.json", '{"messages": []}', "", "add --operation ID"),
        ("a.txt", "Some notes", "--operation=getUser", "is no HAR file, vcrpy cassette or JSON"),
        ("a.yaml", "openapi: 3.1.0", "", "give it to --spec"),
        ("a.har", '{"log": {"entries": [', "", "1: JSON: Expecting value at the end of the file"),
        ("a.har", b"PK\x03\x04\xff\xfe", "", "not UTF-8"),
        ("a.har", '{"log": {"entries": [{}]}}', "", "call 1: the key 'request' is missing"),
        ("a.har", '{"log": {"entries": [7]}}', "", "call 1: its method, URL"),
        ("a.json", "{}", "--operation=getUsre", "did you mean getUser?"),
        ("a.json", "{}", "--operation=getUser --html={}", "is named for two files"),
    ],
)
def test_a_file_of_the_wrong_kind_gets_one_line(run, write, name, text, options, message):
    path = write(text, name)
    done = run("memock", "validate", path, *options.format(path).split())
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert message in done.stderr


def test_a_baseline_shows_a_field_that_a_later_recording_has_lost(har, entry, validate, tmp_path):
    def recording(**fields):
        routes = (f"GET /api/v2/sessions/{name}/memory" for name in "ab")
        return har(*(entry(route, {"messages": [], **fields}) for route in routes))

    baseline = f"--baseline={tmp_path}/b.json"
    assert validate(recording(context="private"), baseline, "--update-baseline").exit_code == 0
    assert "private" not in (tmp_path / "b.json").read_text()
    assert validate(recording(context="other"), baseline).exit_code == 0
    assert validate(recording()).exit_code == 0
    done = validate(recording(), baseline)
    assert (done.exit_code, "$.context: expected a string, as in" in done.output) == (1, True)
    done = validate(har(entry(status=503), entry("GET /api/v2/users/u", {})), baseline)
    assert (done.exit_code, "this run did not: getSessionMemory" in done.output) == (3, True)


def test_a_write_may_ask_for_less_than_the_checks_did(mock, validate, run, tmp_path):
    baseline, cassette = f"--baseline={tmp_path}/b.json", record(mock.url, tmp_path / "cassette")
    check = ["memock", "check", mock.url, "--operation=addSessionMemory", "--write", baseline]
    run(*check, "--update-baseline")
    assert validate(cassette, baseline).exit_code == 0
    validate(cassette, baseline, "--update-baseline")
    assert '"$.context": "always string"' in json.dumps(
        json.loads((tmp_path / "b.json").read_text())["operations"]["addSessionMemory"]
    )


def test_one_finding_of_a_recording_can_be_accepted(har, entry, validate, tmp_path):
    wrong = entry("POST /api/v2/users", {"message": "x"}, 400, sent="{")
    path, baseline = har(entry(reply={"context": 7}), wrong), f"--baseline={tmp_path}/b.json"
    first, second = re.findall(r", id: (\w+)", validate(path).output)
    assert validate(path, baseline, f"--accept={first}", "--reason=Known").exit_code == 1
    assert validate(path, baseline, f"--accept={second}", "--reason=On purpose").exit_code == 0
    assert validate(path, baseline).output.count("\naccepted: ") == 2


def test_a_recording_is_held_against_a_checks_baseline_and_adds_to_it(
    mock, validate, run, tmp_path
):
    baseline, cassette = f"--baseline={tmp_path}/b.json", record(mock.url, tmp_path / "cassette")
    check = ["memock", "check", mock.url, "--operation=getSessionMemory", baseline]
    run(*check, "--update-baseline")
    before = json.loads((tmp_path / "b.json").read_text())["operations"]["getSessionMemory"]
    assert validate(cassette, baseline).exit_code == 0
    assert validate(cassette, baseline, "--update-baseline").exit_code == 0
    after = json.loads((tmp_path / "b.json").read_text())["operations"]["getSessionMemory"]
    assert after["replies"].keys() == before["replies"].keys()
    assert (after["held"], after["judged"]) == (before["held"], before["judged"])


def test_a_list_that_a_later_recording_has_empty_is_a_gap(har, entry, validate, tmp_path):
    baseline = f"--baseline={tmp_path}/b.json"
    messages = [{"content": text, "role_type": "user"} for text in "ab"]
    validate(har(entry(reply={"messages": messages})), baseline, "--update-baseline")
    assert validate(har(entry(reply={"messages": messages[:1]})), baseline).exit_code == 0
    done = validate(har(entry(reply={"messages": []})), baseline)
    assert (done.exit_code, "getSessionMemory ($.messages)" in done.output) == (3, True)


def test_a_thin_recording_does_not_weaken_a_checks_baseline(
    mock, har, entry, validate, run, tmp_path
):
    def fields():
        operations = json.loads((tmp_path / "b.json").read_text())["operations"]
        return operations["getSessionMemory"]["replies"]["valid request"]["fields"]

    baseline = f"--baseline={tmp_path}/b.json"
    run("memock", "check", mock.url, "--operation=getSessionMemory", baseline, "--update-baseline")
    before = fields()
    validate(har(entry(reply={"messages": [], "context": "c"})), baseline, "--update-baseline")
    for path in ("$.context", "$.messages[*].content"):
        assert fields()[path] == before[path] == "always string"
