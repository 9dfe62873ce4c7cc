"""--depth, on a FastAPI service."""

import json
import shlex
from itertools import count

import pytest
from fastapi.responses import HTMLResponse, JSONResponse

from memock.contract_tests.client.options import Options
from memock.contract_tests.findings.results import Level, UsageError

SEARCH = {"note_id": "n1", "query": "tea"}


def crashing(when):
    def bug(**values):
        if when(**values):
            raise RuntimeError

    return bug


def sent(finding):
    """The query or the JSON body in its curl command."""
    words = shlex.split(finding.curl)
    if "--data-raw" in words:
        return json.loads(words[words.index("--data-raw") + 1])
    return next(word for word in words if word.startswith("http")).partition("?")[2]


def test_a_sound_service_passes_and_is_sent_only_its_reads(notes):
    checked = notes.check(write=True)
    assert (checked.code, checked.found()) == (0, [])
    assert [result.unchecked for result in checked.results.values()] == [(), (), ()]
    routes = {(r.method, r.path) for r in notes.seen}
    strangers = {path for _, path in routes} - {"/notes", "/notes/n1", "/search"}
    assert {route for route in routes if route[0] != "GET"} == {("POST", "/search")}
    assert len(strangers) > 2
    for path in strangers:
        collection, _, name = path.rpartition("/")
        assert collection == "/notes"
        assert name.startswith("memock-") or name.isdigit()
    searches = [r.body for r in notes.seen if r.path == "/search"]
    assert sum(b'"note_id": "n1"' in body for body in searches) > len(searches) / 2 > 25


@pytest.mark.parametrize(
    ("operation", "when", "smallest"),
    [
        ("listNotes", lambda size, **_: size == 37, "size=37"),
        ("listNotes", lambda page, **_: page is not None and page < 0, "page=-1"),
        ("listNotes", lambda page, **_: (page or 0) > 1000, "page=1001"),
        ("search", lambda limit, **_: limit == 50, SEARCH | {"limit": 50}),
        ("search", lambda query, **_: len(query) > 300, SEARCH | {"query": "a" * 301}),
        ("search", lambda query, **_: not query.isascii(), SEARCH | {"query": "é"}),
        ("search", lambda tags, **_: len(tags) > 1, SEARCH | {"tags": ["", ""]}),
    ],
    ids=["boundary", "negative", "large", "body", "long", "non-ascii", "fuzzed"],
)
def test_a_crash_is_drift_and_shows_the_smallest_request(notes, operation, when, smallest):
    notes.bug = crashing(when)
    checked = notes.check(operation)
    assert (checked.code, checked.finding.status, sent(checked.finding)) == (1, 500, smallest)


def test_without_depth_a_service_gets_no_boundary(notes):
    notes.bug = crashing(lambda limit, **_: limit == 50)
    assert notes.check("search", depth=0).code == 0
    assert len(notes.seen) < 5


def test_a_crash_on_an_invalid_value_is_drift(notes):
    notes.front = lambda r: r.query.get("size") == "38" and HTMLResponse("Oops", 500)
    assert sent(notes.check("listNotes").finding) == "size=38"


def test_a_response_that_breaks_the_schema_is_drift(notes):
    notes.bug = lambda size, **_: size == 1 and JSONResponse([{"id": "n1"}])
    finding = notes.check("listNotes").finding
    assert (finding.path, sent(finding)) == ("$[0].text", "size=1")


def test_shrinking_has_a_limit(notes):
    notes.check("listNotes")
    usual = [str(request.query) for request in notes.seen]
    notes.seen.clear()
    # To find this number by halving takes more than 60 requests.
    notes.bug = crashing(lambda page, **_: (page or 0) > 2**63 - 5)
    assert notes.check("listNotes").code == 1
    queries = [str(request.query) for request in notes.seen]
    assert len(usual) + 50 < len(queries) <= len(usual) + 60
    last = max(n for n, query in enumerate(queries) if query not in usual)
    assert last - queries.index(f"page={2**63}") == 60


def is_odd(request):
    usual = request.path in ("/notes", "/notes/n1") and len(str(request.query)) < 99
    return not usual or "-" in str(request.query) or "size=38" in str(request.query)


@pytest.mark.sampled(4)
@pytest.mark.parametrize(
    "answer",
    [
        *(HTMLResponse("<h1>Blocked</h1>", status) for status in (302, 400, 401, 403, 414, 503)),
        *(JSONResponse({"message": "No"}, status) for status in (400, 401, 403, 404)),
    ],
    ids=lambda answer: f"{answer.status_code} {answer.media_type}",
)
def test_a_gateway_that_refuses_odd_requests_is_a_note(notes, answer):
    notes.front = lambda request: is_odd(request) and "no-such" not in request.path and answer
    checked = notes.check("getNote listNotes")
    assert (checked.code, checked.report.doubts) == (0, [])
    assert checked.results["getNote"].statuses[answer.status_code] > 2
    assert checked.results["listNotes"].verdict == "conforms"


