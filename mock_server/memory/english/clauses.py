"""Cuts a sentence into clauses that each have a subject."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from memock.mock_server.memory.english.lexicon import (
    DETERMINERS,
    FUNCTION_WORDS,
    PREPOSITIONS,
    PRONOUNS,
    SUBJECTS,
    listed,
    words_of,
)
from memock.mock_server.memory.english.small_talk import gist, is_small_talk
from memock.mock_server.memory.english.spelling import masked
from memock.mock_server.memory.english.verbs import (
    BASE_FORMS,
    FINITE,
    MODALS,
    base_of,
    has_verb,
    is_adverb,
    is_participle,
    is_past,
)

_JOINT = re.compile(
    r"(?:[,;]| -| ?[\u2013\u2014])? (?:and|but|so|because|given that) |[,;] | - | ?[\u2013\u2014] ?"
)
_SUPPOSITIONS, _REPORTS, _TIME_WORDS = (
    listed("suppositions"),
    listed("reports"),
    listed("time_words"),
)
_AFTER_I, _AFTER_I_AM = listed("after_i"), listed("after_i_am")
_AFTER_I_HAVE = listed("after_i_have")
_SUBORDINATE = listed("conjunctions") - {"and", "but", "so", "since", "because", "then"} | {
    *("after", "before", "as", "until")
}


@dataclass(frozen=True)
class Clause:
    text: str
    """Less its fillers, and with the subject that it left out."""
    joint: str
    """What stood between it and the clause before."""
    source: str

    @property
    def is_apart(self) -> bool:
        """Whether it makes sense without the clause before."""
        return any(mark in self.joint for mark in (" but ", " so ", ";"))


def clauses(sentence: str, listener: str | None, *, is_elsewhere: bool) -> Iterator[Clause]:
    """What a supposition or a report governs stays in its clause.

    `is_elsewhere` is true if the talk is of others, so that "moved to York" may be said of them.
    """
    joints = list(_JOINT.finditer(masked(sentence)))
    ends = [*(joint.start() for joint in joints[1:]), len(sentence)]
    start, before, is_mine = 0, "", False
    left = _Left(words_of(gist(sentence[: joints[0].start()], listener)) if joints else [])
    for joint, end in zip(joints, ends, strict=False):
        right = gist(sentence[joint.end() : end], listener)
        words = words_of(right)
        shares_subject = left.is_open_to(words, joint[0])
        is_clause = (
            shares_subject
            or left.is_continued_by(words, joint[0])
            or _starts_clause(right, words, joint[0])
        )
        if is_clause and left.ends_at(joint[0]):
            yield _clause(sentence[start : joint.start()], before, listener, is_mine, is_elsewhere)
            start, before, is_mine = joint.end(), joint[0], shares_subject
            left = _Left(["i", *words] if is_mine else words)
        else:
            left.add(words)
    yield _clause(sentence[start:], before, listener, is_mine, is_elsewhere)


def is_doubtful(words: list[str]) -> bool:
    """As a clause with "maybe" is, and one that starts with "suppose"."""
    return listed("hedges").occur_in(words) or bool(_SUPPOSITIONS.length_at(words))


def without_time(clause: str) -> str:
    """Of "Last week I moved" it is "I moved"."""
    pieces = clause.split(" ", 4)
    length = _TIME_WORDS.length_at([piece.lower().rstrip(",") for piece in pieces])
    return " ".join(pieces[length:])


class _Left:
    """What is known of the clause so far."""

    def __init__(self, words: list[str]) -> None:
        self._opening: list[str] = []
        self._has_verb = self._is_report = self._has_bare_verb = False
        self.add(words)

    def add(self, words: list[str]) -> None:
        self._opening = self._opening or words[_TIME_WORDS.length_at(words) :]
        self._has_verb |= has_verb(words) or bool(_left_out(words)) or is_request(words)
        self._is_report |= _REPORTS.occur_in(words)
        self._has_bare_verb |= not MODALS.isdisjoint(words) or any(
            first == "to" and second in BASE_FORMS for first, second in pairwise(words)
        )

    def ends_at(self, joint: str) -> bool:
        if " but " in joint or ";" in joint:
            return True
        if _SUPPOSITIONS.length_at(self._opening) or (self._is_report and " and " in joint):
            return False
        is_subordinate = "".join(self._opening[:1]) in _SUBORDINATE
        return (self._has_verb and not is_subordinate) or (
            " and " not in joint and is_small_talk(self._opening) and not is_subordinate
        )

    def is_continued_by(self, words: list[str], joint: str) -> bool:
        """Whether `words` too are of the speaker: "I am vegan and allergic", "but got lost"."""
        if " but " in joint or ";" in joint or words[:1] == ["now"]:
            is_own = self._opening[:1] == ["i"] or bool(_left_out(self._opening))
            return is_own and bool(_left_out(words))
        return self._opening[:2] == ["i", "am"] and "".join(words[:1]) in ("allergic", "based")

    def is_open_to(self, words: list[str], joint: str) -> bool:
        """Whether `words` are a second verb of the speaker's: "I ski and work at Acme"."""
        verb, following, *_ = [*(word for word in words[:5] if not is_adverb(word)), "", ""]
        if self._opening[:1] != ["i"] or not following:
            return False
        if following in FINITE or following in SUBJECTS - {"it", "you"}:
            return verb in MODALS and following in ("do", "have") and len(words) > 2
        is_sure = verb in MODALS or verb == "am" or (verb, following) == ("do", "not")
        is_bare = verb in _AFTER_I and not self._has_bare_verb and following not in ("and", "of")
        is_bare |= " but " in joint and verb in BASE_FORMS and following in PREPOSITIONS
        is_like = verb == "like" and " and " not in joint and " but " not in joint
        return is_sure or (is_bare and not is_like) or verb in ("moved", "joined", "left", "quit")


