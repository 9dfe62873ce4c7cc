"""Reads a short answer together with its question."""

import re

from memock.mock_server.memory.english.lexicon import listed, words_of
from memock.mock_server.memory.english.small_talk import gist, is_small_talk
from memock.mock_server.memory.english.spelling import tidy
from memock.mock_server.memory.english.verbs import FINITE
from memock.mock_server.memory.extraction import Utterance
from memock.mock_server.memory.rules.sentences import sentences

_YES_OR_NO = listed("yes_or_no")
_LONGEST_QUESTION = 200
_TEMPLATES = (
    (
        r"(?:what(?:'s| is)|(?:can|could|may) (?:I|you) (?:\w+ ){1,3}?)"
        r"\s?(?:your|the(?= \w+ (?:\w+ )?on (?:the|your) account)) ((?:\w+ ?){1,3}?)"
        r"(?:,? please|,? (?:for|so|on) .*)?\?",
        "my {} is {}",
    ),
    (
        r"(?:where|(?:what|which) (?:city|town|country)) "
        r"(?:do you (live)|are you (?:based|living))(?: in| now)?\?",
        "I live in {1}",
    ),
    (r"(?:where do you (work)|who do you work for)(?: now)?\?", "I work at {1}"),
)
"""A question, and the statement that its answer makes."""
_IT_IS = re.compile(r"(?i)^(?:it's|its|it is|that's|that would be|in|at) ")


def question_before(utterance: Utterance) -> str:
    """The last one of the message before, unless that is small talk."""
    if "?" not in (ending := utterance.previous[-1000:]):
        return ""
    asked = [sentence for sentence in sentences(ending) if sentence.endswith("?")]
    question = gist(asked[-1], utterance.speaker) if asked else ""
    people = utterance.speaker, utterance.listener
    is_empty = "anything else" in question or is_small_talk(words_of(tidy(question)), people)
    return "" if is_empty or len(question) > _LONGEST_QUESTION else question


def is_yes_or_no(sentence: str, question: str) -> bool:
    """Whether it is such an answer to such a question."""
    first, *rest = words_of(tidy(sentence)) or [""]
    asked = "".join(words_of(question)[:1])
    is_echo = first in ("i", "we") and bool(rest) and FINITE.issuperset(set(rest) - {"not"})
    return (first in _YES_OR_NO or is_echo) and (asked in FINITE or asked == "any")


def is_about_others(question: str) -> bool:
    return bool(question) and {"you", "your", "new"}.isdisjoint(words_of(question))


def as_statement(answer: str, question: str) -> str | None:
    """Of "About 200" and "What is your budget?" it is "my budget is about 200"."""
    question = tidy(question)
    for pattern, statement in _TEMPLATES:
        if found := re.fullmatch(pattern, question, re.IGNORECASE):
            value = _IT_IS.sub("", answer)
            value = re.sub("^(?:About|Around|Roughly|Under|Up)(?= )", lambda m: m[0].lower(), value)
            return statement.format(found[1], value)
    return None
