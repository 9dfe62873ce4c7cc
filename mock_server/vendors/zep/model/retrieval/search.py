"""Search: what shares a word with the query, by BM25, and then what is newest.

Zep's search is semantic, so it returns its best results even if none has a word of the query.
"""

import heapq
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from memock.mock_server.memory.rules import OWN_WORDS
from memock.mock_server.storage.database import Database
from memock.mock_server.storage.text_index import match_query
from memock.mock_server.vendors.zep.model.graph.filters import Filters, episodes_behind
from memock.mock_server.vendors.zep.records import Fact, GraphItem, Input, Message, Summary, Thread

Item = TypeVar("Item", bound=GraphItem)

_FILL_SCORE = 0.25
_FACT_ORDER = f"is_aside, invalid_at NOTNULL, name = '{OWN_WORDS}'"
_MOST_ASIDES = 3
"""Of the matches. One long answer has many sentences on the subject of the question."""


@dataclass(frozen=True)
class Hit(Generic[Item]):
    item: Item
    score: float
    """1 for the best match, over 0.5 for any other, and 0.25 for what only fills up."""


def search(
    db: Database,
    kind: type[Item],
    graph_uuids: Iterable[str],
    query: str,
    keep: Callable[[Item], bool] = lambda item: True,
    most_asides: int = _MOST_ASIDES,
) -> Iterator[Hit[Item]]:
    """Everything that `keep` passes, best first. Rows are read as they are asked for."""

    def is_found(item: Item) -> bool:
        return (not isinstance(item, Input) or item.processed) and keep(item)

    graphs = list(dict.fromkeys(graph_uuids))
    matches = [_matches(db, kind, graph_uuid, query) for graph_uuid in graphs]
    matched, best, asides = set(), 0.0, 0
    for weight, position, is_aside in heapq.merge(*matches, reverse=True):
        if is_aside and asides == most_asides:
            continue
        if not is_found(item := db.get(kind, position=position)):
            continue
        matched.add(position)
        best, asides = best or weight, asides + is_aside
        yield Hit(item, round(0.5 + 0.5 * weight / best, 6))
    order = f"{_FACT_ORDER}, position DESC" if kind is Fact else "position DESC"
    recent = [db.select(kind, f"WHERE graph_uuid = ? ORDER BY {order}", uuid) for uuid in graphs]
    for item in heapq.merge(*recent, key=_fill_order):
        if item.position not in matched and is_found(item):
            yield Hit(item, _FILL_SCORE)


def search_threads(
    db: Database,
    kind: type[GraphItem],
    threads: Sequence[Thread],
    graph_uuids: Sequence[str],
    query: str,
    filters: Filters,
) -> Iterator[tuple[Hit[GraphItem], Thread | None]]:
    """Search what came from `threads`, and every fact of the graphs, wherever it came from.

    Each hit comes with its thread, if that is one of these.
    """
    by_uuid: dict[str | None, Thread] = {thread.uuid: thread for thread in threads}

    def origin(item: GraphItem) -> Thread | None:
        uuids = (
            [item.thread_uuid]
            if isinstance(item, Message | Summary)
            else (episode.thread_uuid for episode in episodes_behind(db, item))
        )
        return next((by_uuid[uuid] for uuid in uuids if uuid in by_uuid), None)

    def keep(item: GraphItem) -> bool:
        is_in_scope = (kind is Fact and item.graph_uuid in graph_uuids) or origin(item) is not None
        return is_in_scope and filters.keep(db, item)

    graphs = [*graph_uuids, *(thread.graph_uuid for thread in threads)]
    return ((hit, origin(hit.item)) for hit in search(db, kind, graphs, query, keep))


def _matches(
    db: Database, kind: type[Item], graph_uuid: str, query: str
) -> Iterable[tuple[float, int, bool]]:
    """The weight and position of each, and whether it is an aside."""
    if not (match := match_query(graph_uuid, query)):
        return ()
    index = f"{kind.table}_terms"
    # What no longer holds, and what the user did not say, count half.
    share = "CASE WHEN invalid_at NOTNULL OR is_aside THEN 0.5 ELSE 1 END" if kind is Fact else "1"
    statement = f"""
        SELECT -bm25({index}) * {share} AS weight, position, {"is_aside" if kind is Fact else 0}
        FROM {index} CROSS JOIN {kind.table} ON position = {index}.rowid
        WHERE {index} MATCH ? AND graph_uuid = ? ORDER BY weight DESC, position DESC"""
    return db.execute(statement, match, graph_uuid)


def _fill_order(item: GraphItem) -> tuple[int, ...]:
    if isinstance(item, Fact):
        return item.is_aside, bool(item.invalid_at), item.name == OWN_WORDS, -item.position
    return (-item.position,)
