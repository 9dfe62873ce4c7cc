"""The rules that turn text into statements. docs/recall.md describes them.

They know a few English sentences. They are here to make recall testable, and are no model of
what Zep itself extracts.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from memock.schemas.bundle import JsonObject

OWN_WORDS = "IS_SAID"
"""The relation of a statement that no rule understands."""


@dataclass(frozen=True, kw_only=True)
class Statement:
    sentence: str
    subject: str | None
    """None stands for the owner of the graph."""
    relation: str = OWN_WORDS
    target: str | None = None
    target_label: str | None = None
    is_sole: bool = False
    """True if the subject has this relation to one thing at a time."""
    attributes: JsonObject = field(default_factory=dict)


def opposite(relation: str) -> str:
    return relation.removeprefix("NOT_") if relation.startswith("NOT_") else f"NOT_{relation}"


@dataclass(frozen=True)
class _Rule:
    relation: str
    verbs: str
    """As they follow "I"."""
    label: str | None = None
    is_sole: bool = False


_RULES = (
    _Rule(
        "LIVES_IN",
        "live in|am living in|am based in|moved to|have moved to|relocated to",
        "Location",
        is_sole=True,
    ),
    _Rule("WORKS_AT", "work at|work for|am working at", "Organization", is_sole=True),
    _Rule("LIKES", "like|love|enjoy|prefer"),
    _Rule("NOT_LIKES", "dislike|hate"),
    _Rule("ALLERGIC_TO", "am allergic to"),
    _Rule("HAS", "have a|have an|own"),
    _Rule("IS", "am"),
)

_NEGATION = "no longer|do not|does not|not"
_ADVERB = "no longer|now|just|also|really|still|currently|recently|actually"
_QUALIFIERS = f"(?:(?:{_NEGATION}|{_ADVERB}) )*"
_THIRD_PERSON = {"am": "is", "have": "has", "do": "does"}
_CONTRACTIONS = {"'m": " am", "'ve": " have", "n't": " not"}

_SENTENCE_END = re.compile(
    r"(?<=[.!?\u0964\u061f])(?<!\b[DMS][rst]\.)(?<!\bMrs\.)(?<!\b[A-Za-z]\.)\s+"
    r"|(?<=[\u3002\uff01\uff1f])|\n"
)
_QUESTION = re.compile(
    r"[?\uff1f\u061f]\W*$"
    r"|^(?:what|where|when|who|why|how|which) (?:is|are|do|does|did|should|can)\b"
    r"|^(?:can|could|do|did|should|would|will) (?:i|you|we)\b",
    re.IGNORECASE,
)
_PLEASANTRIES = re.compile(
    r"(?:(?:(?:hi|hello|hey)(?: there)?|thanks|thank you|ok|okay|yes|no|oh|well|actually|also"
    r"|by the way|(?:please )?remember that|and|but|so)\b\W*)*",
    re.IGNORECASE,
)
_CLAUSE_END = re.compile(
    r"(?:,? (?:and|but|so|because)|[,;]) (?=(?:i|my|what|where|how|can|could|any)\b)", re.IGNORECASE
)
_SECOND_VERB = re.compile(r" and (?=(?:live in|work at|work for|like|love|hate|am|have an?) )")
_NAME = r"(?:(?:Dr|Mrs?|Ms|St)\. )?[A-ZÀ-Þ][\w&-]*(?: [A-ZÀ-Þ][\w&-]*){0,3}"
_NO_NAME = "He|She|It|We|You|They|This|That|There|Here|The|My|What|Nobody|Everyone|Someone"
_SUBJECT = re.compile(rf"([Ii]|(?!(?:{_NO_NAME})\b){_NAME}) (.+)")
_LATER_NAME = re.compile(rf"(?<=[\w,] )(?!I\b){_NAME}")
_MYSELF = re.compile(r"\b(?:i|me|myself)\b", re.IGNORECASE)
_ONE_OF_MINE = re.compile(r"my (name|favou?rite \w+) is (.+)", re.IGNORECASE)
_TARGET = re.compile(
    r"(?:(?:an?|the|to|my) )?(.+?)(?:[,;:(]| (?:and|with|in|at|as|for|on|from|since|because|last"
    r"|this|now|today|yesterday|recently|anymore|any more|again|too|named|called|\w+ \w+ ago)\b|$)",
    re.IGNORECASE,
)


def read_text(text: str, speaker: str | None) -> Iterator[Statement]:
    """`speaker` is who "I" is. Questions and pleasantries state nothing."""
    for sentence in _sentences(text):
        clauses = _clauses(sentence)
        is_question = bool(_QUESTION.search(sentence))
        understood = [
            _understand(clause, speaker) for clause in clauses[: -1 if is_question else None]
        ]
        yield from filter(None, understood)
        if not (is_question or all(understood)):
            yield in_own_words(sentence, speaker)


def read_verbatim(text: str, speaker: str) -> Iterator[Statement]:
    """As `read_text`, with no rule applied."""
    statements = (sentence for sentence in _sentences(text) if not _QUESTION.search(sentence))
    return (in_own_words(sentence, speaker) for sentence in statements)


def in_own_words(sentence: str, speaker: str | None) -> Statement:
    """It links the first two of the speaker and the names in the sentence."""
    names = filter(None, [speaker, *_LATER_NAME.findall(sentence)])
    return Statement(sentence=sentence, subject=next(names, None), target=next(names, None))


def _sentences(text: str) -> Iterator[str]:
    for piece in _SENTENCE_END.split(text):
        sentence = " ".join(piece.split())
        if re.search(r"\w", _PLEASANTRIES.sub("", sentence, count=1)):
            yield sentence


def _clauses(sentence: str) -> list[str]:
    plain = _PLEASANTRIES.sub("", sentence, count=1).replace("\u2019", "'").rstrip(".!")
    plain = re.sub(r"(?<=\b[Ii])'(?:m|ve)\b|n't\b(?<!can't)(?<!won't)", _expand, plain)
    if plain[:2] in ("I ", "i "):
        plain = _SECOND_VERB.sub(" and I ", plain)
    return _CLAUSE_END.split(plain)


def _expand(contraction: re.Match[str]) -> str:
    return _CONTRACTIONS[contraction[0]]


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
        # "Ada is sorry I was late" and "Ada is Ada" would be nobody's words.
        if not speaker or _MYSELF.search(predicate) or predicate == f"am {speaker}":
            return None
        subject, clause = speaker, f"{speaker} {_in_third_person(predicate)}"
    for rule, pattern in _PATTERNS:
        if found := pattern.fullmatch(predicate):
            is_denied = bool(re.search(rf"\b(?:{_NEGATION})\b", found["verb"]))
            return Statement(
                sentence=clause,
                subject=subject,
                relation=opposite(rule.relation) if is_denied else rule.relation,
                target=_target(found["rest"]),
                target_label=rule.label,
                is_sole=rule.is_sole and not is_denied,
            )
    return None


def _target(rest: str) -> str:
    """Of "the Hague with Bob", it is "Hague"."""
    found = _TARGET.match(rest)
    return " ".join((found[1] if found else rest).split()[:5])


def _in_third_person(predicate: str) -> str:
    def conjugate(found: re.Match[str]) -> str:
        adverbs, verb = found.groups()
        return adverbs + _THIRD_PERSON.get(verb, verb if verb.endswith("ed") else f"{verb}s")

    return re.sub(rf"((?:(?:{_ADVERB}) )*)(\w+)", conjugate, predicate, count=1)


def _pattern(rule: _Rule) -> re.Pattern[str]:
    verbs = [form for verb in rule.verbs.split("|") for form in (verb, _in_third_person(verb))]
    choices = "|".join(verbs).replace(" ", f" {_QUALIFIERS}")
    return re.compile(f"(?P<verb>{_QUALIFIERS}(?:{choices}) {_QUALIFIERS})(?P<rest>.+)")


_PATTERNS = [(rule, _pattern(rule)) for rule in _RULES]
