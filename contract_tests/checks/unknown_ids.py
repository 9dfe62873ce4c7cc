"""Makes an id that names nothing. It fits its schema, so that it reaches the same route."""

import math
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from random import Random
from typing import Any

from rstr.xeger import Xeger

from memock.schemas.bundle import JsonObject
from memock.schemas.contract import Operation

_TEXT = "memock-no-such-id"
_UUID = "00000000-0000-4000-8000-000000000000"
_LARGE = 2**31 - 1
"""The most that a database's usual integer column holds."""
_LONGEST = 1000
_BY_FORMAT = {
    "uuid": _UUID,
    "email": f"{_TEXT}@example.com",
    "uri": f"urn:memock:{_TEXT}",
    "date": "1901-01-01",
    "date-time": "1901-01-01T00:00:00Z",
    "ipv4": "192.0.2.254",
    "ipv6": "2001:db8::fffe",
}


def unknown_id(operation: Operation, name: str) -> str:
    """Where every value that fits is known, as for an `enum`, it is one that does not fit."""
    if not (parameter := operation.parameters.get(name)):
        return _TEXT
    texts = (text for branch in parameter.schema.branches for text in _candidates(branch.node))
    return next(
        (text for text in texts if text.strip(".") and not parameter.read([text])[1]), _TEXT
    )


def _candidates(rules: JsonObject) -> Iterator[str]:
    yield _BY_FORMAT.get(rules.get("format", ""), _TEXT)
    shortest, longest = min(rules.get("minLength", 0), _LONGEST), rules.get("maxLength", _LONGEST)
    for text in (_TEXT, _TEXT.replace("-", ""), _UUID):
        yield text.ljust(int(shortest), "0")[: int(longest)]
    high = min(rules.get("maximum", _LARGE), rules.get("exclusiveMaximum", math.inf) - 1, _LARGE)
    step = rules.get("multipleOf", 1)
    yield str(int(high // step * step))
    yield str(int(max(rules.get("minimum", 0), rules.get("exclusiveMinimum", 0))) + _LARGE)
    for repeats in (16, 8, 4, 64) if "pattern" in rules else ():
        with suppress(re.error, LookupError, ValueError), warnings.catch_warnings(action="ignore"):
            yield Xeger(_Last(), star_plus_limit=repeats).xeger(rules["pattern"])


class _Last(Random):
    """Takes the last letter or digit and the most repeats, since real ids start from the first."""

    def choice(self, options: Any) -> Any:
        if not isinstance(options[0], str):
            return options[-1]
        return max(options, key=lambda letter: (letter.isascii() and letter.isalnum(), letter))

    def randint(self, a: int, b: int) -> int:
        return b
