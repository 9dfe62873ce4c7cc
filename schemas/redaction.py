"""Takes credentials out of text that came from a deployment."""

import base64
import json
from collections.abc import Iterator, Mapping
from itertools import groupby
from urllib.parse import quote

SHORT = 8
"""A shorter secret is hidden only as a whole word, or a key like `k` would garble everything."""
_PIECE = 12
"""So many characters of a secret count as the secret, since servers echo keys cut short."""


class Redactor:
    def __init__(self, secrets: Mapping[str, str]) -> None:
        """Each secret is replaced by `$` and its name here."""
        self._pieces: dict[int, dict[str, str]] = {}
        """By length, the name of the secret that each is a piece of."""
        self._halves: set[str] = set()
        for name, secret in secrets.items():
            self.add(name, secret)

    def add(self, name: str, secret: str) -> None:
        for form in map(_lower, _forms(secret)) if secret.strip() else ():
            size = min(len(form), _PIECE)
            self._pieces.setdefault(size, {}).update(dict.fromkeys(_windows(form, size), name))
            self._halves.update(_windows(form, (size + 1) // 2))

    def __call__(self, text: str) -> str:
        lower = _lower(text)
        found = [
            (start, size, name)
            for size, pieces in self._pieces.items()
            for start in self._starts(lower, size)
            if (name := pieces.get(lower[start : start + size]))
            and (size >= SHORT or _is_word(text, start, start + size))
        ]
        if not found:
            return text
        owners: list[str | None] = [None] * len(text)
        for start, size, name in found:
            owners[start : start + size] = [name] * size
        runs = groupby(zip(text, owners, strict=True), key=lambda pair: pair[1])
        return "".join(f"${name}" if name else "".join(c for c, _ in run) for name, run in runs)

    def _starts(self, text: str, size: int) -> Iterator[int]:
        """Where a piece may start. Each covers one of these probes, so most text is passed over."""
        half = (size + 1) // 2
        for probe in range(0, len(text), size - half + 1):
            if text[probe : probe + half] in self._halves:
                yield from range(max(probe + half - size, 0), probe + 1)


def _windows(text: str, size: int) -> Iterator[str]:
    return (text[start : start + size] for start in range(len(text) - size + 1))


def _lower(text: str) -> str:
    """Of the same length, which only this one letter would change."""
    return text.replace("\N{LATIN CAPITAL LETTER I WITH DOT ABOVE}", "i").lower()


def _is_word(text: str, start: int, end: int) -> bool:
    return not (text[start - 1 : start].isalnum() or text[end : end + 1].isalnum())


def _forms(secret: str) -> Iterator[str]:
    """A header's value may be a scheme and a token, of which a server echoes only the token."""
    for text in (secret, secret.split()[-1]):
        yield from (text, json.dumps(text)[1:-1], quote(text, safe="", errors="replace"))
    for start in range(3) if len(secret) >= SHORT else ():
        # Inside longer base64, a secret may begin at any of three offsets.
        whole_groups = secret[start:][: (len(secret) - start) // 3 * 3]
        yield base64.b64encode(whole_groups.encode(errors="replace")).decode()
