from datetime import UTC, datetime

import pytest

from memock.fixtures.entry import FixtureError

UUID = "00000000-0000-4000-8000-000000000001"


def thread(*messages):
    return f"zep: {{threads: [{{thread_id: t, messages: [{', '.join(messages)}]}}]}}"


def fact(fields):
    return f"zep: {{users: [{{user_id: u, threads: [{{thread_id: t}}], facts: [{{{fields}}}]}}]}}"


def pack(*memories):
    return f"emergence: {{packs: [{{name: p, memories: [{', '.join(memories)}]}}]}}"


def test_the_example_fixture_is_served_in_place_of_the_demo_world(start, pytestconfig):
    mock = start(fixtures=(pytestconfig.rootpath / "examples/fixture.yaml",))
    memory = mock.zep("support-1").json()
    assert memory["facts"] == [
        "Ada is vegetarian",
        "Ada lives in Lisbon",
        "Ada works at Acme",
        "Miso's species is cat",
        "Ada's order is late",
    ]
    first = memory["messages"][0]
    assert (first["role_type"], first["role"], first["content"]) == (
        "user",
        "Ada",
        "My order is late",
    )
    arr = mock.emergence("arr", "sales").json()
    assert (arr["memory_type"], arr["content"]) == (
        "glossary",
        {"text": "ARR is annual recurring revenue"},
    )
    assert mock.emergence("arr-draft", "sales").json()["superseded_by"] == arr["id"]
    assert [mock.zep().status_code, mock.emergence().status_code] == [404, 404]


def test_only_ids_are_required(start_with):
    zep = "zep: {users: [{user_id: u, threads: [{thread_id: t}]}], graphs: [{graph_id: g}]}"
    mock = start_with(f"{zep}\n{pack('{name: m}', '{name: k, memory_type: kpi}')}")
    assert (mock.zep("t").json()["messages"], mock.zep("t").json()["facts"]) == ([], [])
    memory = mock.emergence("m", "p").json()
    assert (memory["status"], memory["version"], memory["pinned"]) == ("active", 1, False)
    assert memory["content"]["text"]
    assert mock.emergence("k", "p").json()["content"]["text"].startswith("Churn")


def test_several_files_add_up(start, write):
    files = write(thread(f"{{content: hi, uuid: {UUID}}}"), "a.yaml"), write(pack("{name: m}"), "b")
    mock = start(fixtures=files)
    assert mock.zep("t").json()["messages"][0]["uuid"] == UUID
    assert mock.emergence("m", "p").status_code == 200


def test_a_thread_in_two_files_names_the_second(start, write):
    with pytest.raises(FixtureError, match=r'b\.yaml:1: zep.threads\[0\].thread_id: "t" repeats'):
        start(fixtures=(write(thread(), "a.yaml"), write(thread(), "b.yaml")))


@pytest.mark.parametrize(
    ("given", "filled"),
    [
        ([None, None], ["2030-05-31T23:59:58Z", "2030-05-31T23:59:59Z"]),
        (
            [None, "2020-01-01T00:00:10.5Z", None],
            ["2020-01-01T00:00:09.5Z", "2020-01-01T00:00:10.5Z", "2020-01-01T00:00:11.5Z"],
        ),
        (["2020-01-01", None, "2020-01-01"], ["2020-01-01T00:00:00Z"] * 3),
    ],
)
def test_missing_message_times_run_forward_up_to_the_clock(start_with, given, filled):
    messages = (f"{{content: x, created_at: {time or 'null'}}}" for time in given)
    mock = start_with(thread(*messages), clock=datetime(2030, 6, 1, tzinfo=UTC))
    assert [message["created_at"] for message in mock.zep("t").json()["messages"]] == filled


