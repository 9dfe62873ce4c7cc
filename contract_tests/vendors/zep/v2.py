"""The sessions API."""

from dataclasses import replace
from functools import partial

from memock.contract_tests.checks.behaviours.lifecycle import change, create, remove, remove_part
from memock.contract_tests.checks.behaviours.listing import Order, Variant
from memock.contract_tests.checks.behaviours.read_back import Written, echoes, fields, read_back
from memock.contract_tests.checks.behaviours.replies import Subjects, keeps_creation_time, stamped
from memock.contract_tests.checks.plan import IdSource, Plan, story
from memock.contract_tests.client.client import Client, StopError
from memock.contract_tests.findings.exchange import Exchange, is_id
from memock.contract_tests.vendors.zep import common, graph_stories, stories
from memock.contract_tests.vendors.zep.reads import MESSAGES, LastN, MinRating
from memock.contract_tests.vendors.zep.stories import LINES, METADATA, resource_before_v4, under
from memock.schemas.bundle import JsonObject

_SESSION = replace(resource_before_v4("Session", create="addSession"), id_name="sessionId")
_GROUP = resource_before_v4("Group", create="addGroup")
_CHANGES: JsonObject = {"metadata": {"changed": True}}


@story("addSession getSession updateSession deleteSession listUserSessions")
def _session(client: Client) -> None:
    user, _ = stories.new_user(client)
    given = {"session_id": client.ledger.new_name(), "user_id": user.id, "metadata": METADATA}
    session, made = create(client, _SESSION, {}, **given)
    echoes(client, made, fields(given))
    before = read_back(client, Written(made), session.read, fields(given))
    listed = partial(client.call, "listUserSessions", user.ids)
    read_back(client, Written(made), listed, {"$[*].session_id": [session.id]})
    changed = client.write("updateSession", session.ids, **_CHANGES)
    echoes(client, changed, fields(_CHANGES))
    after = read_back(client, Written(changed), session.read, fields(_CHANGES), before)
    keeps_creation_time(client, after, made)
    stamped(client, after, "$.updated_at", made)
    remove(client, session)


@story(
    "addSessionMemory getSessionMemory listSessionMessages getSessionMessage updateSessionMessage "
    "searchSession searchSessions searchGraph"
)
def _messages(client: Client) -> None:
    user, _ = stories.new_user(client)
    session, _ = create(client, _SESSION, user.ids, session_id=client.ledger.new_name())
    messages, wanted = stories.conversation("role_type", "role")
    read = partial(client.call, "listSessionMessages", session.ids)
    before = read()
    client.call("searchSessions", user.ids, text=LINES[0])
    added = client.write("addSessionMemory", session.ids, messages=messages, return_context=True)
    listed = read_back(client, Written(added), read, under(MESSAGES, wanted), before)
    stories.check_newest(client, "getSessionMemory", session.ids)
    client.call("searchSession", session.ids, text=LINES[0])
    client.call("searchSessions", user.ids, text=LINES[0])
    stories.find_messages_by_search(client, added, read, user, session_id=session.id)
    ids = {**session.ids, "message_uuid": _own_message(client, listed)}
    before, after = change(client, "updateSessionMessage", "getSessionMessage", ids, **_CHANGES)
    stamped(client, after, "$.updated_at", before)


def _own_message(client: Client, listed: Exchange) -> str:
    """Its metadata shows that the list is of the run's session, and not of somebody's."""
    for message in listed.values(f"{MESSAGES}[*]"):
        match message:
            case {"uuid": uuid, "metadata": {"made_by": "memock"}} if is_id(uuid):
                client.ledger.adopt(uuid)
                return uuid
    raise StopError("listSessionMessages gave no id of a message that is surely the run's")


@story("addSessionFacts getSessionFacts getUserFacts")
def _facts(client: Client) -> None:
    user, _ = stories.new_user(client)
    session, _ = create(client, _SESSION, user.ids, session_id=client.ledger.new_name())
    read = partial(client.call, "getSessionFacts", session.ids)
    before = read()
    added = client.write("addSessionFacts", session.ids, facts=[{"fact": stories.EPISODE}])
    written = Written(added, evidence="assumed")
    read_back(client, written, read, {"$.facts[*].fact": [stories.EPISODE]}, before)
    client.call("getUserFacts", user.ids)


@story(
    "addGroup getGroup updateGroup deleteGroup listGroupNodes listGroupEdges getGroupEpisodes "
    "getGroupFacts getFact deleteFact"
)
def _group(client: Client) -> None:
    given = {"group_id": client.ledger.new_name(), "name": "Handbook", "description": "Ours"}
    group, made = create(client, _GROUP, {}, **given)
    echoes(client, made, fields(given))
    change(client, "updateGroup", "getGroup", group.ids, name="Changed")
    triple = graph_stories.add_triple(client, group.ids, "Group")
    for name in ("listGroupNodes", "getGroupEpisodes", "getGroupFacts"):
        client.call(name, group.ids)
    fact = {"fact_uuid": triple["edge_uuid"]}
    echoes(client, client.ok("getFact", fact), {"$.fact.name": stories.KNOWS["name"]})
    remove_part(client, "deleteFact", "getFact", fact)
    remove(client, group)


PLAN = common.SHARED | Plan(
    sources={
        "sessionId": [
            IdSource(
                "listSessions", "$.sessions", "session_id", {"page_size": 20}, "listSessionMessages"
            )
        ],
        "group_id": [
            IdSource("listGroups", "$.groups", "group_id", {"pageSize": 20}, "getGroupEpisodes")
        ],
        "episode_uuid": common.episode_sources("Group"),
        "fact_uuid": [IdSource("getUserFacts", "$.facts", "uuid")],
        "message_uuid": [IdSource("listSessionMessages", MESSAGES, "uuid", {"limit": 3})],
    },
    reply_checks=[
        Subjects(
            {
                "getSession": {"sessionId": "$.session_id"},
                "updateSession": {"sessionId": "$.session_id"},
                "getSessionMessage": {"message_uuid": "$.uuid"},
                "updateSessionMessage": {"message_uuid": "$.uuid"},
                "getGroup": {"group_id": "$.group_id"},
                "getFact": {"fact_uuid": "$.fact.uuid"},
                "listUserSessions": {"user_id": "$[*].user_id"},
            }
        )
    ],
    read_checks=[
        LastN("getSessionMemory", "listSessionMessages"),
        MinRating("getSessionMemory"),
        # Shows a baseline how the deployment writes a list of no facts.
        Variant("getSessionMemory", {"minRating": 1}),
        *common.numbered_pages(
            "listSessions", "$.sessions", "page_size", "page_number", "session_id"
        ),
        Order("listUserSessions", "$", "created_at", False, "assumed"),
        MinRating("getSessionFacts", "$.facts"),
        common.sdk_pages(
            "listGroups", "$.groups", "pageSize", number="pageNumber", total="$.total_count"
        ),
        Order("listGroups", "$.groups", "created_at", True, "assumed"),
        *common.graph_reads("Group"),
        *(
            Order(f"get{owner}Facts", "$.facts", "created_at", False, "assumed")
            for owner in ("User", "Group", "Session")
        ),
        *common.message_pages("listSessionMessages"),
        *common.best_few("searchSession", "$"),
        *common.best_few("searchSessions", "$.results"),
        *(
            Order("searchSessions", "$.results", "score", True, "assumed", {"text": query})
            for query in common.QUERIES
        ),
        *(
            Variant("searchSessions", {"search_scope": "messages", "text": q})
            for q in common.QUERIES
        ),
    ],
    stories=[_session, _messages, _facts, _group],
)
