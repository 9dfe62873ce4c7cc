"""Weighs records by the words that they share with a query. A rare word weighs more."""

import math
from bisect import bisect_left
from typing import Any

from memock.mock_server.memory.rankers.query import Form, read_query
from memock.mock_server.memory.ranking import Corpus
from memock.mock_server.storage.text_index import any_of

_SAMPLE = 2000
"""A word's rarity is judged on so many of the newest records."""
_PRIOR = 20
"""Records without the word that a sample is taken to have, so that a small one is no noise."""
_LEAST_DEPTH = 48


class WordMatches:
    """It reads the newest records of each word, about `depth` in all.

    So a search costs the same in a large corpus. A rare word is read whole, however old it is.
    """

    def __init__(self, corpus: Corpus[Any], query: str, depth: int) -> None:
        words = read_query(query)
        self._corpus, self._depth = corpus, max(depth // max(len(words), 4), _LEAST_DEPTH)
        self.is_whole = True
        """False if a greater depth may find more."""
        self._found = {
            word: [(form, found) for form in forms if (found := self._newest(self._any_of(form)))]
            for word, forms in words.items()
        }
        self._sample = self._newest_records() if any(self._found.values()) else (0, 0, 0)
        self._by_word = {word: self._weigh(found) for word, found in self._found.items() if found}
        self._add_older()
        self.weights: dict[int, float] = {}
        for weights in self._by_word.values():
            both = weights.keys() & self.weights.keys()
            self.weights |= weights | {at: self.weights[at] + weights[at] for at in both}

    def reasons(self, position: int) -> list[str]:
        return [
            next((form for form, found in forms if position in found), forms[0][0]).reason
            for word, forms in self._found.items()
            if position in self._by_word.get(word, ())
        ]

    def _weigh(self, forms: list[tuple[Form, list[int]]]) -> dict[int, float]:
        """A record counts by the best of its forms. No looser form is rarer than the word."""
        weighed, ceiling = [], math.inf
        for form, found in forms:
            rarity = self._rarity(found)
            ceiling = rarity if form.share == 1 else ceiling
            weighed.append((form.share * (rarity if form.is_tag else min(rarity, ceiling)), found))
        weights: dict[int, float] = {}
        for weight, found in sorted(weighed):
            weights |= dict.fromkeys(found, weight)
        return weights

    def _rarity(self, found: list[int]) -> float:
        """BM25's inverse document frequency."""
        size, oldest, newest = self._sample
        count: float = len(found) - bisect_left(found, oldest)
        if count == self._depth:  # the rest of the sample is taken to be alike
            count = min(
                count * (newest - oldest + 1) / (max(newest, found[-1]) - found[0] + 1), size
            )
        count = max(count, 1 + len(found) / _SAMPLE)
        return math.log(1 + (max(size, count) + _PRIOR - count) / (count + 0.5))

    def _add_older(self) -> None:
        """Of common words, the records that have them all, or that have a rare word too."""
        own = {word: forms[0] for word, forms in self._found.items() if forms}
        common = {w: self._any_of(form) for w, (form, found) in own.items() if self._is_cut(found)}
        if not common or not 1 < len(own) <= 8:
            return
        rare = " OR ".join(self._any_of(form) for w, (form, _) in own.items() if w not in common)
        with_all = self._newest(" AND ".join(common.values())) if len(common) > 1 else []
        for word, match in common.items():
            older = with_all + (self._newest(f"{match} AND ({rare})") if rare else [])
            weights = self._by_word[word]
            self._by_word[word] = dict.fromkeys(older, weights[own[word][1][-1]]) | weights

    def _is_cut(self, found: list[int]) -> bool:
        return len(found) == self._depth

    def _any_of(self, form: Form) -> str:
        return any_of(self._corpus.scope, form.terms, is_prefix=form.is_prefix)

    def _newest(self, match: str) -> list[int]:
        """Their positions, in rising order."""
        records = self._corpus.records
        index = f"{records.kind.table}_terms"
        query = f"SELECT rowid FROM {index} WHERE {index} MATCH ? ORDER BY rowid DESC LIMIT ?"
        found = [row[0] for row in records.db.connection.execute(query, (match, self._depth))]
        self.is_whole &= not self._is_cut(found)
        return found[::-1]

    def _newest_records(self) -> tuple[int, int, int]:
        """Their number, and their first and last position."""
        records = self._corpus.records
        newest = f"""SELECT position FROM {records.kind.table} WHERE {records.condition}
            ORDER BY position DESC LIMIT {_SAMPLE}"""
        query = f"SELECT count(*), min(position), max(position) FROM ({newest})"
        size, first, last = records.db.execute(query, *records.values).fetchone()
        return size, first or 0, last or 0
