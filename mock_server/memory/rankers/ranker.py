"""The built-in ranker. It weighs a record by its own text, its speaker and the turns around it."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any, NamedTuple, Protocol

from memock.mock_server.memory.rankers.query import read_query
from memock.mock_server.memory.rankers.words import WordMatches
from memock.mock_server.memory.ranking import Corpus, Match, Origin
from memock.mock_server.storage.text_index import terms_of

P = dict(
    ans=0.7,
    after=0.4,
    before=0.3,
    two=0.2,
    twob=0.2,
    sp=1.8,
    b=0.3,
    own=0.5,
    rest=0.3,
    width=30,
    q=1,
    depth=1024,
    same=0.3,
)
_GROWTH = 8


class Matches(Protocol):
    """The records whose own text bears on a query."""

    weights: dict[int, float]
    is_whole: bool

    def reasons(self, position: int, /) -> list[str]: ...


Matcher = Callable[[Corpus[Any], str, int], Matches]


def rank(corpus: Corpus[Any], query: str, matcher: Matcher = WordMatches) -> Iterator[Match]:
    """It weighs a few likely records first, and more only if its caller reads on."""
    seen, ceiling, scale = set(), math.inf, 1
    while True:
        ranking = _Ranking(corpus, query, matcher, scale)
        for weight, position in ranking.best(None if ranking.is_whole else ranking.width):
            if position not in seen:
                seen.add(position)
                ceiling = min(ceiling, weight)
                yield Match(ceiling, position, partial(ranking.reasons, position))
        if ranking.is_whole:
            return
        scale *= _GROWTH


class _Details(NamedTuple):
    length: int
    speaker: str | None
    demotion: str | None
    is_question: bool


class _Ranking:
    def __init__(self, corpus: Corpus[Any], query: str, matcher: Matcher, scale: int) -> None:
        self._corpus, self._words, self.width = corpus, read_query(query), P["width"] * scale
        self._matches = matcher(corpus, query, P["depth"] * scale)
        self.is_whole = self._matches.is_whole and len(self._matches.weights) <= self.width
        self._details: dict[int, _Details] = {}
        self._notes: dict[int, list[str]] = defaultdict(list)
        self._is_named = cache(lambda name: any(word in self._words for word in terms_of(name)))
        likely = _best(self._matches.weights, self.width)
        self.weights = self._own([position for _, position in likely])
        if corpus.neighbour:
            self._add_neighbours(corpus.neighbour)
        self._add_speakers()
        if corpus.origin:
            self._add_turns(corpus.origin, _Ranking(corpus.origin.turns, query, matcher, scale))
        for position in self.weights:
            self.weights[position] *= 0.5 if self._details[position].demotion else 1

    def best(self, count: int | None) -> list[tuple[float, int]]:
        return _best(self.weights, count or len(self.weights))

    def reasons(self, position: int) -> list[str]:
        demotion = self._details[position].demotion
        notes = [
            *dict.fromkeys(self._notes[position]),
            *[f"counts half: {demotion}"] * bool(demotion),
        ]
        return self._matches.reasons(position) + notes

    def _own(self, positions: list[int]) -> dict[int, float]:
        """As in BM25, a word counts for less in a long text."""
        corpus, records = self._corpus, self._corpus.records
        if new := [position for position in positions if position not in self._details]:
            query = f"""SELECT position, length({corpus.text}), {corpus.speaker}, {corpus.demotion},
                    instr(substr({corpus.text}, -80), '?')
                FROM (SELECT value AS wanted FROM json_each(?)) CROSS JOIN {records.kind.table} ON position = wanted
                WHERE {records.condition}"""
            for position, *details in records.db.execute(query, new, *records.values):
                self._details[position] = _Details(*details)
        weights = self._matches.weights
        return {
            at: weights.get(at, 0) * (100 / (self._details[at].length + 20)) ** P["b"]
            for at in positions
            if at in self._details
        }

    def _add_neighbours(self, neighbour: Callable[[int], str]) -> None:
        records, lenders = self._corpus.records, dict(self.weights)
        steps = [s for s, k in ((1, "after"), (-1, "before"), (2, "two"), (-2, "twob")) if P[k]]
        query = f"""SELECT position, {", ".join(map(neighbour, steps))}
            FROM (SELECT value AS wanted FROM json_each(?)) CROSS JOIN {records.kind.table} ON position = wanted"""
        rows = records.db.execute(query, list(lenders)).fetchall()
        own = self._own(list({at for row in rows for at in row if at}))
        self.weights = weights = dict(own)
        for lender, *around in rows:
            mine = self._details[lender]
            for step, position in zip(steps, around):
                if position not in own:
                    continue
                is_reply = abs(step) == 1 and self._details[position].speaker != mine.speaker
                if not (is_reply or own[position] or P.get("free")):
                    continue
                share = P[{1: "after", -1: "before", 2: "two", -2: "twob"}[step]]
                if step == 1 and is_reply and mine.is_question:
                    share = P["ans"]
                    weights[lender] -= own[lender] * (1 - P["q"])
                weights[position] += share * own[lender]
                self._notes[position].append("next to a turn that matches")
        self.weights = {at: weight for at, weight in weights.items() if weight}

    def _add_speakers(self) -> None:
        for position in self.weights:
            if (speaker := self._details[position].speaker) and self._is_named(speaker):
                self.weights[position] *= P["sp"]
                self._notes[position].append(f"the query names {speaker}")

    def _add_turns(self, origin: Origin, turns: "_Ranking") -> None:
        self.is_whole &= turns.is_whole
        best = [
            position
            for _, position in turns.best(
                None if turns.is_whole else int(turns.width * P.get("tw", 1))
            )
        ]
        by_turn = defaultdict(list)
        for turn, position in self._corpus.records.db.execute(origin.links, best):
            by_turn[turn].append(position)
        own = self._own([at for found in by_turn.values() for at in found]) | self.weights
        lent: dict[int, float] = {}
        for turn, found in by_turn.items():
            found = sorted(
                (at for at in found if at in own),
                key=lambda at: (not self._details[at].demotion, own[at], -at),
                reverse=True,
            )
            for n, at in enumerate(found):
                lent[at] = max(lent.get(at, 0), turns.weights[turn] * (P["rest"] if n else 1))
        self.weights = {
            at: P["own"] * own[at] + (1 - P["own"]) * lent.get(at, own[at] * P.get("alone", 1))
            for at in own
        }
        self.weights = {at: weight for at, weight in self.weights.items() if weight}


def _best(weights: dict[int, float], count: int) -> list[tuple[float, int]]:
    """The newer of two that tie."""
    return sorted(zip(weights.values(), weights, strict=True), reverse=True)[:count]
