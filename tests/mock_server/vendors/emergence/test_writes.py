import base64
import json

import pytest

PACKS = "/utils/context-packs"
NEW = {"name": "arr", "memory_type": "glossary", "content": {"text": "Yearly", "type": "text"}}


def bearer(**claims):
    payload = base64.urlsafe_b64encode(json.dumps(claims).encode()).decode().rstrip("=")
    return f"Bearer e30.{payload}.unsigned"


def names(mock, route, **options):
    return [item["name"] for item in mock.ok(f"GET {route}", **options)["data"]]


def code_of(reply):
    return reply.status_code, reply.json()["error"]["code"]


@pytest.fixture
def memory(mock):
    mock.ok(f"POST {PACKS}", {"name": "sales", "pack_type": "team"})
    return mock.ok(f"POST {PACKS}/sales/memories", NEW)


def test_an_added_memory_is_read_back_whole(mock):
    given = NEW | {
        "source": {"actor": "etl"},
        "classification": {"tags": ["money"]},
        "meta_data": {"a": [None]},
        "asset_fqn": "a.b",
        "expires_at": "2031-01-01T01:00:00+01:00",
        "pinned": True,
    }
    added = mock.ok(f"POST {PACKS}/demo/memories", given)
    assert added == mock.emergence("arr").json()
    assert (added["status"], added["version"], added["pinned_at"]) == (
        "active",
        1,
        added["created_at"],
    )
    assert (added["source"]["actor"], added["classification"]["priority"]) == ("etl", "normal")
    assert (added["meta_data"], added["expires_at"]) == ({"a": [None]}, "2031-01-01T00:00:00Z")


def test_a_memory_is_pinned_archived_and_brought_back(mock, memory):
    def act(verb):
        reply = mock.ok(f"POST /utils/memories/{memory['id']}/{verb}")
        assert reply.items() <= mock.emergence("arr", "sales").json().items()
        return reply

    pinned = act("pin")
    assert (pinned["pinned"], pinned["unpinned_at"], act("pin")) == (True, None, pinned)
    assert act("archive")["status"] == "archived"
    assert names(mock, f"{PACKS}/sales/memories") == []
    assert names(mock, f"{PACKS}/sales/memories?status=archived") == ["arr"]
    assert act("reactivate").keys() == {"id", "status", "archived_at", "reactivated_at"}
    assert names(mock, f"{PACKS}/sales/memories") == ["arr"]
    assert act("unpin")["pinned"] is False


def test_a_deleted_memory_is_gone_and_its_name_is_free(mock, memory):
    route = f"POST /utils/memories/{memory['id']}/permanent-delete"
    deleted = mock.ok(route)
    assert (deleted["id"], deleted["status"], deleted["permanent"]) == (
        memory["id"],
        "deleted",
        True,
    )
    assert [mock.emergence("arr", "sales").status_code, mock.call(route).status_code] == [404, 404]
    assert mock.ok(f"POST {PACKS}/sales/memories", NEW)["id"] != memory["id"]


def test_a_deleted_pack_lists_as_deleted_and_hides_its_memories(mock, memory):
    deleted = mock.ok(f"DELETE {PACKS}/sales")
    assert (deleted["status"], deleted["permanent"]) == ("deleted", False)
    assert (names(mock, PACKS), names(mock, f"{PACKS}?status=deleted")) == (["demo"], ["sales"])
    assert mock.emergence("arr", "sales").status_code == 404
    assert mock.call(f"POST /utils/memories/{memory['id']}/pin").status_code == 404
    mock.ok(f"POST {PACKS}", {"name": "sales"})
    assert names(mock, f"{PACKS}/sales/memories") == []


def test_lists_are_filtered_and_paged(mock, memory):
    assert names(mock, f"{PACKS}?pack_type=team") == ["sales"]
    assert names(mock, f"{PACKS}/demo/memories?memory_type=policy") == ["discount-approval"]
    pages = [mock.ok(f"GET {PACKS}/demo/memories?page_size=5&page={n}") for n in (1, 2, 3, 10**30)]
    assert [m["name"] for page in pages for m in page["data"]] == names(
        mock, f"{PACKS}/demo/memories"
    )
    counts = {"limit": 5, "total_items": 13, "total_pages": 3}
    assert pages[0]["pagination"] == counts | {"page": 1, "next_page": 2, "prev_page": None}
    assert pages[2]["pagination"] == counts | {"page": 3, "next_page": None, "prev_page": 2}


