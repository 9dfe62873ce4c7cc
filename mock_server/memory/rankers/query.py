"""Turns a query into the words to look for, each with the others that may stand for it."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache

from memock.mock_server.memory.english.lexicon import (
    FUNCTION_WORDS,
    entries,
    forms,
    read_data,
)
from memock.mock_server.memory.english.verbs import base_of, with_s
from memock.mock_server.storage.text_index import tag, terms_of

_MOST_WORDS = 256
_MOST_WIDENED = 12
"""A long query has words enough, and each other form costs a look-up."""
_NAME = re.compile(r"(?<=[a-z] )[A-Z][A-Za-z]+")
"""Inside a sentence, a capital shows that "Will" or "US" is no stop word."""
_SUFFIX = re.compile(
    r"(?<=[a-z]{5})(?:[ai]bility|ation|ition|[ae]nc[ey]|ical|ment|ness|ship|ian|is[mt]|ity|ion|ing"
    r"|ive|ous|ful|age|[ae]nt|i[ce]|al|[eo]r|ed|[ey])s?$"
)


@dataclass(frozen=True)
class Form:
    """One way for a record to match a word of the query."""

    terms: tuple[str, ...]
    share: float
    reason: str
    is_prefix: bool = False
    is_tag: bool = False

    @property
    def is_own(self) -> bool:
        """The word itself, and no looser match."""
        return self.share == 1


@lru_cache(maxsize=64)
def read_query(text: str) -> dict[str, list[Form]]:
    """By word. Stop words count only if it has no others."""
    found = list(dict.fromkeys(terms_of(text)))
    names = set(terms_of(" ".join(_NAME.findall(text))))
    kept = [word for word in found if word in names or word not in _stop_words()] or found
    # A stop word may still name a topic: "What does Ada like?"
    named = [word for word in found if word not in kept and word in _topics()]
    words = {word: _forms(word, n < _MOST_WIDENED) for n, word in enumerate(kept[:_MOST_WORDS])}
    return words | {word: _topics()[word] for word in named if len(kept) < 2}


def _forms(word: str, is_widened: bool) -> list[Form]:
    irregular = _irregular()
    alike = irregular.get(word) or irregular.get(base_of(word) or "") or ()
    found = [Form(tuple(dict.fromkeys((word, *alike))), 1, f'has "{word}"')]
    root = _SUFFIX.sub("", word, count=1)
    if is_widened and len(root) >= 5 and root.isascii() and root.isalpha():
        found.append(Form((root,), 0.6, f'has a form of "{word}"', is_prefix=True))
    return found + _topics().get(word, []) * is_widened


@cache
def _data() -> dict[str, dict[str, dict[str, str]]]:
    return read_data(__file__, "topics.toml")


@cache
def _stop_words() -> set[str]:
    listed = terms_of(str(_data()["stop_words"]))
    return {*FUNCTION_WORDS, *listed} - {"may", "first", "last", "own"}


@cache
def _irregular() -> dict[str, tuple[str, ...]]:
    """The forms of a word that its stem does not find."""
    found: dict[str, tuple[str, ...]] = {}
    for base, *others in (*forms("irregular_verbs"), *forms("irregular_nouns")):
        found |= dict.fromkeys((base, with_s(base), *others), (base, *others))
    return found


@cache
def _topics() -> dict[str, list[Form]]:
    """By each of their names."""
    found: dict[str, list[Form]] = {}
    for topic in _data()["topics"].values():
        tags = tuple(map(tag, entries(topic.get("relations", "").replace("_", ""))))
        words = tuple(entries(topic.get("words", "")))
        for name in entries(topic["names"]):
            related = [
                Form(tags, 0.9, f'has a relation that "{name}" stands for', is_tag=True),
                Form(words, 0.6, f'has a word that goes with "{name}"'),
            ]
            found[name] = found[with_s(name)] = [form for form in related if form.terms]
    return found
