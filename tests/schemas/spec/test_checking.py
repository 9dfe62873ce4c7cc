import pytest


def listing(item):
    return {"200": {"content": {"application/json": {"schema": {"type": "array", "items": item}}}}}


def parameter(name, location, schema):
    return {"name": name, "in": location, "required": True, "schema": schema}


def body(schema):
    return {"required": True, "content": {"application/json": {"schema": schema}}}


@pytest.mark.sampled(4)
@pytest.mark.parametrize(
    ("route", "operation"),
    [
        ("GET /a/{n}", {"parameters": [parameter("n", "path", {"type": "integer"})]}),
        ("GET /@{x},{y}", {}),
        (
            "GET /a",
            {"parameters": [parameter("n", "query", {"type": "integer", "format": "int32"})]},
        ),
        (
            "GET /a",
            {"parameters": [parameter("n", "query", {"type": "array", "items": {"enum": [1]}})]},
        ),
        ("GET /a", {"parameters": [parameter("n", "header", {"enum": ["a"]})]}),
        ("GET /a", {"parameters": [parameter("n", "cookie", {"enum": ["a"]})]}),
        ("PUT /a/{n}", {"requestBody": body({"type": "object", "required": ["n"]})}),
        ("HEAD /a", {}),
        ("PUT /a", {"requestBody": body({"type": "string", "format": "byte"})}),
        ("PUT /a", {"requestBody": body({})}),
    ],
)
def test_a_private_mock_passes_every_check(spec, check, route, operation):
    [result] = check(spec(route=route, **operation)).results
    assert (result.verdict, result.findings, result.unchecked) == ("conforms", (), ())


def test_a_body_that_cannot_be_made_up_is_no_drift(spec, check):
    [result] = check(spec(route="PUT /a", requestBody=body({"oneOf": [{}, {}]}))).results
    assert (result.verdict, "give the file an example" in result.reason) == ("not exercised", True)


def test_an_id_comes_from_the_list_at_its_own_path(spec, start, check):
    paths = {}
    for name, listed in (("cats", 7), ("dogs", "rex"), ("ants", "no number")):
        kind = {"type": "string" if name == "dogs" else "integer"}
        paths[f"/{name}/"] = {
            "get": {"responses": listing({"properties": {"id": {"const": listed}}})}
        }
        paths[f"/{name}/{{id}}"] = {"get": {"parameters": [parameter("id", "path", kind)]}}
    seen, path = [], spec(top={"paths": paths})
    assert check(path, start(specs=(path,), on_served=seen.append).url).exit_code == 0
    assert {call.path for call in seen} >= {"/cats/7", "/dogs/rex"}


def test_id_sets_a_required_parameter_and_a_url_is_sent_no_write(example, start, check):
    seen = []
    url = start(specs=(example,), on_served=seen.append).url
    report = check(example, f"{url}/v1/", ids=["user_id=grace"], write=True)
    assert (report.exit_code, report.left_out) == (0, ("addMemory", "deleteMemory"))
    assert {call.operation for call in seen}.isdisjoint(report.left_out)
    assert seen[1].query == {"user_id": "grace"}
