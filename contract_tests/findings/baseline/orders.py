"""The order that a deployment keeps in a list, where no rule says what it should be."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from enum import StrEnum
from math import factorial
from typing import Any

from memock.contract_tests.findings.baseline.survey import Sample, Tally, has_format
from memock.contract_tests.findings.exchange import Exchange

_ODDS = 100
"""Against lists in no order looking sorted by chance. One list needs five different values."""


class Direction(StrEnum):
    ASCENDING = "ascending"
    DESCENDING = "descending"


def direction_of(tally: Tally) -> Direction | None:
    """That in which every list is sorted by this field, if that is too much for chance."""
    lists = _lists(tally)
    if _odds(lists) >= _ODDS:
        for direction in Direction:
            if all(
                keys == sorted(keys, reverse=direction is Direction.DESCENDING) for keys in lists
            ):
                return direction
    return None


def plain_samples(tally: Tally) -> list[Sample]:
    """The items of lists that no parameter can have sorted, and that do not depend on timing."""
    return [s for s in tally.samples if s.list_id is not None and _is_plain(s.reply)]


def _is_plain(reply: Exchange) -> bool:
    return not (reply.is_own or reply.where or reply.query.keys() - reply.ids.keys())


def _lists(tally: Tally) -> list[list[float]]:
    lists = defaultdict(list)
    for sample in plain_samples(tally):
        if (key := _key(tally.name, sample.fields.get(tally.name))) is not None:
            lists[sample.list_id].append(key)
    return list(lists.values())


def _key(name: str, value: Any) -> float | None:
    if isinstance(value, str) and has_format(value, "date-time"):
        with suppress(ValueError):
            return datetime.fromisoformat(value).timestamp()
    return value if name == "score" and type(value) in (int, float) else None


def _odds(lists: Iterable[list[float]]) -> int:
    """A value counts once, since an order that is arbitrary may still be the same in each reply."""
    odds, seen = 1, set[float]()
    for keys in sorted(lists, key=len, reverse=True):
        odds *= factorial(len(set(keys) - seen))
        seen.update(keys)
    return odds
