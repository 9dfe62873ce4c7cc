"""What a browser is told. tests/clients/test_pages.py has what Chromium makes of it."""

import pytest
import requests

from memock import Memock
from memock.mock_server import app
from memock.mock_server.pipeline.origins import parse_origin

ALLOW = "Access-Control-Allow-Origin"
LOCAL, NAMED = "http://localhost:5173", "https://app.example"


def preflight(mock, origin, route="/v2/users", **headers):
    asked = {"Origin": origin, "Access_Control_Request_Method": "PATCH"}
    return mock.call(f"OPTIONS {route}", **asked, **headers)


def test_only_loopback_and_the_named_origins_are_allowed(start):
    mock = start(allowed_origins=(NAMED,))
    allowed = [NAMED, LOCAL, "https://a.b.localhost", "http://127.255.0.9:1", "http://[::1]:3000"]
    others = ["null", "", "http://app.example", f"{NAMED}:8443", f"{NAMED}.example"]
    others += ["http://localhost.example", "http://notlocalhost", "http://127.0.0.1.example"]
    others += ["http://localhost@a.example", "http://128.0.0.1", "ftp://localhost"]
    for origin in allowed + others:
        replies = preflight(mock, origin), mock.call("GET /v2/users/demo", Origin=origin)
        seen = [(reply.status_code, reply.headers.get(ALLOW)) for reply in replies]
        is_allowed = origin in allowed
        assert seen == (
            [(204, origin), (200, origin)] if is_allowed else [(403, None), (200, None)]
        )


def test_a_preflight_is_granted_what_it_asks_and_leaves_no_trace(start):
    served = []
    mock = start(api_keys=("k",), rate_limit=1, on_served=served.append)
    mock.control("POST /faults", {"status": 503, "times": 1})
    asked = {"Headers": "authorization,x-mine", "Private_Network": "true"}
    asked = {f"Access_Control_Request_{name}": value for name, value in asked.items()}
    for place in (mock, mock, mock.workspace("a")):
        headers = preflight(place, LOCAL, "/v2/users/demo", auth="none", **asked).headers
        granted = ("Methods", "Headers", "Private-Network", "Credentials")
        assert [headers[f"Access-Control-Allow-{name}"] for name in granted] == [
            "PATCH",
            "authorization, x-mine",
            "true",
            "true",
        ]
    assert preflight(mock.workspace("b"), NAMED).status_code == 403
    assert len(served) == 1
    assert mock.control("GET /workspaces") == {"workspaces": []}
    assert mock.control("GET /requests")["requests"] == []
    assert mock.zep().status_code == 503


def test_an_options_request_that_is_no_preflight_is_routed(mock):
    reply = mock.call("OPTIONS /v2/users", Origin=LOCAL)
    assert (reply.status_code, reply.headers[ALLOW]) == (405, LOCAL)


def test_a_request_with_no_origin_gets_no_new_header(mock):
    names = " ".join(mock.zep().headers).lower()
    assert ("access-control" in names, "vary" in names) == (False, False)


def test_a_failure_outside_the_pipeline_can_be_read(mock, monkeypatch):
    monkeypatch.setattr(app, "journal_entry", lambda *_, **__: 1 / 0)
    reply = mock.call("GET /v2/users/demo", Origin=LOCAL)
    assert (reply.status_code, reply.headers[ALLOW]) == (500, LOCAL)


def test_a_refusal_before_the_app_follows_the_same_rules(mock):
    def too_large(path, origin):
        request = requests.Request("POST", mock.url + path, {"Origin": origin}).prepare()
        request.headers["Content-Length"] = str(2**30)
        reply = mock.session.send(request, timeout=20)
        return reply.status_code, reply.headers.get(ALLOW)

    assert too_large("/api/v2/users", LOCAL) == (413, LOCAL)
    assert too_large("/api/v2/users", NAMED) == too_large("/_memock/state", LOCAL) == (413, None)


def test_the_control_api_and_the_dashboard_stay_closed(start):
    mock = start(allowed_origins=(NAMED,))
    for path in ("/_memock/", "/_memock/health", "/w/a/_memock/state", "/%5Fmemock/state"):
        for origin in (LOCAL, NAMED):
            for reply in (preflight(mock, origin, path), mock.call(f"GET {path}", Origin=origin)):
                assert (reply.status_code, reply.headers.get(ALLOW)) == (403, None)


def test_the_flag_allows_an_origin_and_the_console_names_it_for_another(serve):
    mock = serve("--quiet", MEMOCK_ALLOW_ORIGIN="HTTPS://App.Example:443/ http://b.example")
    origins = (NAMED, "http://b.example", "http://c.example:81", "null", "http://\x1b[31m")
    assert [preflight(mock, origin).ok for origin in origins] == [True, True, False, False, False]
    assert mock.call("GET /v2/users/demo", Origin="http://d.example", Host="d.example").ok
    mock.process.terminate()
    other, null, odd = mock.process.communicate()[1].splitlines()
    assert "--allow-origin http://c.example:81 " in other
    assert ("serve it on localhost" in null, odd) == (True, null)


def test_a_memock_allows_an_origin_in_its_own_workspace():
    def allowed(mock):
        return requests.get(f"{mock.url}/api/v2/users/a", headers={"Origin": NAMED}).headers

    with Memock(allow_origin=f"{NAMED}/", strict=False) as one, Memock(strict=False) as other:
        assert (ALLOW in allowed(one), ALLOW in allowed(other)) == (True, False)
    with pytest.raises(ValueError, match="allow_origin: it takes no wildcard"):
        Memock(allow_origin=[NAMED, "*"])


@pytest.mark.parametrize(
    ("typed", "origin"),
    [
        (" http://A.example:80/ ", "http://a.example"),
        ("https://a.example:80", "https://a.example:80"),
        ("http://[FD00:0::1]:3000", "http://[fd00::1]:3000"),
        ("https://bücher.example", "https://xn--bcher-kva.example"),
        ("chrome-extension://abcdef/", "chrome-extension://abcdef"),
    ],
)
def test_an_origin_is_read_as_a_browser_writes_it(typed, origin):
    assert parse_origin(typed) == origin


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        *((typed, "a scheme, a host") for typed in ("", "a.example", "a.example:3000", "//a")),
        *((f"http://{host}", "one origin") for host in ("a:x", "[", "u:secret@a", "a,http://b")),
        ("https://straße.example", "in ASCII"),
        ("https://*.example", "wildcard"),
        ("null", "localhost"),
        ("https://a.example/chat?secret", "no path or query; give https://a.example$"),
    ],
)
def test_what_is_no_origin_is_told_why(typed, cause):
    with pytest.raises(ValueError, match=cause) as caught:
        parse_origin(typed)
    assert "secret" not in str(caught.value)
