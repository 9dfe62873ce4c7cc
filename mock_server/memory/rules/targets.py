"""Finds the thing that a verb is about, and tells when two such things are one."""

import re

from memock.mock_server.memory.english.lexicon import PREPOSITIONS
from memock.mock_server.memory.english.names import may_be_name, name_at

_END = re.compile(
    r"[;:(!\u2013\u2014\u2600-\u2bff\U0001f000-\U0001faff]|,(?!.{0,60} and )| - "
    r"|(?:^| )(?:but|because|so|when|after|while|since|where|though|although|I|last|this|now|today"
    r"|yesterday|recently|currently|anymore|any more|any longer|again|too|instead|rather than|not"
    r"|is|are|these days|at all|a lot|as well|for good|\w+ \w+ ago)\b(?!-)"
)
_NAME_END = re.compile(r",| (?:and|with|in|at|as|for|on|from|to|near|full|part|remotely)\b")
_ARTICLE = re.compile("^(?:an?|the|to|my|our|any) ")
_REJECTED = re.compile(r"(?:\bnot|\binstead of|\brather than) (?=(.{1,60}))")
_DETAILS = PREPOSITIONS - {"of"} | {"named", "called", "every"}
_LONGEST = 6


def object_of(rest: str) -> str:
    """Of "the Hague with Bob now" it is "Hague with Bob"."""
    phrase = _END.split(rest, maxsplit=1)[0]
    return " ".join(_ARTICLE.sub("", phrase).split()[:_LONGEST]).rstrip(".,")


def as_name(rest: str) -> str | None:
    """Of "the Hague with Bob now" it is "Hague". Of "a small flat" there is none."""
    bare = rest.removeprefix("the ")
    if name := name_at(bare):
        is_version = re.match(r" \d+\.\d", bare[len(name) :])
        return name if may_be_name(name) and not is_version else None
    name = _NAME_END.split(_END.split(rest, maxsplit=1)[0], maxsplit=1)[0]
    return name if may_be_name(name.removeprefix("new ")) else None


def rejected_in(predicate: str) -> list[str]:
    """Of "like tea, not coffee" it is coffee."""
    found = (
        m[1] for m in _REJECTED.finditer(predicate[:500]) if m.start() > predicate.find(" ") + 1
    )
    return [target for rest in found if (target := object_of(rest))]


def covers(general: str, specific: str) -> bool:
    """ "cat" covers "black cat" and "cat named Miso", but "nuts" not "eggs and nuts"."""
    wanted, words = _singular(general), _singular(specific)
    end = next((n for n, word in enumerate(words) if n and word in _DETAILS), len(words))
    is_kind = general.islower() and "and" not in words and "," not in specific
    return words == wanted or (is_kind and wanted in (words[:end][-len(wanted) :], words[:end]))


def _singular(phrase: str) -> list[str]:
    return [
        word.removesuffix("s") if len(word) > 4 or word not in _DETAILS else word
        for word in phrase.casefold().split()
    ]