@pytest.mark.parametrize(
    ("route", "body", "error"),
    [
        ("POST {}", {"name": "demo"}, (409, "RESOURCE_ALREADY_EXISTS")),
        ("POST {}/demo/memories", NEW | {"name": "welcome"}, (409, "RESOURCE_ALREADY_EXISTS")),
        ("POST {}/demo/memories", {"name": "m"}, (400, "INVALID_REQUEST")),
        ("POST {}/demo/memories", b"{", (400, "INVALID_REQUEST")),
        ("POST {}/demo/memories", NEW | {"memory_type": "rumour"}, (422, "VALIDATION_ERROR")),
        ("POST {}/gone/memories", NEW, (404, "RESOURCE_NOT_FOUND")),
        ("GET {}?page=x", None, (400, "INVALID_REQUEST")),
        ("GET {}?page_size=101", None, (422, "VALIDATION_ERROR")),
    ],
)
def test_a_refusal_has_emergences_code_and_stores_nothing(mock, route, body, error):
    before = mock.ok(f"GET {PACKS}/demo/memories"), mock.ok(f"GET {PACKS}")
    assert code_of(mock.call(route.format(PACKS), body)) == error
    assert (mock.ok(f"GET {PACKS}/demo/memories"), mock.ok(f"GET {PACKS}")) == before


@pytest.mark.parametrize(
    "other",
    [{"X_Project_ID": "b"}, {"X_Org_Id": "b"}, {"auth": bearer(org_id="b")}],
    ids=["project", "service account", "token"],
)
def test_no_write_reaches_another_project_or_organisation(mock, memory, other):
    assert names(mock, PACKS, **other) == ["demo"]
    assert mock.call(f"POST /utils/memories/{memory['id']}/pin", **other).status_code == 404
    mock.ok(f"POST /utils/memories/{mock.emergence().json()['id']}/archive", **other)
    mock.ok(f"DELETE {PACKS}/demo", **other)
    assert (names(mock, PACKS, **other), mock.emergence().json()["status"]) == ([], "active")


@pytest.mark.parametrize(
    ("claims", "header", "organisation"),
    [
        ({"org_id": "acme", "iss": "https://id.example/realms/x"}, "y", "acme"),
        ({"iss": "https://id.example/realms/master"}, "acme", "acme"),
        ({"iss": "https://id.example/realms/acme", "org_id": None}, None, "acme"),
    ],
)
def test_the_organisation_comes_from_the_token_or_the_header(mock, claims, header, organisation):
    pack = mock.ok(f"POST {PACKS}", {"name": "p"}, auth=bearer(sub="me", **claims), X_Org_Id=header)
    assert (pack["organization_id"], pack["created_by"]) == (organisation, "me")
    assert "p" in names(mock, PACKS, auth=bearer(org_id=organisation, exp=1))


@pytest.mark.parametrize("token", ["a.b.c", "a.W10.c", "a.é.c", "..", "a.b"])
def test_a_token_that_is_no_jwt_is_in_the_default_organisation(mock, memory, token):
    assert names(mock, PACKS, auth=f"Bearer {token}") == ["demo", "sales"]


def test_a_hint_names_no_project_of_another_organisation(mock):
    mock.ok(f"POST {PACKS}", {"name": "deal"}, X_Org_Id="a", X_Project_ID="secret")
    hint = mock.call(f"GET {PACKS}/deal/memories", X_Org_Id="b").headers["X-Memock-Hint"]
    assert ("another organisation has one" in hint, "secret" in hint) == (True, False)


def test_generate_does_not_undo_a_delete(start):
    mock = start(generate=True)
    mock.ok(f"POST /utils/memories/{mock.emergence('m', 'p').json()['id']}/permanent-delete")
    assert [mock.emergence("m", "p", project).status_code for project in (None, "b")] == [404, 200]
    mock.ok(f"DELETE {PACKS}/p")
    assert mock.emergence("other", "p").status_code == 404
