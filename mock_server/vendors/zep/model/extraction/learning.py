"""Turns episodes into facts and nodes."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime

from memock.mock_server.memory.extraction import SAID, Statement, Utterance
from memock.mock_server.memory.transcripts import Turn, turns
from memock.mock_server.vendor_api import Transaction
from memock.mock_server.vendors.zep.model.configuration.ontology import Ontology, ontology_of
from memock.mock_server.vendors.zep.model.extraction.assertions import carry_out
from memock.mock_server.vendors.zep.model.extraction.labelling import has_type, typed
from memock.mock_server.vendors.zep.model.extraction.timeline import place
from memock.mock_server.vendors.zep.model.graph.nodes import Nodes, cut_name
from memock.mock_server.vendors.zep.records import Episode, Fact, Mention

_OTHER_ROLES = ("assistant", "ai", "system", "function", "tool")


def learn(tx: Transaction, episodes: Sequence[Episode]) -> None:
    """The episodes are stored, and all of one graph."""
    if not episodes:
        return
    nodes = Nodes(tx, episodes[0].graph_uuid)
    ontology = ontology_of(tx.db, nodes.graph)
    for episode in episodes:
        if episode.assertion:
            uuids = carry_out(tx, nodes, episode.assertion)
        else:
            uuids = _read(tx, nodes, ontology, episode)
        for uuid in uuids:
            tx.db.insert(Mention(episode_uuid=episode.uuid, item_uuid=uuid))
    nodes.summarise_touched()


def _read(tx: Transaction, nodes: Nodes, ontology: Ontology, episode: Episode) -> list[str]:
    """Returns the ids of the facts and nodes that the episode mentions."""
    utterances = _utterances(episode, nodes, wants_names=bool(ontology.entity_types))
    read = [(u, s) for u in utterances for s in tx.extractor(u) if isinstance(s, Statement)]
    facts: list[Fact] = []
    labelled = typed([statement for _, statement in read], ontology)
    for (utterance, _), statement in zip(read, labelled, strict=True):
        if episode.is_strict and ontology.entity_types and not has_type(statement):
            continue
        uuid = tx.uuid_for("zep fact", episode.uuid, len(facts))
        fact = new_fact(nodes, statement, uuid, episode.created_at, is_aside=utterance.is_aside)
        facts.append(place(tx, nodes, fact, episode, is_sole=statement.is_sole))
    nodes.describe(fact for fact in facts if not fact.invalid_at)
    return [uuid for f in facts for uuid in (f.uuid, f.source_node_uuid, f.target_node_uuid)]


def new_fact(
    nodes: Nodes, statement: Statement, uuid: str, now: datetime, *, is_aside: bool = False
) -> Fact:
    """Its nodes are stored; the fact itself is not."""
    source = nodes.named(statement.subject, statement.subject_label)
    target = nodes.named(statement.target, statement.target_label) if statement.target else None
    return Fact(
        uuid=uuid,
        graph_uuid=nodes.graph.uuid,
        content=statement.sentence,
        name=statement.relation,
        rating=0.2 if is_aside else 0.5 if statement.relation == SAID else 0.8,
        attributes=statement.attributes,
        source_node_uuid=source.uuid,
        target_node_uuid=(target or source).uuid,
        source_node_name=source.name,
        target_node_name=target.name if target else None,
        is_aside=is_aside,
        created_at=now,
        valid_at=now,
    )


def _utterances(episode: Episode, nodes: Nodes, *, wants_names: bool) -> Iterator[Utterance]:
    for name, role, text in _turns(episode, nodes):
        if role in (None, "norole"):
            # A transcript, and LangChain too, may have the role where the name belongs.
            role = (name or "").lower()
        is_aside = role in _OTHER_ROLES
        speaker = (
            cut_name((name or "").strip()) or role.title()
            if is_aside
            else nodes.speaker(name, role)
        )
        yield Utterance(
            text,
            speaker,
            is_json=episode.source == "json",
            is_aside=is_aside,
            wants_names=wants_names,
        )


def _turns(episode: Episode, nodes: Nodes) -> Iterable[Turn]:
    if episode.source != "message" or episode.role:
        return [(episode.name, episode.role, episode.content)]
    return turns(episode.content, lambda name: name.lower() in _OTHER_ROLES or nodes.is_user(name))
