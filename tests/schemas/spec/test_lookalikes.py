"""/x/{slug} beside /x/{code}."""

import json

import pytest
import requests
from asgi import serve_asgi
from fastapi import FastAPI, HTTPException
from fastapi.responses import JSONResponse
from pydantic import BaseModel

from memock.contract_tests.checks.unknown_ids import unknown_id
from memock.schemas.routes import Routes
from memock.schemas.spec.loading import load_specs

TEXT, INTEGER = {"type": "string"}, {"type": "integer"}


def reply(field):
    schema = {"type": "object", "required": [field], "properties": {field: TEXT}}
    return {"description": "", "content": {"application/json": {"schema": schema}}}


@pytest.fixture
def alike(write):
    """Each route's reply has a field with the name of its parameter."""

    def alike(method="get", reads=(), **schemas):
        paths = {}
        for name, schema in schemas.items():
            parameter = {"name": name, "in": "path", "required": True, "schema": schema}
            responses = {"200": reply(name), "404": reply(f"no_{name}")}
            operation = {"operationId": name, "parameters": [parameter], "responses": responses}
            paths[f"/x/{{{name}}}"] = {
                method: operation | {"x-effect": "read"} if name in reads else operation
            }
        return write(json.dumps({"openapi": "3.1.0", "paths": paths}), "alike.json")

    return alike


def verdicts(report):
    return {result.operation: str(result.verdict) for result in report.results}


@pytest.mark.parametrize("step", [1, -1])
def test_the_narrowest_route_that_a_value_fits_takes_it(alike, step):
    schemas = {
        "slug": TEXT,
        "short": TEXT | {"maxLength": 2},
        "uuid": TEXT | {"format": "uuid"},
        "ratio": {"type": "number"},
        "code": INTEGER,
        "word": {"enum": ["new", 0]},
    }
    [api] = load_specs([alike(**dict(list(schemas.items())[::step]))]).values()
    values = ["a b", "ab", "de300000-0000-4000-8000-000000000001", "1.5", "7", "0"]
    found = [Routes(api.operations).match("GET", f"/x/{value}") for value in values]
    assert [(o.id, ids) for o, ids in found] == [
        (n, {n: v}) for n, v in zip(schemas, values, strict=True)
    ]


def test_the_mock_serves_both_and_can_be_told_which(alike, serving):
    mock = serving(alike(slug=TEXT, code=INTEGER))
    told = mock.get("/x/7", headers={"X-Memock-Operation": "slug"})
    assert [list(r.json()) for r in (mock.get("/x/a"), mock.get("/x/7"), told)] == [
        ["slug"],
        ["code"],
        ["slug"],
    ]


@pytest.mark.parametrize("code", [INTEGER, TEXT])
@pytest.mark.parametrize("is_private", [True, False])
@pytest.mark.sampled(2)
def test_both_conform_on_a_mock(alike, serving, check, is_private, code):
    path = alike(slug=TEXT, code=code)
    report = check(path, None if is_private else serving(path).url, ids=["slug=7"])
    assert verdicts(report) == {"slug": "conforms", "code": "conforms"}


class BySlug(BaseModel):
    slug: str


class ByCode(BaseModel):
    code: int


class NoCode(BaseModel):
    detail: int


@pytest.fixture
def service(stack, write):
    def service(*routes, slugs=("a",)):
        app = FastAPI()
        app.seen, app.broken = [], {}

        def every() -> list[BySlug]:
            return [{"slug": slug} for slug in slugs]

        def slug(slug: str) -> BySlug:
            app.seen.append(("slug", slug))
            if len(slug) > 5:
                raise HTTPException(404)
            return {"slug": slug}

        def code(code: int) -> ByCode:
            app.seen.append(("code", code))
            status = 404 if code > 99999 else 200
            body = {"code": code} if status == 200 else {"detail": code}
            return JSONResponse(app.broken.get(status, body), status)

        app.get("/x", operation_id="every")(every)
        for route in routes:
            handler, errors = (slug, {}) if "slug" in route else (code, {404: {"model": NoCode}})
            app.get(route, operation_id=handler.__name__, responses=errors)(handler)
        app.url = serve_asgi(stack, app)
        app.spec = write(json.dumps(app.openapi()), "openapi.json")
        return app

    return service


CONVERTED = ("/x/{code:int}", "/x/{slug}")


def test_a_service_with_a_converter_conforms_though_a_slug_is_a_number(service, check):
    app = service(*CONVERTED, slugs=("7", "a"))
    report = check(app.spec, app.url, ids=["code=1"])
    assert set(verdicts(report).values()) == {"conforms"}
    assert {("code", 7), ("code", 2**31 - 1), ("slug", "memock-no-such-id")} <= set(app.seen)


