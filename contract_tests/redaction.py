"""Takes credentials out of text that came from a deployment."""

import base64
import json
import re
from collections.abc import Iterator, Mapping
from itertools import groupby
from urllib.parse import quote

_PIECE = 12
"""So many characters of a secret count as the secret, since servers echo keys cut short."""
_SHORT = 8
"""A shorter secret is hidden only as a whole word, or a key like `k` would garble everything."""


class Redactor:
    def __init__(self, secrets: Mapping[str, str]) -> None:
        """Each secret is replaced by `$` and its name here."""
        self._patterns = {name: _pattern(secret) for name, secret in secrets.items() if secret}

    def __call__(self, text: str) -> str:
        owners: list[str | None] = [None] * len(text)
        for name, pattern in self._patterns.items():
            for match in pattern.finditer(text):
                owners[slice(*match.span(1))] = [name] * len(match[1])
        runs = groupby(zip(text, owners, strict=True), key=lambda pair: pair[1])
        return "".join(f"${name}" if name else "".join(c for c, _ in run) for name, run in runs)


def _pattern(secret: str) -> re.Pattern[str]:
    pieces = set()
    for form in _forms(secret):
        if len(form) < _SHORT:
            pieces.add(rf"(?<![^\W_]){re.escape(form)}(?![^\W_])")
        else:
            starts = range(max(len(form) - _PIECE, 0) + 1)
            pieces.update(re.escape(form[start : start + _PIECE]) for start in starts)
    # The lookahead lets pieces overlap.
    return re.compile(f"(?=({'|'.join(sorted(pieces, key=len, reverse=True))}))", re.IGNORECASE)


def _forms(secret: str) -> Iterator[str]:
    """A header's value may be a scheme and a token, of which a server echoes only the token."""
    for text in (secret, secret.split()[-1]):
        yield from (text, json.dumps(text)[1:-1], quote(text, safe=""))
    for start in range(3) if len(secret) >= _SHORT else ():
        # Inside longer base64, a secret may begin at any of three offsets.
        whole_groups = secret[start:][: (len(secret) - start) // 3 * 3]
        yield base64.b64encode(whole_groups.encode()).decode()
