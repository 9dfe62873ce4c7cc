"""Turns text into the terms of an FTS5 index, and a question into a query on it.

Each term starts with a number for its scope, such as one user's graph. So a search reads that
scope's entries alone, and a word is rare or common by what that scope holds.
"""

import re
import unicodedata
import zlib
from collections.abc import Iterable, Iterator
from itertools import repeat

_TOKENIZER = "porter ascii"
"""It stems English words, and otherwise leaves our terms as they are."""

_MOST_CHARACTERS = 200_000
_STRETCH = re.compile(".{1,1000}", re.DOTALL)
"""Text is normalised a stretch at a time, since a run of accents costs the square of its length."""
# Thai, Lao, Myanmar, Khmer, kana, Han and Hangul do not mark the end of a word with a space.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_PIECE = f"([{_UNSPACED}]+)|([^ {_UNSPACED}]+)"
"""It is slow to compile, and ASCII text does not need it."""
_ACCENT = re.compile("[\u0300-\u036f]")
_NO_WORD = re.compile("[^a-z0-9]")
_COMMON_WORD = re.compile(
    "a|about|am|an|and|are|at|be|can|d|did|do|does|for|how|i|in|is|it|ll|m|me|my|of|on|or|s|should"
    "|t|that|the|this|to|ve|was|what|when|where|which|who|why|with|you|your"
)
"""They are not indexed, so a change here needs a migration."""


def searchable(table: str, scope: str, *texts: str) -> str:
    """SQL for an FTS5 index, named TABLE_terms, that follows the table.

    The scope and each text are a column's name, or SQL in which the row is called `new`.
    """
    scope, *parts = (sql if "new." in sql else f"new.{sql}" for sql in (scope, *texts))
    text = " || ' ' || ".join(parts)
    columns = dict.fromkeys(re.findall(r"new\.(\w+)", text))
    index = f"""INSERT OR REPLACE INTO {table}_terms (rowid, terms)
        VALUES (new.position, index_terms({scope}, {text}))"""
    return f"""
        CREATE VIRTUAL TABLE {table}_terms
            USING fts5 (terms, tokenize = '{_TOKENIZER}', detail = none, columnsize = 0);
        -- Each write adds a segment, and a look-up reads them all. So keep them few.
        INSERT INTO {table}_terms ({table}_terms, rank) VALUES ('crisismerge', 2);
        CREATE TRIGGER {table}_added AFTER INSERT ON {table} BEGIN {index}; END;
        CREATE TRIGGER {table}_changed AFTER UPDATE OF {", ".join(columns)} ON {table}
            BEGIN {index}; END;
        CREATE TRIGGER {table}_deleted AFTER DELETE ON {table}
            BEGIN DELETE FROM {table}_terms WHERE rowid = old.position; END;
    """


def tag(name: str) -> str:
    """A word that stands for a name, such as a relation's, and that no text has by chance."""
    return f"0x{name.lower()}"


def index_terms(scope: str, text: str) -> str:
    prefix = _prefix(scope)
    return " ".join(prefix + term for term in terms_of(text))


def any_of(scope: str, terms: Iterable[str], *, is_prefix: bool = False) -> str:
    """An FTS5 query. None of the terms, which come from `terms_of`, can be an operator."""
    prefix, star = _prefix(scope), "*" * is_prefix
    return "(" + " OR ".join(f'"{prefix}{term}"{star}' for term in terms) + ")"


def terms_of(text: str) -> Iterator[str]:
    words = "".join(map(_plain_words, _STRETCH.findall(text, 0, _MOST_CHARACTERS)))
    pieces = zip(repeat(""), words.split()) if words.isascii() else re.findall(_PIECE, words)
    for run, word in pieces:
        if run:
            yield from run
            yield from (run[i : i + 2] for i in range(len(run) - 1))
        elif not _COMMON_WORD.fullmatch(word):
            yield word


def _prefix(scope: str) -> str:
    # Digits and an x hold no vowel, so they do not change how a word is stemmed.
    return f"{zlib.crc32(scope.encode())}x"


def _plain_words(text: str) -> str:
    if text.isascii():  # the same, and much quicker
        return _NO_WORD.sub(" ", text.lower())
    plain = unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFKD", text)))
    return "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in plain.casefold())
