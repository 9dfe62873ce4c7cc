"""A credential goes to its own vendor, and into no output."""

import base64
import json
from urllib.parse import quote

import pytest
from werkzeug import Response

from memock.schemas.redaction import Redactor

GATEWAY = "gw-0f9e8d7c6b5a49382716"
EACH_ECHO = "listUserSessions listSessions getSessionMemory getUser"
"""An operation for each branch of `echoing`."""


@pytest.fixture
def keys():
    key = "z_s3cr3t/+" + "".join(f"{n:x}" for n in range(4000, 4200))
    return {"ZEP_API_KEY": key, "EMERGENCE_TOKEN": key[::-1]}


def echoing(request, response):
    """It puts the secrets in each place of a reply that a report or a baseline could quote."""
    key, gateway = request.headers.get("Authorization", "").split(" ")[-1], GATEWAY
    if not (key and response.is_json):
        return None
    if request.path.endswith("/sessions"):
        return Response(key, content_type=f"text/{key}")
    body = response.json
    if request.path.endswith("/sessions-ordered"):
        body["sessions"] = [{"session_id": key}]
    elif request.path.endswith("/memory"):
        body = {"facts": f"\x1b[2J{key}", "summary": gateway, "messages": key[:40]}
    elif isinstance(body, dict):
        encoded = base64.b64encode(f"Api-Key {key}".encode()).decode()
        body |= {
            key: 1,
            key[10:40]: 1,
            f"x{key[10:40]}": 1,
            "id": encoded,
            "user_id": quote(key, safe=""),
        }
    return Response(json.dumps(body), 200, mimetype="application/json")


def leaks(text, keys):
    key = keys["ZEP_API_KEY"]
    encoded = base64.b64encode(f"Api-Key {key}".encode()).decode()
    middle = key[len(key) // 2 :][:14]
    return [s for s in ("s3cr3t", key[12:26], middle, encoded[40:60], GATEWAY[3:]) if s in text]


@pytest.mark.parametrize("more", [[], ["--baseline=baseline.json", "--update-baseline"]])
def test_an_echoed_key_is_in_no_output_or_file(service, command, tmp_path, keys, more):
    reports = ["--junit=r.xml", "--json=r.json", "--html=r.html", "--markdown=r.md", *more]
    header = f"--header=X-Gateway: Token {GATEWAY}"
    done = command(
        service(echoing),
        "--api=zep-v2",
        "--operation=getUser",
        "--operation=getSessionMemory",
        "--operation=listUserSessions",
        header,
        *reports,
    )
    written = [path.read_text() for path in (tmp_path / "cwd").iterdir()]
    assert len(written) >= 3
    assert leaks("".join([done.stdout, done.stderr, *written]), keys) == []
    assert r'got "\u001b[2J$ZEP_API_KEY"' in done.stdout
    assert 'got "$HEADER_X_GATEWAY"' in done.stdout


@pytest.mark.parametrize(
    ("length", "only"), [(None, f"{EACH_ECHO} addSession"), (48, "")], ids=["long key", "whole API"]
)
def test_an_echoed_key_is_not_in_a_baseline_or_the_report_of_a_run_that_writes(
    service, check, tmp_path, keys, length, only
):
    keys = {name: key[:length] for name, key in keys.items()}
    path = tmp_path / "baseline.json"
    options = {"headers": [f"X-Gateway: {GATEWAY}"], "baseline": path, "update_baseline": True}
    report = check(service(echoing), only=only, env=keys, write=True, **options).report
    assert report.leftovers
    assert leaks(repr(report), keys) == []
    assert '"text/$ZEP_API_KEY"' in path.read_text()
    assert leaks(path.read_text(), keys) == []


def test_an_echoed_key_is_not_in_pytests_output(service, run, keys):
    options = [f"--memock-url={service(echoing).url}", "--memock-api=zep-v2", "--memock-rate=1e9"]
    options.append(f"--memock-header=X-Gateway: {GATEWAY}")
    options += ["-k", " or ".join(EACH_ECHO.split())]
    done = run("pytest", "--pyargs", "memock.contract_tests", *options, "-l", "-rA", **keys)
    assert (done.returncode, "$ZEP_API_KEY" in done.stdout) == (1, True)
    assert leaks(done.stdout + done.stderr, keys) == []


@pytest.mark.parametrize(
    ("secret", "text", "shown"),
    [
        ("k", "token_count of k", "token_count of $KEY"),
        ("AbCdEfGhIjKlMnOp", "text/abcdefghijklmnop", "text/$KEY"),
        ("AbCdEfGhIjKlMnOp", "AbCdEfGhIjKl...", "$KEY..."),
        (
            'a"b\\c/d e+f=',
            json.dumps('a"b\\c/d e+f=') + quote('a"b\\c/d e+f=', safe=""),
            '"$KEY"$KEY',
        ),
        ("Bearer abc123", "the token abc123 is bad", "the token $KEY is bad"),
    ],
)
def test_a_secret_is_hidden_in_the_forms_that_servers_echo(secret, text, shown):
    assert Redactor({secret: "$KEY"})(text) == shown


@pytest.mark.parametrize("length", range(1, 15))
def test_a_secret_is_found_wherever_it_starts(length):
    secret = "abcdefghijklmnop"[:length]
    texts = [f"{'İ' * offset} {secret}" for offset in range(15)]
    assert list(map(Redactor({secret: "$KEY"}), texts)) == [
        t.replace(secret, "$KEY") for t in texts
    ]


def test_a_service_gets_its_own_vendors_key_and_the_users_headers(service, check, keys):
    deployment, env = service(), keys | {"EMERGENCE_PROJECT_ID": "p"}
    assert check(deployment, "emergence", env=env, headers=["X-Org-Id:  o "]).code == 0
    probe, *calls = deployment.seen
    assert {"Authorization", "X-Org-Id"}.isdisjoint(probe.headers.keys())
    sent = [
        (r.headers.get("Authorization"), r.headers["X-Project-ID"], r.headers["X-Org-Id"])
        for r in calls
    ]
    assert set(sent) == {(f"Bearer {keys['EMERGENCE_TOKEN']}", "p", "o"), (None, "p", "o")}


def test_a_header_may_be_the_credential(service, editing, check):
    deployment = service(editing(lambda body: body.update(pinned=1)), api_keys=("t0ken",))
    checked = check(deployment, "emergence", env={}, headers=["authorization: Bearer t0ken"])
    assert "credential" in checked.results["getMemoryByName"].held
    assert checked.finding.curl.endswith('-H "authorization: $HEADER_AUTHORIZATION"')


def test_a_service_gets_no_key_until_its_api_is_named(service, command):
    deployment = service()
    done = command(deployment)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "--api" in done.stderr
    assert [request.headers.get("Authorization") for request in deployment.seen] == [None]
