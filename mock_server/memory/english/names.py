"""Finds names by their capital letters."""

import re
from functools import cache

from memock.mock_server.memory.english.lexicon import FUNCTION_WORDS, listed, words_of

_TITLES = "|".join(sorted(map(str.title, listed("titles"))))
_LINKS = "|".join(sorted(listed("name_links"), key=lambda link: (-len(link), link)))
_PART = r"(?!I\b)[A-ZÀ-Þ][\w&-]*"
_NAME = re.compile(
    rf"(?<![\w'@/-])(?:(?:{_TITLES})\. )?{_PART}(?: (?:(?:{_LINKS}) )?{_PART}){{0,5}}"
)
_MORE = re.compile(rf"(?: (?:for|and|on)(?: the)?(?: {_PART}){{1,3}}){{1,2}}")
_INSTITUTIONS, _CALENDAR = listed("institutions"), listed("calendar")
_NO_NAMES = listed("no_names", "calendar", "pleasantries") | FUNCTION_WORDS
_NO_SUBJECTS = FUNCTION_WORDS - {"will", "may"} | listed("suppositions", "time_words") | {"please"}


def name_at(text: str, start: int = 0) -> str:
    """The name that starts there, or nothing."""
    if not (found := _NAME.match(text, start)):
        return ""
    words = words_of(found[0])
    # "Centre for Disease Control" goes on, and "Oxford College and Bob" does not.
    is_open = words[-1] in _INSTITUTIONS or (words[0] in _INSTITUTIONS and "of" in words)
    more = _MORE.match(text, found.end()) if is_open else None
    is_part = more and ("of" in words or more[0].startswith((" for", " on")))
    return found[0] + more[0] if more and is_part else found[0]


def opening_name(text: str) -> str:
    """Any word has a capital there, so this may be no name."""
    name = name_at(text)
    return "" if name.partition(" ")[0].lower() in _NO_SUBJECTS else name


def later_names(text: str, start: int = 0) -> list[str]:
    """Those that follow a word. A day or a month is none."""
    names = []
    while found := _NAME.search(text, start):
        name, before = name_at(text, found.start()), text[max(found.start() - 2, 0) : found.start()]
        if not (before[1:] == " " and (before[0].isalnum() or before[0] == ",")):
            start = found.start() + len(name.partition(" ")[0])
            continue
        names += [name] * (name.lower() not in _CALENDAR)
        start = found.start() + len(name)
    return names


def may_be_name(phrase: str) -> bool:
    """Even in lower case, as people type them."""
    words = words_of(phrase)
    if not words or any(word.isdecimal() for word in words):
        return False
    if phrase[0].isupper():
        return phrase.lower() not in _CALENDAR
    is_verb = len(words[0]) > 5 and words[0].endswith("ed")
    return len(words) <= 3 and not is_verb and _NO_NAMES.isdisjoint(words)


def is_given_name(name: str) -> bool:
    """Whether a name is a person's: it has a title, or is one common first name."""
    first, *rest = words_of(name) or [""]
    return first in ("dr", "mr", "mrs", "ms", "prof") or (not rest and first in _first_names())


@cache
def _first_names() -> set[str]:
    from faker.providers.person.en_US import Provider

    return {name.lower() for name in Provider.first_names}
