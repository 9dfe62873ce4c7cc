import json

import httpx
import pytest
from older_sdks import *  # noqa: F403
from zep_cloud import Message, NewFact, NotFoundError
from zep_cloud.client import Zep

PREFIX = "/api/v2"


def says(content, **more):
    return Message(role_type="user", role="Ada", content=content, **more)


@pytest.fixture
def ada(zep):
    zep.user.add(user_id="ada", first_name="Ada")
    return [zep.memory.add_session(session_id=name, user_id="ada") for name in ("one", "two")]


def test_one_session_recalls_what_was_said_in_another(zep, ada):
    zep.memory.add("one", messages=[says("I live in Lisbon")])
    added = zep.memory.add("two", messages=[says("I moved to Porto")], return_context=True)
    memory = zep.memory.get("two")
    old, new = memory.relevant_facts
    assert (old.fact, old.invalid_at) == ("Ada lives in Lisbon", new.valid_at)
    assert (new.fact, new.invalid_at) == ("Ada moved to Porto", None)
    assert added.context == memory.context
    assert memory.summary.content == "Ada moved to Porto."
    assert "Porto" not in zep.memory.get("demo").context


def test_sessions_are_kept_listed_and_deleted(zep, ada):
    assert zep.user.get_sessions("ada") == ada
    assert zep.memory.list_sessions(page_size=2).sessions == ada[::-1]
    zep.memory.update_session("one", metadata={"a": 1})
    zep.memory.update_session("one", metadata={"b": 2})
    assert zep.memory.get_session("one").metadata == {"a": 1, "b": 2}
    zep.memory.delete("one")
    with pytest.raises(NotFoundError):
        zep.memory.get("one")


def test_messages_are_listed_read_and_changed(zep, ada):
    zep.memory.add("one", messages=[says(f"Line {n}", metadata={"n": n}) for n in range(5)])
    page = zep.memory.get_session_messages("one", limit=2, cursor=2)
    assert ([m.content for m in page.messages], page.total_count) == (["Line 2", "Line 3"], 5)
    uuid = page.messages[0].uuid_
    zep.memory.update_message_metadata("one", uuid, metadata={"seen": True})
    assert zep.memory.get_session_message("one", uuid).metadata == {"n": 2, "seen": True}


def test_sessions_are_searched(zep, ada):
    zep.memory.add("one", messages=[says("I love sailing"), says("The kettle is broken")])
    zep.memory.add("two", messages=[says("I work at Acme")])
    in_one = zep.memory.search("one", text="sail")
    assert [r.message.content for r in in_one] == ["I love sailing", "The kettle is broken"]
    [best] = zep.memory.search_sessions(user_id="ada", text="Acme", limit=1).results
    assert (best.fact.fact, best.session_id) == ("Ada works at Acme", "two")


def test_the_sdk_parses_a_memory_and_loses_nothing(url):
    memory = Zep(api_key="k", base_url=url + PREFIX).memory.get("demo", lastn=3, min_rating=0.5)
    path = f"{PREFIX}/sessions/demo/memory?lastn=3&minRating=0.5"
    sent = httpx.get(url + path, headers={"Authorization": "Api-Key k"}).json()
    assert (len(memory.messages), json.loads(memory.json())) == (3, sent)


def test_a_group_is_kept_read_and_deleted(zep):
    zep.group.add(group_id="staff", name="Staff", description="Who works here")
    group = zep.group.update("staff", name="People")
    assert (group.name, group.description) == ("People", "Who works here")
    assert zep.group.get_group("staff") == group
    assert zep.group.get_all_groups(page_size=1).groups == [group]
    episode = zep.graph.add(group_id="staff", type="text", data="Bob works at Acme.")
    assert zep.graph.episode.get_by_group_id("staff").episodes == [episode]
    assert {node.name for node in zep.graph.node.get_by_group_id("staff")} == {"Bob", "Acme"}
    [edge], [fact] = zep.graph.edge.get_by_group_id("staff"), zep.group.get_facts("staff").facts
    assert (edge.uuid_, edge.fact) == (fact.uuid_, "Bob works at Acme")
    assert zep.graph.clone(source_group_id="staff", target_group_id="copy").group_id == "copy"
    zep.group.delete("staff")
    with pytest.raises(NotFoundError):
        zep.group.get_group("staff")
    assert [kept.fact for kept in zep.group.get_facts("copy").facts] == [fact.fact]


def test_facts_are_added_read_and_deleted(zep, ada):
    zep.memory.add("one", messages=[says("I live in Lisbon")])
    zep.memory.add("two", messages=[says("I work at Acme")])
    zep.memory.add_session_facts("one", facts=[NewFact(fact="Ada plays chess")])
    home, chess = zep.memory.get_session_facts("one").facts
    assert (home.fact, chess.fact) == ("Ada lives in Lisbon", "Ada plays chess")
    assert zep.memory.get_session_facts("one", min_rating=0.5).facts == [home]
    assert zep.memory.get_fact(home.uuid_).fact == home
    zep.memory.delete_fact(home.uuid_)
    left = [fact.fact for fact in zep.user.get_facts("ada").facts]
    assert left == ["Ada works at Acme", "Ada plays chess"]
