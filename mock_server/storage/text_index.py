"""Turns text into the terms of an FTS5 index, and a question into a query on it.

Each term starts with a number for its scope, such as one user's graph. So a search reads that
scope's entries alone, and a word is rare or common by what that scope holds.
"""

import re
import unicodedata
import zlib
from collections.abc import Iterator

_TOKENIZER = "porter ascii"
"""It stems English words, and otherwise leaves our terms as they are."""

_MOST_QUERY_TERMS = 256
_MOST_CHARACTERS = 200_000
_STRETCH = re.compile(".{1,1000}", re.DOTALL)
"""Text is normalised a stretch at a time, since a run of accents costs the square of its length."""
# Thai, Lao, Myanmar, Khmer, kana, Han and Hangul do not mark the end of a word with a space.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_PIECE = re.compile(f"([{_UNSPACED}]+)|[^ {_UNSPACED}]+")
_ACCENT = re.compile("[\u0300-\u036f]")
_COMMON_WORD = re.compile(
    "a|about|am|an|and|are|at|be|can|d|did|do|does|for|how|i|in|is|it|ll|m|me|my|of|on|or|s|should"
    "|t|that|the|this|to|ve|was|what|when|where|which|who|why|with|you|your"
)


def searchable(table: str, scope_column: str, *columns: str) -> str:
    """SQL for an FTS5 index of these columns, named TABLE_terms, that follows the table."""
    text = " || ' ' || ".join(f"new.{column}" for column in columns)
    index = f"""INSERT OR REPLACE INTO {table}_terms (rowid, terms)
        VALUES (new.position, index_terms(new.{scope_column}, {text}))"""
    return f"""
        CREATE VIRTUAL TABLE {table}_terms USING fts5 (terms, tokenize = '{_TOKENIZER}');
        CREATE TRIGGER {table}_added AFTER INSERT ON {table} BEGIN {index}; END;
        CREATE TRIGGER {table}_changed AFTER UPDATE OF {", ".join(columns)} ON {table}
            BEGIN {index}; END;
        CREATE TRIGGER {table}_deleted AFTER DELETE ON {table}
            BEGIN DELETE FROM {table}_terms WHERE rowid = old.position; END;
    """


def index_terms(scope: str, text: str) -> str:
    return " ".join(_terms(scope, text))


def match_query(scope: str, text: str) -> str:
    """Matches any word of `text`, none of which can be an operator. Empty if it has no word."""
    terms = list(dict.fromkeys(_terms(scope, text)))[:_MOST_QUERY_TERMS]
    return " OR ".join(f'"{term}"' for term in terms)


def _terms(scope: str, text: str) -> Iterator[str]:
    # Digits and an x hold no vowel, so they do not change how a word is stemmed.
    prefix = f"{zlib.crc32(scope.encode())}x"
    words = "".join(map(_plain_words, _STRETCH.findall(text, 0, _MOST_CHARACTERS)))
    for piece in _PIECE.finditer(words):
        if run := piece[1]:
            yield from (prefix + character for character in run)
            yield from (prefix + run[i : i + 2] for i in range(len(run) - 1))
        elif not _COMMON_WORD.fullmatch(piece[0]):
            yield prefix + piece[0]


def _plain_words(text: str) -> str:
    plain = unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFKD", text)))
    return "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in plain.casefold())
