"""What the statements of an episode say of the sort of thing that a node is."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property

from memock.mock_server.memory.extraction import Statement

PERSON = "Person"

_ENDING = re.compile(r"(?<=\w{3})(?:ies|ied|ing|es|ed|e|y|(?<!s)s)$")
_TYPE_KEYS = ("type", "kind", "label", "category", "role", "entity_type")
_AS_A_FIRM = (
    "NAME (?:is based|is headquartered|was founded|acquired|launched|released|sells|builds|employs)"
)
_OF_PEOPLE = re.compile("(?:NOT_)?(?:LIVES_IN|WORKS_AT|LIKES|ALLERGIC_TO)")


def stems(text: str) -> list[str]:
    """Crude, but the same for "study", "studies" and "studied"."""
    return [_ENDING.sub("", word) for word in re.findall(r"[^\W_]+", text.casefold())]


KINDS = {
    PERSON: stems(
        "person people individual human someone somebody anyone contact customer client employee"
        " member user author student teacher professor doctor patient engineer manager traveler"
        " official executive journalist president mayor ceo dr mr mrs ms"
    ),
    "Organization": stems(
        "organization organisation company business institution employer firm corporation agency"
        " group team brand vendor outlet university college school hospital bank"
        " inc ltd corp llc gmbh"
    ),
    "Location": stems("location place city town country region destination address street"),
}
"""Words for each kind, the most general first. The last two keys are Zep's default labels."""
THINGS = stems("thing object item product topic concept")
"""The most general words for what is of none of those kinds."""


def kind_of(words: Iterable[str]) -> str | None:
    return next((kind for word in words for kind, known in KINDS.items() if word in known), None)


class Clues:
    def __init__(self, name: str | None, statements: Sequence[Statement]) -> None:
        """None names the owner of the graph."""
        self._name = name or ""
        self._as_subject = [s for s in statements if name and s.subject == name]
        self._as_target = [s for s in statements if name and s.target == name]
        both = (*self._as_subject, *self._as_target)
        text = "\n".join(s.sentence for s in both if not s.attributes)
        self._text = re.sub(rf"(?<!\w){re.escape(self._name)}(?!\w)", "NAME", text) if name else ""
        """Its sentences, with NAME in its place."""
        self.fields = {key for statement in self._as_subject for key in statement.attributes}
        self.ends = {(s.relation, "source") for s in self._as_subject}
        self.ends |= {(s.relation, "target") for s in self._as_target}
        # A value in JSON is no name, whatever its case.
        is_capitalised = bool(text) and self._name[:1].isupper()
        self.is_name = not name or bool(self._as_subject) or is_capitalised

    @cached_property
    def descriptions(self) -> list[set[str]]:
        """The words that it is called by, the surest first."""
        phrases = [
            *(str(s.attributes.get(key, "")) for s in self._as_subject for key in _TYPE_KEYS),
            *(key for statement in self._as_target for key in statement.attributes),
        ]
        if self.is_name:
            noun = r"(?:(?! (?:at|of|in|for|from|with|who|that|and)\b) [\w-]+){1,4}"
            phrases += self._find(rf"NAME(?:,| is| was| works as) (?:an?|the|our)({noun})")
            phrases += [self._name] if " " in self._name else []
            phrases += self._find(r"(\w+) NAME")
        return [set(words) for phrase in phrases if (words := stems(phrase))]

    @cached_property
    def kind(self) -> str | None:
        by_rule = next((s.target_label for s in self._as_target if s.target_label), None)
        if told := by_rule or kind_of(w for words in self.descriptions for w in sorted(words)):
            return told
        if not self.is_name:
            return None
        if self._find("(?:at|for|founded|joined|acquired) NAME") or self._find(_AS_A_FIRM):
            return "Organization"
        if self._find("(?:in|near|visited) NAME"):
            return "Location"
        return PERSON if any(_OF_PEOPLE.fullmatch(s.relation) for s in self._as_subject) else None

    @cached_property
    def seems_person(self) -> bool:
        acts = any(not statement.attributes for statement in self._as_subject)
        return acts or bool(
            self._find("(?:with|by|and|met|meets|knows|married|hired|reports to) NAME")
        )

    def _find(self, pattern: str) -> list[str]:
        return re.findall(rf"\b(?:{pattern})\b", self._text)
