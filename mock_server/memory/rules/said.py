"""Links a statement that no rule understands to the names in it."""

import re

from memock.mock_server.memory.english.lexicon import listed, words_of
from memock.mock_server.memory.english.names import later_names, opening_name
from memock.mock_server.memory.english.third_person import FIRST_PERSON
from memock.mock_server.memory.english.verbs import FINITE, is_past
from memock.mock_server.memory.extraction import Statement

_AFTER_NAME = re.compile(r"'s |, an? | and [A-Z]| (\w+)")
_CALENDAR = listed("calendar")


def as_said(
    sentence: str, source: str, speaker: str | None, wants_names: bool = False
) -> Statement:
    """It links the first two of the speaker and the names in `source`, which is what was typed."""
    found = _all_names(source, speaker) if wants_names else [speaker, *later_names(source)]
    names = filter(None, found)
    return Statement(sentence, subject=next(names, None), target=next(names, None))


def _all_names(source: str, speaker: str | None) -> list[str | None]:
    """The first words may be a name, and talk of others leaves out its speaker."""
    first = _subject(source)
    names = [name for name in (first, *later_names(source, len(first))) if name]
    is_of_others = (first or len(names) > 1) and FIRST_PERSON.isdisjoint(words_of(source))
    return [None if is_of_others else speaker, *names]


def _subject(source: str) -> str:
    name = opening_name(source)
    if not (after := _AFTER_NAME.match(source, len(name))) or name.lower() in _CALENDAR:
        return ""
    verb = after[1]
    return name if not verb or verb.endswith("s") or verb in FINITE or is_past(verb) else ""
