"""The seam of ranking: a query and a corpus go in, and the best records come out."""

import heapq
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Protocol

from memock.mock_server.storage.database import R
from memock.mock_server.storage.listing import Listing
from memock.mock_server.storage.text_index import match_query


@dataclass(frozen=True)
class Corpus(Generic[R]):
    """Records that are searched together, such as one user's facts. Their table is `searchable`."""

    records: Listing[R]
    scope: str
    """What they all have in the scope column of their index."""
    boost: str = "1"
    """SQL for the number that a record's weight is multiplied by."""


class Ranker(Protocol):
    def __call__(self, corpus: Corpus[Any], query: str, /) -> Iterable[tuple[float, int]]:
        """The weight, which is over 0, and the position of each record that matches. Best first."""


@dataclass(frozen=True)
class Hit(Generic[R]):
    item: R
    score: float


def rank_by_words(corpus: Corpus[Any], query: str) -> Iterable[tuple[float, int]]:
    """The built-in ranker: BM25."""
    if not (match := match_query(corpus.scope, query)):
        return ()
    records, table = corpus.records, corpus.records.kind.table
    statement = f"""
        SELECT -bm25({table}_terms) * ({corpus.boost}) AS weight, position
        FROM {table}_terms CROSS JOIN {table} ON position = {table}_terms.rowid
        WHERE {table}_terms MATCH ? AND {records.condition} ORDER BY weight DESC, position DESC"""
    return records.db.execute(statement, match, *records.values)


def best_matches(
    ranker: Ranker, corpora: Sequence[Corpus[R]], query: str, keep: Callable[[R], bool]
) -> Iterator[Hit[R]]:
    """Of corpora of one table. The first that `keep` passes scores 1, and the others over 0.5."""
    best = 0.0
    for weight, position in heapq.merge(*(ranker(c, query) for c in corpora), reverse=True):
        if keep(item := corpora[0].records.db.get(corpora[0].records.kind, position=position)):
            best = best or weight
            yield Hit(item, round(0.5 + 0.5 * weight / best, 6))
