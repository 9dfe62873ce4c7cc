"""Makes a failing request as much like the ordinary one as it can be, and still fail.

Hypothesis's shrinker knows only the cases that it drew, and takes no limit on its requests.
"""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

from memock.contract_tests.checks.generated.drafts import ABSENT, Draft

Fails = Callable[[Any], bool]

_INTEGER = re.compile(r"-?[1-9][0-9]{0,400}")


def shrink(draft: Draft, ordinary: Draft, fails: Callable[[Draft], bool]) -> Draft:
    """`fails` sends a request. Once it is out of requests, it must say no to all."""
    draft = _simplest(draft, [ordinary, draft.carrying(ordinary.body)], fails)
    for name in sorted({*draft.parameters, *ordinary.parameters}):
        draft = _simplest(draft, [draft.having({name: ordinary.parameters.get(name, ())})], fails)
    draft = draft.carrying(_value(draft.body, ordinary.body, lambda b: fails(draft.carrying(b))))
    for name, texts in draft.parameters.items():
        if texts != ordinary.parameters.get(name):
            values = [int(text) if _INTEGER.fullmatch(text) else text for text in texts]
            attempt = partial(_with_values, draft, name)
            draft = attempt(_value(values, ABSENT, _through(attempt, fails)))
    return draft


def _with_values(draft: Draft, name: str, values: list[Any]) -> Draft:
    return draft.having({name: tuple(map(str, values))})


def _through(build: Callable[[Any], Any], fails: Fails) -> Fails:
    return lambda part: fails(build(part))


def _simplest(value: Any, candidates: list[Any], fails: Fails) -> Any:
    return next(filter(fails, candidates), value)


def _value(value: Any, ordinary: Any, fails: Fails) -> Any:
    if _is_same(value, ordinary):
        return value
    if isinstance(value, dict):
        return _object(value, ordinary if isinstance(ordinary, dict) else {}, fails)
    if isinstance(value, list):
        items = _shortest(value, fails)
        for index, item in enumerate(items):
            items[index] = _value(item, ABSENT, _through(partial(_with_item, items, index), fails))
        return items
    if isinstance(value, str):
        text = _shortest(value, fails)
        return _simplest(text, ["a" * len(text)], fails)
    if isinstance(value, bytes):
        return _shortest(value, fails)
    if type(value) in (int, float):
        return _number(value, fails)
    return value


def _object(value: dict[str, Any], ordinary: dict[str, Any], fails: Fails) -> dict[str, Any]:
    """Whole fields go first, since each is one request, and a value may take dozens."""
    for name in [*value, *(name for name in ordinary if name not in value)]:
        value = _simplest(value, [_with_field(value, name, ordinary.get(name, ABSENT))], fails)
    for name, item in value.items():
        attempt = partial(_with_field, value, name)
        value = attempt(_value(item, ordinary.get(name, ABSENT), _through(attempt, fails)))
    return value


def _with_field(value: dict[str, Any], name: str, item: Any) -> dict[str, Any]:
    return {key: each for key, each in (value | {name: item}).items() if each is not ABSENT}


def _with_item(items: list[Any], index: int, item: Any) -> list[Any]:
    return [*items[:index], item, *items[index + 1 :]]


def _is_same(one: Any, other: Any) -> bool:
    """To Python, True is 1."""
    return repr(one) == repr(other)


def _shortest(items: Any, fails: Fails) -> Any:
    """The shortest start that fails, and then the shortest end of that."""
    start = items[: _least(len(items), lambda size: fails(items[:size]))]
    if not (start and fails(start[1:])):
        return start
    return start[len(start) - _least(len(start) - 1, lambda n: fails(start[len(start) - n :])) :]


def _number(number: float, fails: Fails) -> float:
    if isinstance(number, float) and not (abs(number) < 2**1024 and fails(int(number))):
        return number
    sign, size = (-1 if number < 0 else 1), abs(int(number))
    # The number of bits comes first, since to halve 2**63 down to 1 would use up the requests.
    bits = _least(size.bit_length(), lambda bits: fails(sign * (2**bits - 1)))
    floor = 2**bits // 2
    if fails(sign * floor):
        return int(sign * floor)
    top = min(size, 2**bits - 1)
    return int(sign * (floor + _least(top - floor, lambda more: fails(sign * (floor + more)))))


def _least(known: int, fails: Callable[[int], bool]) -> int:
    """By halving, from a size that is known to fail. Whatever it gives has failed."""
    passed = -1
    while known - passed > 1:
        middle = (passed + known) // 2
        passed, known = (passed, middle) if fails(middle) else (middle, known)
    return known
