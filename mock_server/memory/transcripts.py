"""Finds the speakers of a `message` episode, whose lines read `NAME (ROLE): TEXT`."""

import re
from collections.abc import Callable, Iterator

Turn = tuple[str | None, str | None, str]
"""A speaker's name, role and text."""

_LABEL = re.compile(r"(?m)^([^\W\d][\w .'-]{0,40}?)(?: \((\w+)\))?: (?=(.*))")
_HEADING = re.compile(r"(?i:note|update|subject|step|tip|example|fyi|ps)\b|.* [a-z]")
_FIRST_PERSON = re.compile(r"\b(?:i|my)\b", re.IGNORECASE)


def turns(text: str, is_known: Callable[[str], bool]) -> Iterator[Turn]:
    """A label with no role may be a heading, as in "Allergies: nuts", and then stays in the text.

    It is a speaker if `is_known` says so, or if it looks like a name and its line says "I".
    """
    name, role, start = None, None, 0
    for label in _LABEL.finditer(text):
        is_someone = _FIRST_PERSON.search(label[3]) and not _HEADING.match(label[1])
        if label[2] or is_known(label[1]) or is_someone:
            yield name, role, text[start : label.start()]
            name, role, start = label[1], label[2] and label[2].lower(), label.end()
    yield name, role, text[start:]
