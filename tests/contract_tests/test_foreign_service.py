"""Verdicts on a service that shares no code with memock: FastAPI, with the file that it writes."""

import json
from types import SimpleNamespace
from typing import Annotated

import pytest
from asgi import serve_asgi
from click.testing import CliRunner
from fastapi import Depends, FastAPI, HTTPException, Request, Response
from fastapi.responses import JSONResponse
from fastapi.security import APIKeyHeader
from pydantic import BaseModel

from memock.cli import main
from memock.contract_tests.client.options import Options
from memock.contract_tests.findings.results import Level
from memock.targets import open_target

TOTAL = {"X-Total-Count": {"required": True, "schema": {"type": "integer"}}}


class Note(BaseModel):
    id: str
    text: str
    author: str | None = None


class Tag(BaseModel):
    slug: str
    code: int


def notes_service(habits):
    """`habits` may be changed while it runs."""

    def authorised(key: Annotated[str, Depends(APIKeyHeader(name="X-Key"))]):
        return key

    app = FastAPI(dependencies=[Depends(authorised)] * habits.has_auth)

    @app.middleware("http")
    async def relabel(request: Request, call_next):
        reply = await call_next(request)
        body = b"".join([part async for part in reply.body_iterator])
        headers = {k: v for k, v in reply.headers.items() if k != "content-length"}
        if reply.status_code != 200:
            return Response(body, reply.status_code, headers | {"content-type": habits.label})
        body = habits.body if habits.body is not None and "/notes/" in request.url.path else body
        return Response(body, habits.status, headers | {"content-type": habits.label})

    @app.get("/notes", operation_id="listNotes", responses={200: {"headers": TOTAL}})
    def every(reply: Response, page: int | None = None) -> list[Note]:
        reply.headers.update(habits.headers)
        return habits.notes

    @app.get("/notes/{note_id}", operation_id="getNote")
    def one(note_id: str) -> Note:
        if habits.crashes:
            raise RuntimeError
        if not (found := [note for note in habits.notes if note.id == note_id]):
            raise HTTPException(404, habits.not_found)
        return found[0]

    @app.get("/authors/{name}", operation_id="getAuthor")
    def author(name: str) -> dict[str, str]:
        if name != "ada":
            raise HTTPException(404, habits.not_found)
        return {"name": name}

    @app.get("/shelves/{number}", operation_id="getShelf")
    def shelf(number: int) -> list[str]:
        if number != 1:
            raise HTTPException(404, habits.not_found)
        return []

    return app


@pytest.fixture
def foreign(stack, write, check_target, monkeypatch, tmp_path):
    def foreign(**given):
        habits = SimpleNamespace(
            notes=[Note(id=name, text="Tea", author="ada") for name in "ab"],
            headers={"X-Total-Count": "2"},
            label="application/json",
            status=200,
            body=None,
            not_found="There is no such thing",
            has_auth=False,
            crashes=False,
        )
        vars(habits).update(given)
        app = habits.app = notes_service(habits)
        url, spec = serve_asgi(stack, app), write(json.dumps(app.openapi()), "openapi.json")

        def check(**options):
            options = Options(url=url, rate=float("inf"), **{"spec": spec} | options)
            with open_target(options) as target:
                return check_target(target)

        def remove(path):
            app.router.routes[:] = [route for route in app.routes if route.path != path]

        baseline = {"baseline": tmp_path / "baseline.json"}
        habits.check, habits.remove, habits.spec, habits.url = check, remove, spec, url
        habits.record = lambda: check(**baseline, update_baseline=True)
        habits.recheck = lambda **options: check(**baseline, **options)
        return habits

    monkeypatch.setenv("MEMOCK_SPEC_KEY", "the-key-of-the-service")
    return foreign


@pytest.mark.parametrize("not_found", [None, "There is no such thing"])
@pytest.mark.parametrize("has_auth", [False, True])
def test_it_conforms_and_then_passes_its_baseline(foreign, has_auth, not_found):
    service = foreign(has_auth=has_auth, not_found=not_found)
    for checked in (service.check(), service.record(), service.recheck()):
        assert (checked.code, checked.report.causes) == (0, [])
        assert checked.results["getNote"].verdict == "conforms"


