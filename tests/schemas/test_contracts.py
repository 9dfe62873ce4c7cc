import json
import shutil
from importlib.resources import files

import openapi_spec_validator
import pytest
from jsonschema import Draft202012Validator

from memock.mock_server.app import find_vendor
from memock.mock_server.control.contract import load_control_api
from memock.schemas.bundle import ContractError
from memock.schemas.contract import load_apis

APIS = load_apis()
RELEASED = [api for api in APIS.values() if "x-since" in api.document]


def test_every_shipped_schema_compiles(tmp_path):
    """A copy is checked as it loads."""
    copy = shutil.copytree(files("memock.schemas"), tmp_path / "schemas")
    assert load_apis(copy).keys() == APIS.keys()


def memory_schema(api):
    [operation] = (
        o for o in APIS[api].operations if o.id in ("getSessionMemory", "getMemoryByName")
    )
    return operation.success.bodies["application/json"]


def documented_example(vendor):
    return json.loads(
        files("memock.fixtures.vendors").joinpath(vendor, "documented-memory.json").read_text()
    )


@pytest.mark.sampled(2)
@pytest.mark.parametrize("api", [*RELEASED, load_control_api()], ids=lambda api: api.name)
def test_contract_is_valid_openapi_with_evidence_and_effects(api):
    openapi_spec_validator.validate(api.document)
    for model in api.document["components"]["schemas"].values():
        Draft202012Validator.check_schema(model)
    for operation in api.operations:
        node = api.document["paths"][operation.path][operation.method.lower()]
        assert node["x-effect"] in {"read", "owned", "project"}
        marks = {node["x-evidence"], *(reply.evidence for reply in operation.responses.values())}
        assert marks <= {"documented", "sdk", "observed", "oss", "assumed"}


def test_zeps_documented_example_validates():
    assert memory_schema("zep-v2").mismatches(documented_example("zep")) == []


def test_emergences_documented_example_lacks_exactly_memory_type_and_status():
    mismatches = memory_schema("emergence").mismatches(documented_example("emergence"))
    assert [(v.place, v.keyword) for v in mismatches] == [
        (("memory_type",), "required"),
        (("status",), "required"),
    ]


@pytest.mark.parametrize(("api", "vendor"), [("zep-v2", "zep"), ("emergence", "emergence")])
def test_every_field_of_the_documented_example_is_declared(api, vendor):
    def undeclared(value, schema):
        schema = next(iter(schema.alternatives), schema)
        if isinstance(value, list):
            return [name for item in value for name in undeclared(item, schema.items)]
        if not (isinstance(value, dict) and schema.properties):
            return []
        known = [name for name in value if name in schema.properties]
        inner = [name for key in known for name in undeclared(value[key], schema.properties[key])]
        return [name for name in value if name not in known] + inner

    example = documented_example(vendor)
    assert undeclared(example | {"planted": 1}, memory_schema(api)) == ["planted"]


def test_zeps_deprecations_are_marked():
    models = APIS["zep-v2"].document["components"]["schemas"]
    marked = {
        f"{model}.{name}"
        for model in ("Memory", "Message", "Fact", "Summary")
        for name, field in models[model].get("properties", {}).items()
        if field.get("deprecated")
    }
    from_the_reference = {"Memory.facts", "Memory.metadata", "Memory.summary"}
    from_the_sdk = {"Message.token_count", "Message.updated_at", "Fact.fact"}
    assert marked == from_the_reference | from_the_sdk


def test_emergences_memory_matches_the_vendors_field_table():
    events = ["pinned", "unpinned", "archived", "deleted", "superseded", "reactivated", "expires"]
    required = {
        "string": "id name organization_id project_id context_pack_id memory_type status",
        "integer": "version",
        "boolean": "pinned",
        "object": "content source classification meta_data quality access",
        "string date-time": "created_at updated_at",
    }
    optional = {
        "string null": "asset_fqn content_url search_text superseded_by",
        "string null date-time": " ".join(f"{event}_at" for event in events),
    }
    schema = memory_schema("emergence")
    assert set(schema.keywords["required"]) == set(" ".join(required.values()).split())
    assert {
        name: " ".join([*field.types, field.keywords.get("format", "")]).strip()
        for name, field in schema.properties.items()
    } == {name: kind for kind, names in (required | optional).items() for name in names.split()}
    statuses = schema.properties["status"].keywords["enum"]
    assert statuses == ["active", "superseded", "archived", "deleted"]


@pytest.mark.parametrize("name", sorted({api.vendor for api in RELEASED}))
def test_every_operation_has_a_handler(name):
    vendor = find_vendor(name)
    operations = [o for api in APIS.values() if api.vendor == name for o in api.operations]
    assert [o.full_id for o in operations if not vendor.handler_of(o)] == []


def test_two_operations_of_one_api_cannot_share_an_id(tmp_path):
    path = shutil.copytree(files("memock.schemas") / "emergence", tmp_path / "e") / "openapi.json"
    path.write_text(
        path.read_text().replace('"operationId": "unpinMemory"', '"operationId": "pinMemory"')
    )
    with pytest.raises(ContractError, match="both have the id e:pinMemory"):
        load_apis(tmp_path)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ({"context": 5}, "context: expected a string or null, got 5"),
        ({"summary": {"content": []}}, "summary.content: expected a string or null, got a list"),
        ({"summary": "x"}, 'summary: expected an object or null, got "x"'),
        ({"messages": [{"content": ""}]}, "messages[0].role_type: expected a value, got nothing"),
    ],
)
def test_a_mismatch_names_the_field(body, message):
    assert [str(v) for v in memory_schema("zep-v2").mismatches(body)] == [message]


def test_emergence_times_must_be_date_times():
    body = documented_example("emergence") | {"memory_type": "fact", "status": "active"}
    schema = memory_schema("emergence")
    assert schema.mismatches(body | {"a_new_field": 1}) == []
    assert schema.first_mismatch(body | {"created_at": "yesterday"}).place == ("created_at",)


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("memory.json", "fact.json", "gone.json", r"gone\.json: No such file"),
        ("openapi.json", "#/users-ordered", "#/users-sorted", "users-sorted leads nowhere"),
        ("memory.json", "fact.json", "#/$defs/nope", "nope"),
        ("message.json", '"type": "string"', '"type": "str"', "not valid.*Message.*content"),
        ("paths/sessions.json", "operationId", "id", "'operationId' is missing"),
    ],
)
def test_a_mistake_in_a_contract_is_named(tmp_path, file, old, new, message):
    shutil.copytree(files("memock.schemas") / "zep", tmp_path / "zep")
    path = tmp_path / "zep/v2" / file
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(ContractError, match=message):
        load_apis(tmp_path)


@pytest.mark.parametrize(
    ("path", "name", "problem"),
    [
        ("/api/v2/users/me", "getMe", "both have the route GET /api/v2/users/me"),
        ("/api/v2/users/me/pets/", "getMe", None),
        ("/zzz", "listMemories", "both have the x-since .* give the newer a later date"),
    ],
)
def test_a_new_vendor_takes_no_request_and_no_id_from_another(tmp_path, path, name, problem):
    root = shutil.copytree(files("memock.schemas"), tmp_path / "schemas")
    operation = {"operationId": name, "responses": {"204": {"description": ""}}}
    document = {
        "x-since": APIS["emergence"].document["x-since"],
        "paths": {path: {"get": operation}},
    }
    (root / "zzz").mkdir()
    (root / "zzz/openapi.json").write_text(json.dumps(document))
    if problem:
        with pytest.raises(ContractError, match=problem):
            load_apis(root)
    else:
        assert "zzz" in load_apis(root)