def test_a_route_that_another_shadows_is_not_exercised(service, check):
    app = service("/x/{slug}", "/x/{code}")
    report = check(app.spec, app.url, ids=["code=1", "slug=a"])
    assert verdicts(report) == {"every": "conforms", "slug": "conforms", "code": "not exercised"}
    assert "answered as GET /x/{slug}" in report.results[-1].reason


@pytest.mark.parametrize(("status", "path"), [(200, "$.code"), (404, "$.detail")])
def test_a_broken_reply_is_drift_of_the_route_that_was_sent(service, check, status, path):
    """The other route takes any 404, but this one has shown that it gets the numbers."""
    app = service(*CONVERTED)
    app.broken[status] = {}
    report = check(app.spec, app.url, ids=["code=1"])
    assert verdicts(report) == {"every": "conforms", "slug": "conforms", "code": "drift"}
    assert [cause.finding.path for cause in report.causes] == [path]


@pytest.mark.parametrize(
    "schema",
    [
        INTEGER | {"minimum": 10, "exclusiveMaximum": 500},
        {"type": "number"},
        TEXT | {"pattern": r"^[A-Z]{2}-\d{3}$"},
        TEXT | {"maxLength": 4},
        TEXT | {"minLength": 40},
        TEXT | {"format": "date"},
        {"anyOf": [TEXT | {"format": "uuid"}, {"type": "null"}]},
    ],
)
def test_an_unknown_id_fits_its_parameter(alike, schema):
    [api] = load_specs([alike(code=schema)]).values()
    [operation] = api.operations
    assert operation.parameters["code"].read([unknown_id(operation, "code")])[1] is None


@pytest.mark.parametrize("order", [("slug", "code"), ("code", "slug")])
def test_a_read_that_could_reach_a_write_is_held_back(alike, service, check, order):
    app, seen = service(), []
    app.add_api_route("/x/{any}", lambda: seen.append(1), methods=["POST"])
    schemas = {name: {"slug": TEXT, "code": INTEGER}[name] for name in order}
    [result] = check(alike("post", ["slug"], **schemas), app.url, write=True).results
    assert (seen, result.reason) == ([], "code changes the whole project, so it is never sent")


def test_a_request_is_within_reach_of_each_route_that_no_rule_puts_last(write):
    paths = {path: {"post": {}} for path in ("/a/{id}", "/{kind}/b", "/{kind}/{id}", "/a/c")}
    [api] = load_specs([write(json.dumps({"openapi": "3.1.0", "paths": paths}))]).values()
    routes = Routes(api.operations)
    assert [o.path for o, _ in routes.within_reach("POST", "/a/b")] == ["/a/{id}", "/{kind}/b"]
    assert [o.path for o, _ in routes.within_reach("POST", "/a/c")] == ["/a/c"]


@pytest.mark.parametrize(
    ("value", "field", "expected"),
    [
        ("a", "slug", {"slug": "conforms"}),
        ("7", "code", {"code": "conforms"}),
        ("7", "slug", {"slug": "conforms"}),
        ("a", "code", {"slug": "drift"}),
        ("7", "neither", {"code": "drift"}),
    ],
)
def test_a_recorded_call_is_judged_by_a_route_that_it_fits(
    audit, alike, write, value, field, expected
):
    content = {"mimeType": "application/json", "text": json.dumps({field: "x"})}
    entry = {
        "request": {"method": "GET", "url": f"http://localhost/x/{value}"},
        "response": {"status": 200, "content": content},
    }
    har = write(json.dumps({"log": {"entries": [entry]}}), "a.har")
    apis = load_specs([alike(slug=TEXT, code=INTEGER)])
    assert verdicts(audit(har, apis)) == expected


def test_a_call_that_fits_both_routes_is_a_use_of_both(service, write, check):
    entry = {"request": {"method": "GET", "url": "http://a/x/7"}, "response": {"status": 200}}
    har = write(json.dumps({"log": {"entries": [entry]}}), "a.har")
    app = service(*CONVERTED)
    assert verdicts(check(app.spec, app.url, used_by=[har], ids=["slug=a", "code=1"])).keys() == {
        "slug",
        "code",
    }


@pytest.mark.sampled(0)
def test_the_proxy_names_the_route_that_answered(service, proxy):
    app = service(*CONVERTED)
    watcher = proxy(app.url, "--spec", app.spec)
    for value in ("a", "7"):
        requests.get(f"{watcher.url}/x/{value}").raise_for_status()
    watcher.process.terminate()
    assert "200 GET /x/a  slug\n200 GET /x/7  code\n" in watcher.process.stdout.read()