@pytest.mark.parametrize("habit", [{"label": "text/plain"}, {"status": 203}])
@pytest.mark.parametrize(
    ("body", "name", "path"),
    [
        (b"<html>", "json", "$"),
        (b"null", "type", "$"),
        (b'{"id": 7, "text": "", "author": ""}', "type", "$.id"),
        (b'{"id": "a", "text": ""}', "vanished", "$.author"),
    ],
)
def test_the_body_is_judged_behind_an_accepted_label_or_status(foreign, habit, body, name, path):
    service = foreign(**habit)
    assert (service.record().code, service.recheck().code) == (0, 0)
    service.body = body
    assert service.recheck().found() == [("getNote", name, path)]


@pytest.mark.parametrize(
    ("habit", "wrong", "right"), [("label", "text/plain", "application/json"), ("status", 203, 200)]
)
def test_what_the_service_mends_is_a_note(foreign, habit, wrong, right):
    service = foreign(**{habit: wrong})
    service.record()
    setattr(service, habit, right)
    checked = service.recheck()
    assert (checked.code, {cause.finding.level for cause in checked.report.causes}) == (0, {"note"})
    assert "no longer occurs: listNotes" in checked.report.remarks[0]


@pytest.mark.parametrize(("headers", "name"), [({}, "required"), ({"X-Total-Count": "x"}, "type")])
def test_a_required_header_is_judged(foreign, headers, name):
    checked = foreign(headers=headers).check()
    assert checked.found() == [("listNotes", name, "header X-Total-Count")]
    assert checked.finding.response.headers.get("x-total-count") == headers.get("X-Total-Count")


def test_a_list_that_turns_empty_is_inconclusive(foreign):
    service = foreign()
    service.record()
    service.notes = []
    checked = service.recheck()
    assert (checked.code, checked.found()) == (3, [])
    assert [gap.marks for gap in checked.report.gaps] == [
        {"listNotes": {"no items in $"}},
        {"getNote": {"not exercised"}},
    ]


@pytest.mark.parametrize(
    ("habits", "path", "operation", "ids"),
    [
        ({}, "/notes", "listNotes", []),
        ({}, "/notes/{note_id}", "getNote", []),
        ({"not_found": None}, "/notes/{note_id}", "getNote", []),
        ({}, "/authors/{name}", "getAuthor", []),
        ({}, "/authors/{name}", "getAuthor", ["name=ada"]),
    ],
)
def test_a_route_that_is_gone_is_reported_as_that(foreign, habits, path, operation, ids):
    service = foreign(**habits)
    service.remove(path)
    checked = service.check(ids=ids)
    assert (checked.found(), checked.report.doubts) == ([(operation, "route", "")], [])
    assert checked.results[operation].reason == "the route is missing"


def test_a_route_that_asks_for_no_credential_any_more_is_gone(foreign):
    service = foreign(has_auth=True, not_found=None)
    assert service.check(operations=["getAuthor"], ids=["name=nobody"]).code == 3
    service.remove("/authors/{name}")
    assert service.check(operations=["getAuthor"], ids=["name=ada"]).finding.check == "route"


def test_a_crash_is_drift_and_the_next_read_is_not_lost_with_its_connection(foreign):
    checked = foreign(crashes=True).check(ids=["name=ada"])
    assert (checked.found(), checked.report.doubts) == ([("getNote", "status", "")], [])
    assert checked.results["getAuthor"].verdict == "conforms"


def test_a_crash_that_is_mended_is_a_note(foreign):
    service = foreign()

    @service.app.exception_handler(404)
    def crash(request, error):
        return JSONResponse({"detail": "x"}, status)

    status = 500
    service.app.middleware_stack = None
    service.record()
    status = 404
    checked = service.recheck()
    assert (checked.code, ("getNote", "status", "") in checked.found(Level.NOTE)) == (0, True)


