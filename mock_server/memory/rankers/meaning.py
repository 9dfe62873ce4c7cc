"""Adds to a record's weight by words how close a sentence model finds it to the query."""

from typing import Any

from memock.mock_server.memory.rankers.embedding import Embed
from memock.mock_server.memory.rankers.words import WordMatches
from memock.mock_server.memory.ranking import Corpus

_MOST_RECORDS = 2000
"""The newest. Older ones are found by their words alone."""
_WEIGHT = 15
"""Of a similarity of 1. A word that one record in a hundred has weighs about 4."""
_LEAST_SIMILARITY = 0.15
_UNRELATED = 3
"""The average counts so many zeros too, so that a corpus of one record can match."""


class MeaningMatches:
    """Only what is closer than the average counts, since a graph's records are all alike."""

    def __init__(self, embed: Embed, corpus: Corpus[Any], query: str, depth: int) -> None:
        self._words = WordMatches(corpus, query, depth)
        self.weights, self.is_whole = dict(self._words.weights), self._words.is_whole
        self._similar: dict[int, float] = {}
        if not any(map(str.isalnum, query)):
            return
        records, wanted = corpus.records, embed(query)
        newest = f"""SELECT position, {corpus.text} FROM {records.kind.table}
            WHERE {records.condition} ORDER BY position DESC LIMIT {_MOST_RECORDS}"""
        rows = records.db.execute(newest, *records.values)
        # Rounded, since the last digits of a sum may differ between processors.
        similarities = {at: round(float(wanted @ embed(text)), 4) for at, text in rows}
        average = sum(similarities.values()) / (len(similarities) + _UNRELATED)
        floor = max(average, _LEAST_SIMILARITY)
        self._similar = {at: value for at, value in similarities.items() if value > floor}
        for at, value in self._similar.items():
            self.weights[at] = self.weights.get(at, 0) + _WEIGHT * (value - floor)

    def reasons(self, position: int) -> list[str]:
        similarity = self._similar.get(position)
        close = [f"is close in meaning ({similarity:.2f})"] if similarity else []
        return self._words.reasons(position) + close
