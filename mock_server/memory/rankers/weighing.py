"""Weighs the likeliest records by their own text, their speaker and the turns around them."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any, NamedTuple, Protocol

from memock.mock_server.memory.rankers.query import read_query
from memock.mock_server.memory.ranking import Corpus, Origin
from memock.mock_server.storage.listing import Listing
from memock.mock_server.storage.text_index import terms_of

_WIDTH, _FACT_WIDTH, _DEPTH = 16, 24, 512
"""How many records a first round weighs, and how many it picks them from."""
_GROWTH = 4
_NEIGHBOURS = {
    1: (0.3, "follows a turn that matches"),
    -1: (0.3, "comes before a turn that matches"),
    2: (0.3, "comes soon after a turn that matches"),
}
"""By its distance from a turn, the share of that turn's weight that another gets, and why."""
_ANSWER = (0.8, "answers a question that matches")
_QUESTION = 0.7
"""A question keeps this much of its weight, so that its answer comes first."""
_SPEAKER = 2.0
_TURN = 0.7
"""So much of a fact's weight is that of the turn that it came from."""
_FURTHER_FACT = 0.2
"""A turn lends its weight to its best fact, and this much of it to the others."""
_ALONE = 0.6
"""A fact lends itself this much, so that one with no turn, such as a fixture's, can compete."""
_LEAST_YIELD = 0.5
"""Of facts for each turn."""


class Matches(Protocol):
    """The records whose own text bears on a query."""

    weights: dict[int, float]
    is_whole: bool

    def reasons(self, position: int, /) -> list[str]: ...


Matcher = Callable[[Corpus[Any], str, int], Matches]
"""Takes a corpus, a query, and about how many records to read."""


class _Details(NamedTuple):
    length: int
    speaker: str | None
    demotion: str | None
    is_question: bool


