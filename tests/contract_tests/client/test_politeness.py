"""How a check treats the host that it talks to."""

import threading
import time
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from itertools import pairwise
from types import SimpleNamespace

import pytest
import requests
from werkzeug import Response

from memock.contract_tests.client import transport


@pytest.fixture
def clock(monkeypatch):
    """The transport's own clock, which moves only when it sleeps."""

    def sleep(seconds):
        clock.now += seconds

    clock = SimpleNamespace(now=0.0, sleep=sleep, monotonic=lambda: clock.now)
    monkeypatch.setattr(transport, "time", clock)
    return clock


@pytest.fixture
def timed(service, clock):
    """A service that notes the time of each call, and gives its first ones these replies."""

    def timed(*replies, **settings):
        def before(request):
            deployment.times.append(clock.now)
            return next(upcoming, None)

        upcoming, deployment = iter(replies), service(before=before, **settings)
        deployment.times = []
        return deployment

    return timed


def gaps(deployment):
    return [round(later - earlier, 3) for earlier, later in pairwise(deployment.times)]


def throttle(wait=None, status=429):
    return Response("Rate limit exceeded\n", status, {"Retry-After": wait} if wait else {})


@pytest.mark.parametrize(
    ("is_mock", "rate", "gap"), [(False, None, 0.2), (False, 30, 2), (True, None, 0), (True, 60, 1)]
)
def test_requests_are_spaced_by_the_rate(timed, check, is_mock, rate, gap):
    deployment = timed(is_mock=is_mock)
    assert check(deployment, "emergence", rate=rate).code == 0
    assert set(gaps(deployment)) == {gap}


@pytest.mark.parametrize(
    ("replies", "waits"),
    [
        ([throttle("60")], [60]),
        ([throttle("7", 503)], [7]),
        ([throttle(), throttle("soon"), throttle("-1")], [1, 2, 4]),
    ],
)
def test_a_throttled_request_is_sent_again_after_the_wait(timed, check, replies, waits):
    deployment = timed(*replies)
    assert check(deployment).code == 0
    assert gaps(deployment)[: len(waits) + 1] == [*waits, 0]


def test_retry_after_may_be_a_date(timed, check):
    deployment = timed(throttle(format_datetime(datetime.now(UTC) + timedelta(seconds=100), True)))
    assert check(deployment).code == 0
    assert 70 < gaps(deployment)[0] <= 100


@pytest.mark.parametrize(("wait", "tries"), [("60", 4), ("3600", 1), ("9" * 400, 1)])
def test_throttling_that_lasts_is_inconclusive_and_ends_the_run(timed, check, wait, tries):
    deployment = timed(*[throttle(wait)] * 100)
    checked = check(deployment, only="")
    [doubt] = checked.report.doubts
    assert (checked.code, len(deployment.times), "throttling" in doubt) == (3, tries, True)


def test_the_command_really_waits_and_says_so(service, command):
    times = []

    def before(request):
        times.append(time.monotonic())
        return throttle("1") if len(times) == 1 else None

    done = command(service(before=before), "--api=emergence", "--operation=listPacks")
    assert (done.returncode, done.stderr) == (
        0,
        "memock: the deployment answered 429; waiting 1 s\n",
    )
    assert times[1] - times[0] >= 1


def test_a_write_is_not_sent_again_after_a_503(timed, check):
    deployment = timed(throttle("1", 503))
    assert check(deployment, "emergence", "createPack", write=True).code == 3
    assert [request.method for request in deployment.seen] == ["GET", "POST", "DELETE"]


def test_a_silent_host_times_out_and_is_soon_left_alone(service, check, monkeypatch, stack):
    release = threading.Event()
    deployment = service(before=lambda request: release.wait(30) and None)
    stack.callback(release.set)
    monkeypatch.setattr(transport, "TIMEOUT", 0.5)
    checked = check(deployment, only="")
    assert (checked.code, checked.report.doubts) == (3, ["no reply: timed out"])
    assert sum("/api/" in request.path for request in deployment.seen) == 3


@pytest.mark.sampled(1)
@pytest.mark.parametrize("api", ["emergence", "zep-v3"])
def test_a_service_gets_few_requests_and_none_that_is_invalid(service, check, api):
    checked = check(service(), api, "")
    for result in checked.results.values():
        assert sum(result.statuses.values()) <= 30
        assert result.statuses.keys() <= {200, 401, 404}


def test_a_proxy_setting_does_not_divert_loopback(service, check, monkeypatch):
    deployment, proxy = service(), service()
    monkeypatch.setenv("HTTP_PROXY", proxy.url)
    for name in ("NO_PROXY", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
    assert (check(deployment, "emergence").code, proxy.seen) == (0, [])


def test_a_name_that_starts_like_loopback_keeps_the_proxy_setting():
    with transport.Transport("https://127.example.com", admit=lambda request: None) as session:
        assert session.trust_env


def test_netrc_does_not_replace_the_credential(write, monkeypatch):
    monkeypatch.setenv("NETRC", str(write("default login me password other", "netrc")))
    request = requests.Request("GET", "https://vendor.invalid", {"Authorization": "Api-Key k"})
    with transport.Transport(request.url, admit=lambda request: None) as session:
        assert session.prepare_request(request).headers["Authorization"] == "Api-Key k"


@pytest.mark.parametrize(("wait", "total"), [("20", 60), ("50", 100), ("121", 0)])
def test_a_run_has_one_budget_of_waiting_for_an_outage(service, check, clock, wait, total):
    deployment = service(before=lambda r: throttle(wait, 503) if "/users/" in r.path else None)
    checked = check(deployment, only="getUser listUsers getUserFacts listSessions getUserNode")
    assert (checked.code, checked.report.counts["conforms"], clock.now) == (3, 2, total)


def test_outages_that_pass_use_up_the_budget_too(timed, check, clock):
    deployment = timed(*[throttle("50", 503), None] * 20)
    assert (check(deployment).code, clock.now) == (3, 100)


def test_a_rate_limit_that_lets_each_request_through_is_always_waited_for(timed, check, clock):
    deployment = timed(*[throttle("50"), None] * 5)
    assert (check(deployment).code, clock.now) == (0, 250)


def test_a_read_that_is_a_post_is_sent_again_after_a_503(timed, check):
    assert check(timed(throttle("1", 503)), "zep-v4", "listUsersV4").code == 0