@pytest.mark.parametrize(
    ("size", "answer", "rule"),
    [
        ("38", JSONResponse([]), "refuses-generated"),
        ("37", JSONResponse({"detail": []}, 422), "accepts-generated"),
    ],
    ids=["lenient", "strict"],
)
def test_a_lenient_or_a_strict_service_gets_a_note(notes, size, answer, rule):
    notes.front = lambda request: request.query.get("size") == size and answer
    checked = notes.check("listNotes")
    assert checked.code == 0
    assert ("listNotes", rule, "") in checked.found(Level.NOTE)


@pytest.mark.parametrize(("times", "code"), [(2, 0), (99, 1)])
def test_a_502_is_drift_only_if_the_request_always_draws_one(notes, times, code):
    failures = count(1)
    notes.front = lambda request: (
        request.query.get("size") == "38" and next(failures) <= times and HTMLResponse("", 502)
    )
    assert notes.check("listNotes").code == code


@pytest.mark.parametrize("status", [401, 503])
def test_an_outage_among_odd_requests_is_still_inconclusive(notes, status):
    notes.front = lambda request: len(notes.seen) > 12 and HTMLResponse("", status)
    assert notes.check("listNotes").code == 3
    assert len(notes.seen) == 14


def test_requests_that_get_no_response_are_unchecked_and_soon_given_up(notes):
    cut_off = HTMLResponse("", headers={"Content-Length": "9"})
    notes.front = lambda request: (
        request.path.startswith("/notes/memock-") and ("no-such" not in request.path and cut_off)
    )
    checked = notes.check("getNote listNotes")
    assert (checked.code, checked.results["getNote"].unchecked) == (0, ("answers-generated",))
    assert len({r.path for r in notes.seen if r.path.startswith("/notes/memock-")}) == 3


def test_a_schemathesis_with_no_boundary_cases_leaves_them_unchecked(notes, monkeypatch):
    # Another maximum, or the cases would be those that an earlier test drew.
    notes.document["paths"]["/notes"]["get"]["parameters"][1]["schema"]["maximum"] = 36
    monkeypatch.delattr("schemathesis.specs.openapi.schemas.OpenApiSchema.iter_coverage_cases")
    checked = notes.check("listNotes")
    assert (checked.code, checked.results["listNotes"].unchecked) == (0, ("boundaries",))


def test_shrinking_keeps_the_rate_too(notes):
    notes.front = lambda request: len(request.path) > 100 and HTMLResponse("", 500)
    checked = notes.check("getNote", rate=60 / 0.02)
    assert checked.finding.curl.split()[2].removeprefix(notes.url) == "/notes/memock-" + "a" * 87
    times = [request.time for request in notes.seen[1:]]
    # The first may have been slow to arrive.
    assert times[-1] - times[0] > 0.02 * (len(times) - 3) > 0.3


def test_a_parameter_that_could_change_the_method_is_never_sent(notes):
    notes.document["paths"]["/notes"]["get"]["parameters"] = [
        {"name": "_method", "in": "query", "schema": {"enum": ["DELETE"]}},
        {"name": "X-HTTP-Method-Override", "in": "header", "schema": {"enum": ["DELETE"]}},
        {"name": "harmless", "in": "query", "schema": {"enum": ["DELETE"]}},
    ]
    notes.check("listNotes")
    named = {
        name for r in notes.seen for name, v in {**r.query, **r.headers}.items() if v == "DELETE"
    }
    assert named == {"harmless"}


def test_a_higher_depth_sends_more(notes):
    counts = [notes.check("getNote", depth=n).results["getNote"].statuses[404] for n in (0, 1, 3)]
    assert counts[0] < counts[1] < counts[2]


@pytest.mark.parametrize("depth", [-1, 101])
def test_a_depth_out_of_range_is_refused(depth):
    with pytest.raises(UsageError, match="--depth is a whole number from 0 to 100"):
        Options(depth=depth)


def test_crashes_on_two_inputs_are_two_findings_and_one_does_not_excuse_the_other(notes, tmp_path):
    baseline = tmp_path / "baseline.json"
    notes.bug = crashing(lambda page, **_: (page or 0) < 0)
    notes.check("listNotes", baseline=baseline, update_baseline=True)
    assert notes.check("listNotes", baseline=baseline, seed=1).code == 0
    notes.bug = crashing(lambda page, size: (page or 0) < 0 or size == 37)
    assert sent(notes.check("listNotes", baseline=baseline).finding) == "size=37"
    causes = notes.check("listNotes").report.causes
    assert len({cause.finding.id for cause in causes}) == 2
