"""Cuts text into sentences, and a sentence into what it states and what it asks."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise

from memock.mock_server.memory.english.lexicon import (
    CONJUNCTIONS,
    DETERMINERS,
    FUNCTION_WORDS,
    PREPOSITIONS,
    SUBJECTS,
    listed,
    words_of,
)
from memock.mock_server.memory.english.spelling import masked
from memock.mock_server.memory.english.verbs import FINITE

CODE = re.compile(r"^ *```(?s:.*?)(?:```|\Z)", re.MULTILINE)
_ITEM = re.compile(r" *(?:[-*+>#\u2022]{1,6}|\d{1,2}[.)]) ")
"""The mark of a list item, a quote or a heading."""
_SENTENCE_END = re.compile(
    r"(?<=[.!?\u0964\u061f])(?<!\b[DMS][rst]\.)(?<!\bMrs\.)(?<!\b[A-Za-z]\.)(?<!\bProf\.)\s+"
    r"|(?<=[\u3002\uff01\uff1f])|(?<=[a-z][.!?])(?=(?:I|My|We)\b[ ']|(?:i|im|my) \w)"
)
_DANGLING = (DETERMINERS | PREPOSITIONS | CONJUNCTIONS | FINITE | {"i", "we", "not"}) - {"no"}
_DANGLING |= listed("clause_verbs") - {"know", "see", "agree", "guess", "understand", "try"}
_OPENS_LINE = SUBJECTS | {"my", "our", "also", "no", "just", "can", "what", "how", "this", "do"}
_WRAPPED_AT = 50
_DASH = re.compile(r"(?<=[a-z])(?:--(?=[A-Z])|-(?=I\b))")

_QUESTION_MARK = re.compile(r"[?\uff1f\u061f\u5417\u55ce][^\w?\uff1f\u061f]*$")
"""A Chinese question may have only its last word, "ma", to mark it."""
_WH = "what|how|where|when|who|why|which"
_PAUSE = r"(?:[,;:] | - |[\u060c\u2013\u2014\u3001\uff0c\uff1b] ?)"
_QUESTION_START = re.compile(
    rf"(?i)(?:^|{_PAUSE}|,? (?:and|but|so) )(?:"
    # After a comma, "who is" and its like begin no question: "Bob, who is a nurse, lives here".
    rf"(?:what|how|^(?:{_WH}))(?:'s| is| are| do| does| did| should| can| about| much| many)\b"
    r"|(?:do|did|^have|^are|^am|^were) (?:i|you|we)\b"
    r"|^(?:is|does|has) (?:it|there|that|this|my|your|the)\b|¿)"
    rf"|(?:^|{_PAUSE}|,? (?:and |but |so )?)"
    rf"(?:(?:{_WH}) )?(?:can|could|should|would|will) (?:i|you|we)\b"
)
_NOT_ASKING = rf"(?i)(?!(?:{_WH}|any|if|{'|'.join(sorted(FINITE))})\b)"
_BEFORE_LAST_PAUSE = rf"{_NOT_ASKING}(.+){_PAUSE}"
_OUTCRY = rf"{_NOT_ASKING}(?:[^\s?]+ ){{5,}}[^\s?]+\?[?!]+"
"""As in "the boots came and the sole is peeling??"."""
_POLITE = (
    r"(?i)(?!.*\b(?:later|sometime|some day|some point|eventually|myself|online)\b)"
    r"(?:(?:and|but|so) )?(?:can|could|would|will) (?:you|we|I) (?:please |just )*"
    r"((?:change|update|switch|move|make (?:it|that)|reschedule|push|(?:up|down)grade me"
    r"|(?:send|ship|deliver) \w+ to) [^?]+|[^?]+ instead)\??"
)
_SUPPOSITIONS = listed("suppositions")
_STATEMENT_START = re.compile(r"(?i)(?:,? (?:and|but|so|because|given that)|[,;]) (?=(?:i|my)\b)")


def sentences(text: str) -> Iterator[str]:
    text = unicodedata.normalize("NFC", text)  # or an accent would cut a name short
    for line in _unwrapped(_DASH.sub(" - ", text).replace("\u2019", "'").replace("**", "")):
        cuts = [0, *(end.end() for end in _SENTENCE_END.finditer(masked(line))), len(line)]
        yield from filter(None, (line[start:end].strip() for start, end in pairwise(cuts)))


def stated_and_asked(sentence: str) -> tuple[list[str], str]:
    """Of "I am vegan, is it safe?" they are "I am vegan" and "is it safe?"."""
    stated, asked = _cut_at_question(sentence)
    if asked and stated and _SUPPOSITIONS.length_at(words_of(stated[0])):
        return stated[1:], f"{stated[0]}, {asked}"
    return stated, asked


def change_asked_for(question: str) -> str:
    """Of "Can you change it to Friday?" it is "please change it to Friday"."""
    found = re.fullmatch(_POLITE, question) if question else None
    return f"please {found[1]}" if found else ""


def _cut_at_question(sentence: str) -> tuple[list[str], str]:
    mask = masked(sentence)
    if question := _QUESTION_START.search(mask):
        again = _STATEMENT_START.search(mask, question.end())
        after = sentence[again.end() :].rstrip("?") if again else ""
        asked = sentence[question.start() : again.start() if again else None]
        return [part for part in (sentence[: question.start()], after) if part], asked.lstrip(
            " ,;:-"
        )
    if not _QUESTION_MARK.search(mask):
        return [sentence], ""
    if re.fullmatch(_OUTCRY, mask):
        return [sentence.rstrip("?!")], ""
    if statement := re.match(_BEFORE_LAST_PAUSE, mask):
        return [sentence[: statement.end(1)]], sentence[statement.end() :]
    return [], sentence


def _unwrapped(text: str) -> Iterator[str]:
    """Its lines, with those joined that a line break cut in the middle of a sentence."""
    parts: list[str] = []
    for raw in text.splitlines():
        item = _ITEM.match(raw)
        line = " ".join(raw[item.end() if item else 0 :].split())
        if parts and (item or not line or not _runs_on(parts[-1], line)):
            yield " ".join(parts)
            parts = []
        parts += [line] * bool(line)
    yield " ".join(parts)


def _runs_on(line: str, following: str) -> bool:
    first, last = following.partition(" ")[0], line.rpartition(" ")[2]
    if first.endswith(":") or not (line[-1].isalnum() or line[-1] in ",;"):
        return False
    if last in _DANGLING or last == "I" or (line[-1] == "," and line.count(" ") > 2):
        return True
    if last.istitle() and re.fullmatch(r"[A-Z][a-z]+\.", following):
        return " " in line  # the rest of a name
    if first.lower().partition("'")[0] in _OPENS_LINE or first in ("im", "ive"):
        return False
    is_prose = "." in following or len(following) >= _WRAPPED_AT
    if first.islower():
        return first in FUNCTION_WORDS or is_prose
    return is_prose and len(line) >= _WRAPPED_AT and first.lower() not in FUNCTION_WORDS
