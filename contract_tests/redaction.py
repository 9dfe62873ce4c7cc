"""Takes credentials out of text that came from a deployment."""

import base64
import json
import string
from collections.abc import Iterator, Mapping
from itertools import groupby
from urllib.parse import quote

SHORT = 8
"""A shorter secret is hidden only as a whole word, or a key like `k` would garble everything."""
_PIECE = 12
"""So many characters of a secret count as the secret, since servers echo keys cut short."""
_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)  # which keeps the length


class Redactor:
    def __init__(self, secrets: Mapping[str, str]) -> None:
        """Each secret is replaced by `$` and its name here."""
        self._pieces: dict[int, dict[str, str]] = {}
        """By length, the name of the secret that each is a piece of."""
        for name, secret in secrets.items():
            self.add(name, secret)

    def add(self, name: str, secret: str) -> None:
        for form in _forms(secret) if secret.strip() else ():
            size, form = min(len(form), _PIECE), form.translate(_LOWER)
            pieces = (form[start : start + size] for start in range(len(form) - size + 1))
            self._pieces.setdefault(size, {}).update(dict.fromkeys(pieces, name))

    def __call__(self, text: str) -> str:
        lower = text.translate(_LOWER)
        found = [
            (start, size, name)
            for size, pieces in list(self._pieces.items())
            for start in range(len(text) - size + 1)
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
