"""Reads the word lists."""

import re
import tomllib
from collections.abc import Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Any

_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)?")


class Words(frozenset[str]):
    """Words and phrases in lower case. A phrase has spaces."""

    @cached_property
    def _lengths(self) -> dict[str, list[int]]:
        """Of the entries that start with each word, longest first."""
        found: dict[str, list[int]] = {}
        for entry in sorted(self, key=len, reverse=True):
            found.setdefault(entry.partition(" ")[0], []).append(entry.count(" ") + 1)
        return found

    def length_at(self, words: Sequence[str], start: int = 0) -> int:
        """How many words the longest entry has that starts there."""
        for length in self._lengths.get(words[start], ()) if start < len(words) else ():
            if " ".join(words[start : start + length]) in self:
                return min(length, len(words) - start)
        return 0

    def occur_in(self, words: Sequence[str]) -> bool:
        return any(
            self.length_at(words, n) for n, word in enumerate(words) if word in self._lengths
        )


def read_data(beside: str, name: str) -> dict[str, Any]:
    return tomllib.loads(Path(beside).with_name(name).read_text("utf-8"))


def entries(text: str) -> list[str]:
    return [entry.replace("_", " ") for entry in text.split()]


@cache
def listed(*names: str) -> Words:
    """The entries of these lists in words.toml."""
    return Words(entry for name in names for entry in entries(_DATA[name]))


def forms(name: str) -> list[list[str]]:
    """Of a list whose entries are the forms of one word each."""
    return [entry.split() for entry in entries(_DATA[name])]


def words_of(text: str) -> list[str]:
    return _WORD.findall(text.lower())


_DATA = read_data(__file__, "words.toml")
SPELLINGS: dict[str, str] = _DATA["spellings"]
DETERMINERS, PREPOSITIONS = listed("determiners"), listed("prepositions")
SUBJECTS, PRONOUNS, CONJUNCTIONS = listed("subjects"), listed("pronouns"), listed("conjunctions")
FUNCTION_WORDS = listed(
    *("determiners", "subjects", "pronouns", "prepositions", "conjunctions"),
    *("modals", "auxiliaries", "other_function_words", "adverbs"),
)