class Weighing:
    """One round. `wider` gives the next, which weighs more records."""

    def __init__(
        self, corpus: Corpus[Any], query: str, matcher: Matcher, last: "Weighing | None" = None
    ) -> None:
        self._corpus, self._query, self._matcher = corpus, query, matcher
        self._scale: int = last._scale * _GROWTH if last else 1
        self._width = (_FACT_WIDTH if corpus.origin else _WIDTH) * self._scale
        self._matches: Matches = (
            last._matches
            if last and last._matches.is_whole
            else matcher(corpus, query, _DEPTH * self._scale)
        )
        likeliest = self._usable(_best_first(self._matches.weights))
        self.is_whole = self._matches.is_whole and len(likeliest) <= self._width
        """False if the next round may find more."""
        self._details: dict[int, _Details] = last._details if last else {}
        self._notes: dict[int, list[str]] = defaultdict(list)
        self._turns: dict[int, tuple[Weighing, int]] = {}
        self._weights = self._own(likeliest[: self._width])
        if corpus.neighbour and self._weights:
            self._add_neighbours(corpus.neighbour)
        self._add_speakers()
        if corpus.origin:
            turns = last._of_turns if last else Weighing(corpus.origin.turns, query, matcher)
            self._of_turns: Weighing = turns.wider() if self._scale == _GROWTH else turns
            self._add_turns(corpus.origin, self._of_turns)

    def wider(self) -> "Weighing":
        return self if self.is_whole else Weighing(self._corpus, self._query, self._matcher, self)

    def best(self) -> dict[int, float]:
        """The weights, best first, of those that no record which it left out should outrank."""
        weights = {
            at: weight / 2 if self._details[at].demotion else weight
            for at, weight in self._weights.items()
            if weight
        }
        best = _best_first(weights)[: None if self.is_whole else self._width]
        return {at: weights[at] for at in best}

    def reasons(self, position: int) -> list[str]:
        found = [*self._matches.reasons(position), *self._notes[position]]
        if lender := self._turns.get(position):
            of_turn = lender[0].reasons(lender[1])
            found += [f"its message {reason}" for reason in of_turn if reason not in found]
        if demotion := self._details[position].demotion:
            found.append(f"counts half, since {demotion}")
        return list(dict.fromkeys(found))

    def _usable(self, positions: list[int]) -> list[int]:
        if (only := self._corpus.only) is None:
            return positions
        usable = {at for (at,) in _rows(only, positions)}
        return [at for at in positions if at in usable]

    def _own(self, positions: Iterable[int]) -> dict[int, float]:
        """Each one's weight by its own text. A word counts for a little less in a long one."""
        corpus, wanted, details = self._corpus, list(positions), self._details
        if new := [at for at in wanted if at not in details]:
            is_question = f"instr(substr({corpus.text}, -80), '?')" if corpus.neighbour else "0"
            columns = f"length({corpus.text})", corpus.speaker, corpus.demotion, is_question
            rows = _rows(corpus.records, new, *columns)
            details |= {row[0]: _Details._make(row[1:]) for row in rows}
        weights = self._matches.weights
        return {
            at: weights.get(at, 0) * (100 / (details[at].length + 20)) ** 0.2
            for at in wanted
            if at in details
        }

    def _add_neighbours(self, neighbour: Callable[[int], str]) -> None:
        """Only a reply, or what was replied to, can match by its neighbour alone."""
        details, matched = self._details, self._matches.weights
        rows = _rows(self._corpus.records, list(self._weights), *map(neighbour, _NEIGHBOURS))
        pairs = [
            (lender, step, at)
            for lender, *around in rows
            for step, at in zip(_NEIGHBOURS, around, strict=True)
            if at and (abs(step) == 1 or at in matched)
        ]
        own = self._weights | self._own({at for _, _, at in pairs} - self._weights.keys())
        self._weights = weights = dict(own)
        for lender, step, at in pairs:
            is_reply = (
                abs(step) == 1 and at in own and details[at].speaker != details[lender].speaker
            )
            if is_reply or own.get(at):
                is_answer = is_reply and step == 1 and details[lender].is_question
                share, reason = _ANSWER if is_answer else _NEIGHBOURS[step]
                weights[lender] -= own[lender] * (1 - _QUESTION) if is_answer else 0
                weights[at] += share * own[lender]
                self._notes[at].append(reason)

    def _add_speakers(self) -> None:
        words = read_query(self._query)
        speakers = {details.speaker for details in self._details.values()}
        named = {name for name in speakers if name and not words.keys().isdisjoint(_terms(name))}
        for at in self._weights if named else ():
            if (speaker := self._details[at].speaker) in named:
                self._weights[at] *= _SPEAKER
                self._notes[at].append(f"is by or about {speaker}, whom the query names")

    def _add_turns(self, origin: Origin, turns: "Weighing") -> None:
        lenders = turns.best()
        by_turn = defaultdict(list)
        for turn, at in self._corpus.records.db.execute(origin.links, list(lenders)):
            by_turn[turn].append(at)
        own = self._own({at for found in by_turn.values() for at in found}) | self._weights
        lent: dict[int, float] = {}
        for turn, found in by_turn.items():
            best = max(found, key=lambda at: (own[at], not self._details[at].demotion, -at))
            for at in found:
                weight = lenders[turn] * (1 if at == best else _FURTHER_FACT)
                if weight > lent.get(at, 0):
                    lent[at], self._turns[at] = weight, (turns, turn)
        # Turns are dear to weigh, so they get one more round, and none if they repeat a few facts.
        is_fruitful = self._corpus.only is None and len(lent) >= len(lenders) * _LEAST_YIELD
        if self._scale == 1 and not turns.is_whole and is_fruitful:
            self.is_whole = False
        self._weights = {
            at: (1 - _TURN) * own[at] + _TURN * max(lent.get(at, 0), own[at] * _ALONE)
            for at in self._usable(list(own))
        }


def _rows(records: Listing[Any], positions: list[int], *columns: str) -> list[Any]:
    """The position and these columns of each that is among `records`."""
    query = f"""SELECT {", ".join(("position", *columns))}
        FROM (SELECT value AS wanted FROM json_each(?))
        CROSS JOIN {records.kind.table} ON position = wanted WHERE {records.condition}"""
    return records.db.execute(query, positions, *records.values).fetchall()


def _best_first(weights: dict[int, float]) -> list[int]:
    """The newer of two that tie comes first."""
    return sorted(sorted(weights, reverse=True), key=weights.__getitem__, reverse=True)


@lru_cache
def _terms(name: str) -> tuple[str, ...]:
    return tuple(terms_of(name))
