"""Weighs records by the words that they share with a query. A rare word weighs more."""

import json
import math
from bisect import bisect_left
from typing import Any, NamedTuple

from memock.mock_server.memory.rankers.query import Form, read_query
from memock.mock_server.memory.ranking import Corpus
from memock.mock_server.storage.listing import Listing
from memock.mock_server.storage.text_index import any_of

_SAMPLE = 500
"""A word's rarity is judged on so many of the newest records."""
_PRIOR = 20
"""Records without the word that a sample is taken to have, so that a small one is no noise."""
_LEAST_DEPTH = 48
_MOST_COMBINED = 8
_ENOUGH = 16
"""A word with more matches than this is not looked up in its other forms."""


class WordMatches:
    """It reads the newest records of each word, about `depth` in all.

    So a search costs the same in a large corpus. A rare word is read whole, however old it is.
    """

    def __init__(self, corpus: Corpus[Any], query: str, depth: int) -> None:
        self._corpus, words = corpus, read_query(query)
        self._depth = max(depth // max(len(words), 4), _LEAST_DEPTH)
        self.is_whole = True
        """False if a greater depth may find more."""
        self._found: dict[str, list[tuple[Form, list[int]]]] = {}
        forms = [(w, f) for w in words for f in words[w] if corpus.has_tags or not f.is_tag]
        self._look_up([(word, form) for word, form in forms if not form.is_prefix])
        # FTS5 reads every record of a prefix, however few are asked for.
        common = {w for w, [(f, found), *_] in self._found.items() if f.is_own and found[_ENOUGH:]}
        self._look_up([(w, form) for w, form in forms if form.is_prefix and w not in common])
        self.weights: dict[int, float] = {}
        if not self._found:
            return
        self._sample = _newest_records(corpus.records)
        self._by_word = {word: self._weigh(found) for word, found in self._found.items()}
        self._add_older()
        for weights in self._by_word.values():
            both = {at: self.weights[at] + weights[at] for at in weights.keys() & self.weights}
            self.weights |= weights
            self.weights |= both

    def reasons(self, position: int) -> list[str]:
        return [
            next((form for form, found in forms if position in found), forms[0][0]).reason
            for word, forms in self._found.items()
            if position in self._by_word.get(word, ())
        ]

    def _look_up(self, forms: list[tuple[str, Form]]) -> None:
        results = self._newest([self._any_of(form) for _, form in forms])
        for (word, form), found in zip(forms, results, strict=True):
            if found:
                self._found.setdefault(word, []).append((form, found))

    def _weigh(self, forms: list[tuple[Form, list[int]]]) -> dict[int, float]:
        """A record counts by the best of its forms. No looser form is rarer than the word."""
        weighed, ceiling = [], math.inf
        for form, found in forms:
            rarity = self._rarity(found)
            ceiling = rarity if form.is_own else ceiling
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
        if self.is_whole or not 1 < len(self._found) <= _MOST_COMBINED:
            return
        own = {word: forms[0] for word, forms in self._found.items()}
        common = {w: self._any_of(form) for w, (form, found) in own.items() if self._is_cut(found)}
        rare = " OR ".join(self._any_of(form) for w, (form, _) in own.items() if w not in common)
        with_all = self._newest([" AND ".join(common.values())])[0] if len(common) > 1 else []
        queries = [f"{it} AND ({rare})" for it in common.values() if rare]
        with_rare = dict(zip(common, self._newest(queries), strict=False))
        for word in common:
            older = [*with_all, *with_rare.get(word, ())]
            weight = self._by_word[word][own[word][1][-1]]
            self._by_word[word] = dict.fromkeys(older, weight) | self._by_word[word]

    def _is_cut(self, found: list[int]) -> bool:
        return len(found) == self._depth

    def _any_of(self, form: Form) -> str:
        return any_of(self._corpus.scope, form.terms, is_prefix=form.is_prefix)

    def _newest(self, queries: list[str]) -> list[list[int]]:
        """For each, positions in rising order. One statement costs far less than one for each."""
        if not queries:
            return []
        records = self._corpus.records
        index = f"{records.kind.table}_terms"
        statement = f"""SELECT (SELECT json_group_array(rowid) FROM (
            SELECT rowid FROM {index} WHERE {index} MATCH value ORDER BY rowid DESC LIMIT ?
        )) FROM json_each(?)"""
        rows = records.db.execute(statement, self._depth, queries)
        results = [sorted(found) for found in json.loads(f"[{','.join(row[0] for row in rows)}]")]
        self.is_whole &= not any(map(self._is_cut, results))
        return results


class _Sample(NamedTuple):
    size: int
    oldest: int
    newest: int


def _newest_records(records: Listing[Any]) -> _Sample:
    """An OFFSET or a bare count passes over rows far more quickly than a subquery reads them."""
    rows = f"FROM {records.kind.table} WHERE {records.condition}"
    newest = f"SELECT position {rows} ORDER BY position DESC LIMIT 1"
    ends = f"SELECT ({newest} OFFSET {_SAMPLE - 1}), ({newest})"
    oldest, last = records.db.execute(ends, *records.values * 2).fetchone()
    if oldest:
        return _Sample(_SAMPLE, oldest, last)
    whole = f"SELECT count(*), (SELECT min(position) {rows}) {rows}"
    size, oldest = records.db.execute(whole, *records.values * 2).fetchone()
    return _Sample(size, oldest or 0, last or 0)
