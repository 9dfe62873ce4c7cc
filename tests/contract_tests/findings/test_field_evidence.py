"""When little data is enough for a baseline to call a change drift."""

import json
from dataclasses import replace

import pytest
from asgi import serve_asgi
from fastapi import FastAPI

from memock.contract_tests.client.options import Options
from memock.contract_tests.findings.results import Level
from memock.targets import open_target

TEXT, TIME = {"type": "string"}, {"type": "string", "format": "date-time"}
PINNED = {"pinned": True, "by": "Ann"}


@pytest.fixture
def twice(stack, write, check_target, tmp_path):
    """Record a service that lists the first notes, and check it when it lists the second."""

    def twice(properties, first, second, **marks):
        item = {"type": "object", "properties": properties, **marks}
        schema = {"type": "array", "items": item} if isinstance(first, list) else item
        responses = {"200": {"content": {"application/json": {"schema": schema}}}}
        paths = {"/notes": {"get": {"operationId": "listNotes", "responses": responses}}}
        document = {"openapi": "3.1.0", "info": {"title": "Notes"}, "paths": paths}
        app, bodies = FastAPI(), [second, first]
        app.get("/notes")(lambda: bodies[-1])
        options = Options(
            url=serve_asgi(stack, app),
            spec=write(json.dumps(document), "openapi.json"),
            baseline=tmp_path / "baseline.json",
            rate=float("inf"),
        )
        with open_target(replace(options, update_baseline=True)) as target:
            assert check_target(target).code == 0
        bodies.pop()
        with open_target(options) as target:
            return check_target(target)

    return twice


def days(made, changed=None):
    return [
        {"created": f"2030-01-0{one}T00:00:00Z", "changed": f"2030-02-0{other}T00:00:00Z"}
        for one, other in zip(made, changed or made, strict=True)
    ]


@pytest.mark.parametrize(
    ("first", "second", "found"),
    [
        (days("12345"), days("54321"), [("listNotes", "order", "$")]),
        (days("12345"), days("31542"), []),
        (days("1234"), days("4321"), []),
        (days("12345"), days("54321", changed="12345"), []),
        (days("31542", changed="12345"), days("31542", changed="54321"), []),
    ],
    ids=["reversed", "shuffled", "too short", "one of its orders is kept", "each was updated"],
)
def test_a_list_that_turns_round_is_drift(twice, first, second, found):
    checked = twice({"created": TIME, "changed": TIME}, first, second)
    assert (checked.code, checked.found()) == (len(found), found)


@pytest.mark.parametrize(
    ("first", "second", "code"),
    [
        ([PINNED, {"pinned": False}], [{"pinned": True}], 1),
        ([PINNED, {"pinned": False}], [{"pinned": False}], 0),
        ([PINNED, {"pinned": True}], [{"pinned": True}], 0),
    ],
    ids=["gone", "other data", "not confirmed"],
)
def test_a_field_that_another_implies_must_come_with_it(twice, first, second, code):
    by = TEXT | {"x-varies": True, "x-sent-with": "pinned"}
    assert twice({"pinned": {"type": "boolean"}, "by": by}, first, second).code == code


@pytest.mark.parametrize(
    ("name", "now", "marks", "code"),
    [
        ("title", {}, {}, 3),
        ("title", {"rank": 1}, {}, 3),
        ("title", {"heading": "a"}, {}, 1),
        ("title", {}, {"x-singleton": True}, 1),
        ("id", {}, {}, 1),
    ],
    ids=["undecided", "beside a new number", "replaced", "of a singleton", "an id"],
)
def test_a_field_that_the_only_sample_has_lost_never_passes(twice, name, now, marks, code):
    kept = {"text": "Tea"}
    checked = twice({name: TEXT, "text": TEXT}, kept | {name: "a"}, kept | now, **marks)
    assert checked.code == code
    assert ("listNotes", "vanished", f"$.{name}") in checked.found(
        Level.DRIFT if code == 1 else Level.NOTE
    )


def test_a_type_that_is_mended_is_a_note(twice):
    checked = twice({"size": {"type": "integer"}}, {"size": "1"}, {"size": 1})
    assert (checked.code, checked.found(Level.NOTE)) == (0, [("listNotes", "type", "$.size")])


@pytest.mark.parametrize(
    ("properties", "first", "second", "code"),
    [
        ({}, ["a", "b"], [], 3),
        ({}, ["a", "b"], ["c"], 0),
        ({}, {"a": {}, "b": {}}, {}, 3),
        ({"tags": {"type": "array"}}, {"tags": ["a", "b"]}, {"tags": []}, 3),
        ({"tags": {"type": "array", "x-varies": True}}, {"tags": ["a", "b"]}, {"tags": []}, 0),
    ],
)
def test_an_emptied_list_of_plain_values_is_a_gap_too(twice, properties, first, second, code):
    assert twice(properties, first, second, type=["object", "string"]).code == code
