"""Turns episodes into facts and nodes."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime

from memock.mock_server.bodies import parse_json
from memock.mock_server.store import Store
from memock.mock_server.zep.model.json_statements import read_json
from memock.mock_server.zep.model.nodes import Nodes
from memock.mock_server.zep.model.records import Episode, Fact, Mention
from memock.mock_server.zep.model.sentences import sentences
from memock.mock_server.zep.model.statements import OWN_WORDS, Statement, in_own_words, read_text
from memock.mock_server.zep.model.timeline import place
from memock.mock_server.zep.model.transcripts import Turn, turns

_OTHER_ROLES = ("assistant", "ai", "system", "function", "tool")


def learn(store: Store, episodes: Sequence[Episode]) -> None:
    """The episodes are stored, and all of one graph."""
    if not episodes:
        return
    nodes = Nodes(store, episodes[0].graph_uuid)
    for episode in episodes:
        facts = []
        for index, (statement, is_aside) in enumerate(_statements(episode, nodes)):
            uuid = store.seed.uuid("zep fact", episode.uuid, index)
            fact = new_fact(nodes, statement, uuid, episode.created_at, is_aside=is_aside)
            fact = place(store, nodes, fact, episode, is_sole=statement.is_sole)
            facts.append(fact)
            for item_uuid in (fact.uuid, fact.source_node_uuid, fact.target_node_uuid):
                store.db.insert(Mention(episode_uuid=episode.uuid, item_uuid=item_uuid))
        nodes.describe(fact for fact in facts if not fact.invalid_at)
    nodes.summarise_touched()


def new_fact(
    nodes: Nodes, statement: Statement, uuid: str, now: datetime, *, is_aside: bool = False
) -> Fact:
    """Its nodes are stored; the fact itself is not."""
    source = nodes.named(statement.subject)
    target = nodes.named(statement.target, statement.target_label) if statement.target else None
    return Fact(
        uuid=uuid,
        graph_uuid=nodes.graph.uuid,
        content=statement.sentence,
        name=statement.relation,
        rating=0.2 if is_aside else 0.5 if statement.relation == OWN_WORDS else 0.8,
        attributes=statement.attributes,
        source_node_uuid=source.uuid,
        target_node_uuid=(target or source).uuid,
        source_node_name=source.name,
        target_node_name=target.name if target else None,
        is_aside=is_aside,
        created_at=now,
        valid_at=now,
    )


def _statements(episode: Episode, nodes: Nodes) -> Iterator[tuple[Statement, bool]]:
    if episode.source == "json":
        try:
            value = parse_json(episode.content)
        except ValueError:
            pass  # it is still text
        else:
            yield from ((statement, False) for statement in read_json(value, nodes.speaker(None)))
            return
    for name, role, text in _turns(episode, nodes):
        if role in (None, "norole"):
            # A transcript, and LangChain too, may have the role where the name belongs.
            role = (name or "").lower()
        if role in _OTHER_ROLES:
            # No rule applies, or an assistant that repeats an old fact would make it true again.
            speaker = (name or "").strip() or role.title()
            yield from ((in_own_words(sentence, speaker), True) for sentence in sentences(text))
        else:
            yield from (
                (statement, False) for statement in read_text(text, nodes.speaker(name, role))
            )


def _turns(episode: Episode, nodes: Nodes) -> Iterable[Turn]:
    if episode.source != "message" or episode.thread_uuid:
        return [(episode.name, episode.role, episode.content)]
    return turns(episode.content, lambda name: name.lower() in _OTHER_ROLES or nodes.is_user(name))
