"""The built-in extractor: fixed rules. docs/explanation/recall.md describes them.

They know a few English sentences. They are here to make recall testable, and are no model of
what Zep itself extracts.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from memock.mock_server.memory.extraction import Statement, Utterance, opposite
from memock.mock_server.memory.rules.json_rule import read_json
from memock.mock_server.memory.rules.sentences import clauses, sentences
from memock.mock_server.storage.storable import parse_json


@dataclass(frozen=True)
class _Rule:
    relation: str
    verbs: str
    """As they follow "I"."""
    label: str | None = None
    """A rule that has one takes only a name as its object, and one at a time."""


_RULES = (
    _Rule(
        "LIVES_IN",
        "live in|am living in|am based in|moved to|have moved to|relocated to|moved back to"
        "|moved from .{1,40}? to",
        "Location",
    ),
    _Rule("WORKS_AT", "work at|work for|am working at", "Organization"),
    _Rule("LIKES", "like|love|enjoy|prefer"),
    _Rule("NOT_LIKES", "dislike|hate"),
    _Rule("ALLERGIC_TO", "am allergic to"),
    _Rule("HAS", "have a|have an|own"),
    _Rule("IS", "am"),
)

_NEGATION = "no longer|do not|does not|not"
_ADVERB = "now|just|also|really|still|currently|recently|actually"
_QUALIFIERS = f"(?:(?:{_NEGATION}|{_ADVERB}) ){{0,3}}"
_THIRD_PERSON = {"am": "is", "have": "has", "do": "does"}

_NAME = r"(?:(?:Dr|Mrs?|Ms|St)\. )?(?!I\b)[A-ZÀ-Þ][\w&-]*(?: (?!I\b)[A-ZÀ-Þ][\w&-]*){0,3}"
_NO_NAME = (
    "He|She|It|We|You|They|This|That|There|Here|The|My|What|Nobody|Everyone|Someone|If|Unless|When"
    "|Maybe|Perhaps|Suppose"
)
_SUBJECT = re.compile(rf"([Ii]|(?!(?:{_NO_NAME})\b){_NAME}) (.+)")
_LATER_NAME = re.compile(rf"(?<=[\w,] ){_NAME}")
_OPENERS = "An?|Our|Your|His|Her|Their|In|On|At|After|Before|Each|Every|Please|Today|Yesterday|Then"
_VERBS = r"\w+(?:s|ed)|had|met|led|won|left|sold|said|told|made|took|went|wrote|built|bought|will"
_FIRST_NAME = re.compile(
    rf"(?!(?:{_NO_NAME}|{_OPENERS})\b){_NAME}(?='s |, an? | and [A-Z]| (?:{_VERBS})\b)"
)
_DATE = re.compile(
    "(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|January|February|March|April|May|June|July|August"
    "|September|October|November|December"
)
_MYSELF = re.compile(r"\b(?:i|me|myself)\b", re.IGNORECASE)
_OURSELVES = re.compile(r"\b(?:i|me|my|we|our)\b", re.IGNORECASE)
_ONE_OF_MINE = re.compile(r"my (name|favou?rite \w+) is (.+)", re.IGNORECASE)

_REMARK = re.compile(r" (?:when|after|while|since|where|though|although) .*")
_OBJECT_END = re.compile(
    r"[;:(\u2013\u2014\u2600-\u2bff\U0001f000-\U0001faff]|,(?!.{0,60} and )| - "
    r"| (?:but|because|last|this|now|today|yesterday|recently|anymore|any more|again|too"
    r"|\w+ \w+ ago)\b"
)
_NAME_END = re.compile(r",| (?:and|with|in|at|as|for|on|from|to|so|near)\b")
_ARTICLE = re.compile("^(?:an?|the|to|my) ")
_COMMON_NOUN = re.compile(
    r"(?:an?|my|our|your|his|her|their|another|this|that|home|night|free|fun|fear)\b|the [a-z]"
    r"|.*\b\d+\b"
)


def extract_by_rules(utterance: Utterance) -> Iterable[Statement]:
    text, speaker, wants_names = utterance.text, utterance.speaker, utterance.wants_names
    if utterance.is_json:
        with suppress(ValueError):  # it is still text
            return read_json(parse_json(text), speaker)
    if utterance.is_aside:
        # No rule applies, or an assistant that repeats an old fact would make it true again.
        return (in_own_words(sentence, speaker, wants_names) for sentence in sentences(text))
    return _read_text(text, speaker, wants_names)


def _read_text(text: str, speaker: str | None, wants_names: bool) -> Iterator[Statement]:
    for sentence in sentences(text):
        understood = [_understand(clause, speaker) for clause in clauses(sentence)]
        yield from filter(None, understood)
        remark = _REMARK.search(sentence)
        if not all(understood) or (remark and _MYSELF.search(remark[0])):
            yield in_own_words(sentence, speaker, wants_names)


def in_own_words(sentence: str, speaker: str | None, wants_names: bool = False) -> Statement:
    """It links the first two of the speaker and the names in the sentence."""
    found = _names(sentence, speaker) if wants_names else [speaker, *_LATER_NAME.findall(sentence)]
    names = filter(None, found)
    return Statement(sentence=sentence, subject=next(names, None), target=next(names, None))


def _names(sentence: str, speaker: str | None) -> list[str | None]:
    """The first words may be a name, a date is none, and talk of others leaves out its speaker."""
    first = _FIRST_NAME.match(sentence)
    later = _LATER_NAME.findall(sentence, first.end() if first else 0)
    names = [name for name in (first and first[0], *later) if name and not _DATE.fullmatch(name)]
    is_of_others = (first or len(names) > 1) and names and not _OURSELVES.search(sentence)
    return [None if is_of_others else speaker, *names]


@lru_cache
def relation_of_verb(verb: str) -> str | None:
    """Of "works for" it is WORKS_AT."""
    statement = _understand(f"Ada {verb} Acme", None)
    return statement.relation if statement and statement.target == "Acme" else None


def _understand(clause: str, speaker: str | None) -> Statement | None:
    if speaker and (mine := _ONE_OF_MINE.fullmatch(clause)):
        return Statement(
            sentence=f"{speaker}'s {mine[1]} is {mine[2]}",
            subject=speaker,
            relation="HAS_" + mine[1].upper().replace(" ", "_").replace("FAVOURITE", "FAVORITE"),
            target=_target(mine[2]),
            is_sole=True,
        )
    if not (parts := _SUBJECT.fullmatch(clause)):
        return None
    subject, predicate = parts.groups()
    if subject in ("I", "i"):
        if _MYSELF.search(predicate):
            predicate = _REMARK.sub("", predicate)
        # "Ada is sorry I was late" and "Ada is Ada" would be nobody's words.
        if not speaker or _MYSELF.search(predicate) or predicate == f"am {speaker}":
            return None
        subject, clause = speaker, f"{speaker} {_in_third_person(predicate)}"
    for rule, pattern in _PATTERNS:
        found = pattern.fullmatch(predicate)
        if found and (target := _target(found["rest"], is_name=bool(rule.label))):
            is_denied = bool(re.search(rf"\b(?:{_NEGATION})\b", found["verb"]))
            return Statement(
                sentence=clause,
                subject=subject,
                relation=opposite(rule.relation) if is_denied else rule.relation,
                target=target,
                target_label=rule.label,
                is_sole=bool(rule.label) and not is_denied,
            )
    return None


def _target(rest: str, *, is_name: bool = False) -> str | None:
    """Of "the Hague with Bob now" it is "Hague with Bob", or as a name "Hague"."""
    phrase = _OBJECT_END.split(_REMARK.sub("", rest), maxsplit=1)[0]
    if is_name:
        phrase = _NAME_END.split(phrase, maxsplit=1)[0]
        if _COMMON_NOUN.match(phrase):
            return None
    return " ".join(_ARTICLE.sub("", phrase).split()[:6]) or None


def _in_third_person(predicate: str) -> str:
    def conjugate(found: re.Match[str]) -> str:
        adverbs, verb = found.groups()
        return adverbs + _THIRD_PERSON.get(verb, verb if verb.endswith("ed") else f"{verb}s")

    return re.sub(rf"((?:(?:no longer|{_ADVERB}) )*)(\w+)", conjugate, predicate, count=1)


def _pattern(rule: _Rule) -> re.Pattern[str]:
    verbs = [form for verb in rule.verbs.split("|") for form in (verb, _in_third_person(verb))]
    choices = "|".join(verbs).replace(" ", f" {_QUALIFIERS}")
    return re.compile(f"(?P<verb>{_QUALIFIERS}(?:{choices}) {_QUALIFIERS})(?P<rest>.+)")


_PATTERNS = [(rule, _pattern(rule)) for rule in _RULES]
