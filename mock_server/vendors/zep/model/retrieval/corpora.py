"""What the ranker is told of each kind of record."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

from memock.mock_server.memory.ranking import Corpus, Origin
from memock.mock_server.vendor_api import Database, Listing
from memock.mock_server.vendors.zep.records import (
    OWNER_KEY,
    Episode,
    Fact,
    GraphItem,
    Input,
    Node,
)
from memock.mock_server.vendors.zep.tables import ASIDE_SCOPE

_ENDED = "CASE WHEN invalid_at NOTNULL THEN 'it has ended' END"
_ASIDE = "'an assistant, a tool or the system said it'"
_FACTS_OF_TURNS = """
    SELECT episode.position, fact.position FROM json_each(?)
    CROSS JOIN zep_episode AS episode ON episode.position = value
    CROSS JOIN zep_mention ON episode_uuid = episode.uuid
    CROSS JOIN zep_fact AS fact ON fact.uuid = item_uuid
    WHERE episode.source = 'message' AND NOT fact.is_aside"""


def corpus_of(db: Database, kind: type[GraphItem], graph_uuid: str) -> Corpus[Any]:
    """Asides are left out."""
    records: Listing[Any] = Listing(db, kind, "graph_uuid = ?", (graph_uuid,))
    if kind is Fact:
        return Corpus(
            records.where("is_aside = FALSE"),
            graph_uuid,
            speaker="source_node_name",
            demotion=_ENDED,
            origin=Origin(corpus_of(db, Episode, graph_uuid), _FACTS_OF_TURNS),
            has_tags=True,
        )
    if issubclass(kind, Input):
        neighbour = partial(_neighbour, kind.table)
        return Corpus(records, graph_uuid, speaker=_speaker(kind.table), neighbour=neighbour)
    if kind is Node:
        return Corpus(records, graph_uuid, text="name || ' ' || summary", speaker="name")
    return Corpus(records, graph_uuid)


def asides_of(db: Database, graph_uuid: str, is_wanted: Callable[[], bool]) -> list[Corpus[Any]]:
    """No corpus if there is no aside, which saves the look-ups."""
    records = Listing(db, Fact, "graph_uuid = ? AND is_aside = TRUE", (graph_uuid,))
    if not db.execute(f"SELECT 1 FROM zep_fact WHERE {records.condition}", graph_uuid).fetchone():
        return []
    return [Corpus(records, graph_uuid + ASIDE_SCOPE, demotion=_ASIDE, is_wanted=is_wanted)]


def _speaker(table: str) -> str:
    owner = (
        f"SELECT name FROM zep_node WHERE graph_uuid = {table}.graph_uuid AND key = '{OWNER_KEY}'"
    )
    return f"coalesce(name, CASE role WHEN 'user' THEN ({owner}) ELSE role END)"


@cache
def _neighbour(table: str, step: int) -> str:
    """In its thread. Messages that were added to a graph with no thread are one conversation."""
    beyond, order = (">", "ASC") if step > 0 else ("<", "DESC")
    rest = f"AND other.position {beyond} {table}.position ORDER BY other.position {order}"
    rest += f" LIMIT 1 OFFSET {abs(step) - 1}"
    in_thread = (
        f"(SELECT position FROM {table} AS other WHERE thread_uuid = {table}.thread_uuid {rest})"
    )
    if table != Episode.table:
        return in_thread
    in_graph = f"""(SELECT CASE WHEN source = 'message' AND thread_uuid ISNULL THEN position END
        FROM {table} AS other WHERE graph_uuid = {table}.graph_uuid {rest})"""
    return f"""CASE WHEN thread_uuid NOTNULL THEN {in_thread}
        WHEN source = 'message' THEN {in_graph} END"""
