"""Turns episodes into facts, and ends the facts that they make untrue."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime

from memock.mock_server.bodies import parse_json
from memock.mock_server.database import Database
from memock.mock_server.store import Store
from memock.mock_server.zep.model.json_statements import read_json
from memock.mock_server.zep.model.nodes import Nodes
from memock.mock_server.zep.model.records import Episode, Fact, Mention
from memock.mock_server.zep.model.statements import (
    OWN_WORDS,
    Statement,
    opposite,
    read_text,
    read_verbatim,
)

_OTHER_ROLES = ("assistant", "system", "function", "tool")
_TRANSCRIPT_LINE = re.compile(r"(?m)^([^\W\d][\w .'-]{0,40}?)(?: \((\w+)\))?: ")


def learn(store: Store, episodes: Sequence[Episode]) -> None:
    """The episodes are stored, and all of one graph."""
    if not episodes:
        return
    nodes = Nodes(store, episodes[0].graph_uuid)
    for episode in episodes:
        for index, (statement, is_aside) in enumerate(_statements(episode, nodes)):
            uuid = store.seed.uuid("zep fact", episode.uuid, index)
            fact = new_fact(nodes, statement, uuid, episode.created_at, is_aside=is_aside)
            fact = _keep(
                store.db, nodes, replace(fact, valid_at=episode.happened_at), statement, episode
            )
            for item_uuid in (fact.uuid, fact.source_node_uuid, fact.target_node_uuid):
                store.db.insert(Mention(episode_uuid=episode.uuid, item_uuid=item_uuid))
    nodes.summarise_touched()


def new_fact(
    nodes: Nodes, statement: Statement, uuid: str, now: datetime, *, is_aside: bool = False
) -> Fact:
    """Its nodes are stored; the fact itself is not."""
    source = nodes.named(statement.subject)
    nodes.describe(source, statement.attributes)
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
    for name, role, text in _turns(episode):
        if role in _OTHER_ROLES:
            # No rule applies, or an assistant that repeats an old fact would make it true again.
            speaker = (name or "").strip() or role.title()
            yield from ((statement, True) for statement in read_verbatim(text, speaker))
        else:
            yield from (
                (statement, False) for statement in read_text(text, nodes.speaker(name, role))
            )


def _turns(episode: Episode) -> Iterator[tuple[str | None, str | None, str]]:
    """Each speaker's name, role and text. A message outside a thread reads `NAME (ROLE): TEXT`."""
    if episode.source != "message" or episode.thread_uuid:
        yield episode.name, episode.role, episode.content
        return
    lead, *turns = _TRANSCRIPT_LINE.split(episode.content)
    yield None, None, lead
    for name, role, text in zip(turns[::3], turns[1::3], turns[2::3], strict=True):
        yield name, (role or name).lower(), text


def _keep(db: Database, nodes: Nodes, fact: Fact, statement: Statement, episode: Episode) -> Fact:
    """Store `fact`, unless it is known already. Of it and each rival, the earlier one ends."""
    same = "WHERE source_node_uuid = ? AND content = ? AND invalid_at IS NULL AND is_aside = ?"
    known = db.first(Fact, same, fact.source_node_uuid, fact.content, fact.is_aside)
    if known and not (episode.reference_time and fact.valid_at < known.valid_at):
        return known
    for rival in _rivals(db, fact, statement.is_sole):
        # Input that has no time of its own is the latest news, whatever the clock says.
        if episode.reference_time and rival.valid_at > fact.valid_at:
            ended_at = min(rival.valid_at, fact.invalid_at or rival.valid_at)
            fact = replace(fact, invalid_at=ended_at, expired_at=fact.created_at)
        else:
            ended_at, learnt_at = (
                max(fact.valid_at, rival.valid_at),
                max(fact.created_at, rival.created_at),
            )
            db.update(rival, invalid_at=ended_at, expired_at=learnt_at)
            nodes.touch(rival.target_node_uuid)
    return known if known and not fact.invalid_at else db.insert(fact)


def _rivals(db: Database, fact: Fact, is_sole: bool) -> Iterator[Fact]:
    """The facts that cannot hold together with `fact`, and had not ended when it began."""

    def unended(relation: str) -> list[Fact]:
        about = "WHERE source_node_uuid = ? AND name = ? AND invalid_at"
        keys = fact.source_node_uuid, relation
        return [
            *db.select(Fact, f"{about} IS NULL", *keys),
            *db.select(Fact, f"{about} > ?", *keys, fact.valid_at),
        ]

    def has_same_object(other: Fact) -> bool:
        return (other.target_node_uuid, other.attributes) == (
            fact.target_node_uuid,
            fact.attributes,
        )

    yield from filter(has_same_object, unended(opposite(fact.name)))
    if is_sole:
        yield from (other for other in unended(fact.name) if not has_same_object(other))
