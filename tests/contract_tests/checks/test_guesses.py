"""Ids that no list at the parent path has, on a service that is described by a user's file."""

import json
import re
from contextlib import ExitStack

import pytest
from werkzeug import Request, Response

from memock.contract_tests.checks.ids import MOST_READS
from memock.contract_tests.client.client import Client
from memock.contract_tests.client.guard import ForbiddenError
from memock.contract_tests.client.options import Options
from memock.mock_server.http.server import serving
from memock.targets import open_target

TEXT = {"type": "string"}


def model(*names, **fields):
    return {"type": "object", "properties": dict.fromkeys(names, TEXT) | fields}


def many(item):
    return {"type": "array", "items": item}


@pytest.fixture
def checking(write, check_target):
    """Serves `data` by path, and checks `only`. Gives the run and the paths that it read."""

    def checking(routes, data, *only):
        seen = []

        @Request.application
        def app(request):
            assert request.method == "GET"
            seen.append(request.path)
            body = data.get(request.path)
            if isinstance(body, Response):
                return body
            return Response(
                json.dumps(body), 404 if body is None else 200, mimetype="application/json"
            )

        def path_item(route, schema):
            names = re.findall("{(.*?)}", route)
            reply = {"description": "", "content": {"application/json": {"schema": schema}}}
            ids = [{"name": name, "in": "path", "required": True, "schema": TEXT} for name in names]
            get = {"operationId": name_of(route), "parameters": ids, "responses": {"200": reply}}
            return {"get": get}

        paths = {route: path_item(route, schema) for route, schema in routes.items()}
        spec = write(json.dumps({"openapi": "3.1.0", "paths": paths}), "api.json")
        with ExitStack() as stack:
            url = stack.enter_context(serving(app, "127.0.0.1", 0))
            names = list(map(name_of, only))
            options = Options(spec=spec, url=url, rate=float("inf"), operations=names)
            return check_target(stack.enter_context(open_target(options))), seen

    return checking


def name_of(route):
    return "get" + re.sub(r"\W+", "_", route).rstrip("_")


OWNER = "/owners/{id}"
PERSON = model("id") | {"title": "Person"}


@pytest.mark.parametrize(
    ("route", "schema", "body"),
    [
        ("/pets", many(model("id", "owner_id")), [{"id": "rex", "owner_id": "ann"}]),
        ("/pets", many(model("lastOwnerId")), [{"lastOwnerId": "ann"}]),
        ("/shop", model(owner_ids=many(TEXT)), {"owner_ids": ["ann"]}),
        ("/shop", model(a=model(owner=model("id"))), {"a": {"owner": {"id": "ann"}}}),
        ("/shop", model(boss=PERSON), {"boss": {"id": "ann"}}),
        ("/admin/owners", model(items=many(model("uuid"))), {"items": [{"uuid": "ann"}]}),
    ],
)
def test_an_id_is_found_by_the_name_of_its_field_or_of_its_model(checking, route, schema, body):
    data = {route: body, "/owners/ann": {"id": "ann"}}
    checked, _ = checking({OWNER: PERSON, route: schema}, data, OWNER)
    assert (checked.code, checked.results[name_of(OWNER)].verdict) == (0, "conforms")


@pytest.mark.parametrize("source", ["/recent", "/teams/{team_id}/board"])
def test_a_guessed_id_comes_with_that_of_its_parent(checking, source):
    note = "/teams/{team_id}/notes/{note_id}"
    routes = {note: model("id"), "/teams": many(model("id")), source: model("note_id", "team_id")}
    data = {
        "/teams": [{"id": "a"}, {"id": "b"}],
        "/recent": {"note_id": "n", "team_id": "b"},
        "/teams/b/board": {"note_id": "n"},
        "/teams/b/notes/n": {"id": "n"},
    }
    assert checking(routes, data, note)[0].results[name_of(note)].verdict == "conforms"


@pytest.mark.parametrize("refusal", [None, *(Response("no", s) for s in (400, 403, 404, 500))])
def test_a_wrong_guess_is_no_finding(checking, refusal):
    data = {"/pets": [{"owner_id": "gone"}], "/owners/gone": refusal}
    checked, seen = checking({OWNER: PERSON, "/pets": many(model("owner_id"))}, data)
    assert (checked.code, checked.report.causes, "/owners/gone" in seen) == (0, [], True)


def test_a_list_does_not_vouch_for_a_field_of_another_name(checking):
    routes = {"/posts": many(model("id", "name")), "/posts/{slug}": model("id")}
    checked, seen = checking(routes, {"/posts": [{"id": "1", "name": "hello"}]})
    assert (checked.report.causes, "/posts/hello" in seen) == ([], True)


def test_a_source_that_is_forbidden_or_refused_is_passed_over(checking, monkeypatch):
    def call(client, name, *args, **values):
        if name in ("get_owners", "get_cats"):
            raise ForbiddenError("it is excluded")
        return send(client, name, *args, **values)

    send = Client.call
    monkeypatch.setattr(Client, "call", call)
    routes = dict.fromkeys(["/cats", "/dogs", "/pets"], many(model("owner_id")))
    routes |= {OWNER: PERSON, "/owners": many(PERSON)}
    data = {"/dogs": Response("", 403), "/pets": [{"owner_id": "ann"}], "/owners/ann": {}}
    assert checking(routes, data, OWNER)[0].code == 0


def test_ids_that_lead_to_each_other_are_found_in_any_order(checking):
    pet = "/pets/{pet_id}"
    routes = {OWNER: model("pet_id"), pet: model("owner_id"), "/me": model("owner_id")}
    data = {"/me": {"owner_id": "a"}, "/owners/a": {"pet_id": "p"}, "/pets/p": {"owner_id": "b"}}
    orders = ([OWNER, pet], [pet, OWNER])
    one, other = (set(checking(routes, data | {"/owners/b": {}}, *o)[1]) for o in orders)
    assert one == other >= {"/owners/a", "/pets/p"}


def test_a_search_through_many_sources_is_bounded(checking):
    kinds = [f"kind{letter}" for letter in "abcdefghijkl"]
    routes = {f"/{kind}s/{{id}}": model(*(f"{k}_id" for k in kinds)) for kind in kinds}
    routes |= {f"/all{n}": many(model(*(f"{k}_id" for k in kinds))) for n in range(3)}
    data = {f"/all{n}": [{f"{k}_id": f"{n}{i}" for k in kinds} for i in range(9)] for n in range(3)}
    _, seen = checking(routes, data, "/kindas/{id}")
    assert MOST_READS / 2 < len(seen) <= MOST_READS + 2