def test_a_fact_that_ended_also_began_and_expired(start_with):
    [ended] = start_with(fact("fact: f, invalid_at: 2020-01-01")).zep("t").json()["relevant_facts"]
    assert ended["invalid_at"] == ended["expired_at"] == "2020-01-01T00:00:00Z"
    assert datetime.fromisoformat(ended["valid_at"]) <= datetime(2020, 1, 1, tzinfo=UTC)


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ("status: archived", {"archived_at": "2025-01-01T00:00:00Z"}),
        ("archived_at: 2020-01-01", {"status": "archived", "created_at": "2020-01-01T00:00:00Z"}),
        ("archived_at: 2020-01-01, reactivated_at: 2021-01-01", {"status": "active"}),
        ("pinned: yes", {"pinned": True, "pinned_at": "2025-01-01T00:00:00Z"}),
        ("pinned_at: 2020-01-01, unpinned_at: 2021-01-01", {"pinned": False}),
        ("superseded_by: new", {"status": "superseded", "superseded_at": "2026-01-01T00:00:00Z"}),
        ("superseded_by: id-2", {"superseded_by": "id-2", "updated_at": "2026-01-01T00:00:00Z"}),
        ("pinned: false, pinned_at: 2020-01-01", {"unpinned_at": "2020-01-01T00:00:00Z"}),
        ("content: {}", {"content": {}, "memory_type": "fact"}),
    ],
)
def test_a_memorys_status_and_times_imply_each_other(start_with, fields, expected):
    mock = start_with(
        pack(f"{{name: m, {fields}}}", "{name: new, id: id-2, created_at: 2026-01-01}")
    )
    memory = mock.emergence("m", "p").json()
    assert {key: memory[key] for key in expected} == expected


def test_a_deleted_memory_stays_deleted_under_generate(start_with):
    mock = start_with(pack("{name: m, status: deleted}"), generate=True)
    assert [mock.emergence(name, "p").status_code for name in ("m", "other")] == [404, 200]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (thread("{content: a, created_at: 2021-01-01}", "{content: b, created_at: 2020-01-01}"),
         r"messages\[1\].created_at: is earlier than a message above"),
        (thread(f"{{content: a, uuid: {UUID}}}", f"{{content: b, uuid: {UUID}}}"), "uuid: .* rep"),
        (pack("{name: m, status: active, deleted_at: 2020-01-01}"), "fields make it deleted"),
        (pack("{name: m, status: active, superseded_by: n}", "{name: n}"), "make it superseded"),
        (pack("{name: m, superseded_by: n}", "{name: n, superseded_by: m}"), "in a circle"),
        (pack("{name: m, superseded_by: n, updated_at: 2020-01-01}", "{name: n}"), "created after"),
        (fact("fact: f, valid_at: 2021-01-01, invalid_at: 2020-01-01"), "earlier than valid_at"),
        (fact("fact: f, created_at: 2021-01-01, expired_at: 2020-01-01"), "expired_at: is earlier"),
        (pack("{name: m}", "{name: m}"), r'memories\[1\].name: "m" repeats'),
        (pack("{name: m, superseded_by: x}"), 'no other memory "x"'),
        (pack("{name: m, superseded_by: m}"), 'no other memory "m"'),
        (pack("{name: m, status: superseded}"), "must name its successor"),
        (pack("{name: m, created_at: 2021-01-01, pinned_at: 2020-01-01}"), "pinned_at: is"),
        (pack("{name: m, updated_at: 2020-01-01, pinned_at: 2021-01-01}"), "updated_at: is"),
        (pack("{name: m, source: {actr: a}}"), "did you mean actor"),
    ],
)  # fmt: skip
def test_data_that_contradicts_itself_is_refused(start_with, text, message):
    with pytest.raises(FixtureError, match=message):
        start_with(text)


LEARNING = """
zep:
  users:
    - user_id: ada
      first_name: Ada
      facts: [Ada lives in Lisbon]
      episodes:
        - I am vegetarian
        - {data: {plan: pro}, created_at: 2020-01-01}
      threads:
        - {thread_id: t, summary: A move., messages: [{content: I moved to Porto}]}
        - {thread_id: mute, extract_facts: no, messages: [{content: I like tea}]}
"""


def test_a_fixtures_messages_and_episodes_teach_as_they_do_through_the_api(start_with):
    mock = start_with(LEARNING)
    memory = mock.zep("t").json()
    assert [(fact["fact"], "invalid_at" in fact) for fact in memory["relevant_facts"]] == [
        ("Ada lives in Lisbon", True),
        ("Ada is vegetarian", False),
        ("Ada's plan is pro", False),
        ("Ada moved to Porto", False),
    ]
    assert memory["summary"]["content"] == "A move."
    assert mock.ok("GET /v2/users/ada")["created_at"] == "2020-01-01T00:00:00Z"
    mock.ok("POST /v2/sessions/t/memory", {"messages": [{"content": "I own skis"}]})
    assert (
        mock.zep("t").json()["summary"]["content"] == "A move. Ada moved to Porto. Ada owns skis."
    )