def test_an_operation_that_the_file_has_lost_is_inconclusive_until_an_update(foreign):
    service = foreign()
    service.record()
    service.spec.write_text(service.spec.read_text().replace("getNote", "readNote"))
    checked = service.recheck()
    assert (checked.code, checked.report.gaps[0].marks) == (3, {"getNote": {"not in the contract"}})
    assert (service.record().code, service.recheck().code) == (0, 0)


def test_an_object_that_the_file_no_longer_describes_is_inconclusive(foreign):
    service = foreign()
    service.record()
    document = json.loads(service.spec.read_text())
    document["components"]["schemas"]["Note"] = {"type": "object"}
    service.spec.write_text(json.dumps(document))
    checked = service.recheck(operations=["getNote"], ids=["note_id=a"])
    assert (checked.code, checked.report.gaps[0].marks) == (3, {"getNote": {"undecided $"}})


def test_an_accepted_label_is_accepted_for_a_kind_of_request_that_the_baseline_lacks(foreign):
    service = foreign(label="text/plain")
    service.record()
    baseline = service.spec.with_name("baseline.json")
    baseline.write_text(baseline.read_text().replace("generated request", "unknown id"))
    assert service.recheck().code == 0
    service.label = "text/html"
    assert service.recheck().code == 1


def test_a_baseline_of_format_1_may_hold_the_refusal_of_text_for_an_integer_id(foreign):
    service = foreign()
    refusal = {"statuses": [422], "content_types": ["application/json"]}
    record = {"replies": {"valid request": refusal | {"statuses": [200]}, "unknown id": refusal}}
    for version, more, code in ((1, {}, 0), (2, {"judged": {}}, 1)):
        baseline = {"version": version, "operations": {"getShelf": record | more}}
        service.spec.with_name("baseline.json").write_text(json.dumps(baseline))
        assert service.recheck(operations=["getShelf"], ids=["number=1"]).code == code


@pytest.mark.parametrize(
    ("body", "code"), [({"body": {"string": "[]"}}, 1), ({"parsed_body": []}, 0)]
)
def test_a_recording_needs_the_header_unless_its_recorder_drops_some(foreign, write, body, code):
    reply = {"status": {"code": 200}, "headers": {"content-type": ["application/json"]}} | body
    call = {"request": {"method": "GET", "uri": "https://host/notes"}, "response": reply}
    cassette = write(json.dumps({"interactions": [call]}), "cassette.json")
    done = CliRunner().invoke(main, ["validate", str(cassette), f"--spec={foreign().spec}"])
    assert (done.exit_code, "header X-Total-Count" in done.output) == (code, bool(code))


def test_an_operation_is_missed_though_the_file_has_another_name(foreign, write):
    service = foreign()
    service.record()
    renamed = write(service.spec.read_text().replace("getNote", "readNote"), "openapi-2.json")
    assert service.recheck(spec=renamed).report.gaps[0].marks == {
        "getNote": {"not in the contract"}
    }


def test_an_accepted_type_excuses_no_third_one(foreign):
    service = foreign(body=b'{"id": "a", "text": 7}')
    id_ = service.check(operations=["getNote"]).finding.id
    command = ["check", service.url, f"--spec={service.spec}", "--operation=getNote", "--rate=1e9"]
    command += [f"--baseline={service.spec.with_name('baseline.json')}", "--reason=Known"]
    assert CliRunner().invoke(main, [*command, f"--accept={id_}"]).exit_code == 0
    service.body = b'{"id": "a", "text": {}}'
    assert service.recheck(operations=["getNote"]).finding.path == "$.text"


def test_routes_of_one_shape_each_take_their_own_field_of_a_list(stack, write, check_target):
    app = FastAPI()

    @app.get("/tags/{code:int}", operation_id="byCode")
    def by_code(code: int) -> int:
        return code

    @app.get("/tags/{slug}", operation_id="bySlug")
    def by_slug(slug: str) -> list[str]:
        return [slug]

    @app.get("/tags")
    def tags() -> list[Tag]:
        return [Tag(slug="tea", code=12)]

    spec = write(json.dumps(app.openapi()), "openapi.json")
    options = Options(url=serve_asgi(stack, app), spec=spec, rate=float("inf"), require_all=True)
    with open_target(options) as target:
        assert check_target(target).code == 0