def _starts_clause(text: str, words: list[str], joint: str) -> bool:
    words = words[_TIME_WORDS.length_at(words) :]
    if not words or words[-1] in FINITE or words[-1] == "not":
        return False  # "but my husband is not" makes no sense alone
    if words[0] == "please":
        return True
    if " so " in joint and (words[0] == "that" or not {"can", "could"}.isdisjoint(words[1:2])):
        return False  # it gives a purpose
    if " but " in joint or ";" in joint:
        return not _left_out(words) and (has_verb(words) or is_request(words))
    if _SUPPOSITIONS.length_at(words):
        return " and " in joint and has_verb(words)
    first = words[0].removesuffix("'s")
    is_subject = first in SUBJECTS or first in ("my", "our") or words[0] == "that's"
    is_loose = " so " in joint and (first in DETERMINERS or text[0].isupper())
    if (joint == ", " or " so " in joint) and first not in FUNCTION_WORDS:
        # "I surf, Bob is more of a reader", but not "My son, Bob, is six"
        is_loose |= any(word in FINITE for word in words[1:3]) and not is_participle(first)
    is_noun = first in ("my", "our") and not PRONOUNS.isdisjoint(words[1:3])  # "my cat that I love"
    return ((is_subject or is_loose) and has_verb(words) and not is_noun) or (
        " so " in joint and is_request(words)
    )


def is_request(words: list[str]) -> bool:
    """As "please hold" is, and "send it" or "do not call"."""
    first, second, *_ = [*words[:2], "", ""]
    if first == "please" or (first, second) == ("do", "not"):
        return bool(second) and second not in DETERMINERS
    is_verb = first in BASE_FORMS and first not in _AFTER_I and not is_past(first)
    is_object = second in DETERMINERS or second in PRONOUNS - SUBJECTS or second == "it"
    return is_verb and (is_object or (second in PREPOSITIONS and not has_verb(words)))


def _clause(
    source: str, joint: str, listener: str | None, is_mine: bool, is_elsewhere: bool
) -> Clause:
    text = gist(source, listener)
    words = words_of(text)
    is_anyones = is_elsewhere and any(map(is_past, words[:2]))
    subject = "I" if is_mine else _left_out(words) if listener and not is_anyones else ""
    if subject and text[:1].isalpha():
        text = f"{subject} {text[0].lower()}{text[1:]}"
    return Clause(text, joint, source)


def _left_out(words: list[str]) -> str:
    """Of "just moved to Porto" it is "I"."""
    verb, following, third, *_ = [*(word for word in words[:6] if not is_adverb(word)), "", "", ""]
    if following in FINITE or following in ("me", "us") or following in ("and", "or", "of"):
        return ""
    if words[:2] in (["no", "longer"], ["now", "at"]) and (verb in PREPOSITIONS or not following):
        return "I am"
    if verb in _AFTER_I_HAVE:
        return "I have"
    if base_of(verb) and following in DETERMINERS | {"for"} and not has_verb(words):
        return "I am"
    if verb in ("would", "might") and following in ("love", "like", "prefer", "need", "switch"):
        return "I"
    if verb in _AFTER_I_AM:
        is_noun = verb.endswith("ing") or verb.startswith(("veg", "pesc"))
        is_clause = not (is_noun and has_verb(words)) or following == "to"
        return (
            "I am"
            if is_clause and (following in PREPOSITIONS or verb == "glad" or not following)
            else ""
        )
    if verb in ("live", "work", "like", "used"):
        return "I" if following in PREPOSITIONS and verb != "like" and not has_verb(words) else ""
    if (verb, following) == ("do", "not"):
        return "I" if third in _AFTER_I or third in ("eat", "drink", "know", "think") else ""
    is_deed = is_past(verb) and verb not in FINITE and (verb == "quit" or verb not in BASE_FORMS)
    is_state = verb.endswith("ed") and following in PREPOSITIONS - {"to", "from", "out", "up"}
    is_state |= verb == "left" and has_verb(words[1:3])  # "left knee hurts"
    return "I" if following and (verb in _AFTER_I or (is_deed and not is_state)) else ""
