"""Cuts text into the sentences that state something, and a sentence into plain clauses."""

import re
from collections.abc import Iterator

_MARKUP = re.compile(
    r"^ *```(?s:.*?)(?:```|\Z)"  # a block of code
    r"|^ *(?:[-*+>#\u2022]{1,6}|\d{1,2}[.)]) ",  # the mark of a list item, a quote or a heading
    re.MULTILINE,
)
_SENTENCE_END = re.compile(
    r"(?<=[.!?\u0964\u061f])(?<!\b[DMS][rst]\.)(?<!\bMrs\.)(?<!\b[A-Za-z]\.)\s+"
    r"|(?<=[\u3002\uff01\uff1f])|\n"
)

_QUESTION_MARK = re.compile(r"[?\uff1f\u061f][^\w?\uff1f\u061f]*$")
_ASKING = (
    # After a comma, "who is" and its like begin no question: "Bob, who is a nurse, lives here".
    r"(?:what|how|^(?:where|when|who|why|which))(?:'s| is| are| do| does| did| should| can)\b"
    r"|(?:can|could|do|did|should|would|will) (?:i|you|we)\b|¿"
)
_MAYBE_ASKING = (
    "what|where|when|who|why|how|which|am|is|are|was|were|do|does|did|have|has|can|could|should"
    "|would|will|any|if"
)
_PAUSE = r"(?:[,;:] | - |[\u060c\u2013\u2014\u3001\uff0c\uff1b] ?)"
_QUESTION_START = re.compile(rf"(?:^|{_PAUSE}|,? (?:and|but|so) )(?:{_ASKING})", re.IGNORECASE)
_BEFORE_LAST_PAUSE = re.compile(rf"(?!(?:{_MAYBE_ASKING})\b)(.+){_PAUSE}", re.IGNORECASE)

_LEAD_IN = re.compile(
    r"[^\w¿]*(?:(?:"
    r"(?:(?:hi|hello|hey)(?: there)?|thanks|thank you|ok|okay|yes|no|oh|well)(?! (?-i:[A-Z][a-z]))"
    r"|and|but|so|also|then|since|because|actually|anyway|by the way|btw|fyi|update|note(?=:)"
    r"|now|today|yesterday|currently|recently|last (?:week|month|year)|\w+ly(?=,| i\b)"
    r"|(?:(?:can|could|will|would) you )?(?:please )?(?:remember|note)(?: that|(?=\W+(?:i|my)\b))"
    r")\b[^\w¿]*)*",
    re.IGNORECASE,
)
_CONTRACTION = re.compile(r"(?<=\b[Ii])'(?:m|ve)\b|n't\b(?<!can't)(?<!won't)")
_LONG_FORMS = {"'m": " am", "'ve": " have", "n't": " not"}
_SECOND_VERB = re.compile(
    r",? (?:and|but) (?=(?:live in|work at|work for|like|love|hate|am|have an?) )"
)
_CLAUSE_END = re.compile(
    r"(?:,? (?:and|but|so|because|given that)|[,;]) (?=(?:i|my)\b)", re.IGNORECASE
)


def sentences(text: str) -> Iterator[str]:
    """Code, questions and pleasantries are left out."""
    for piece in _SENTENCE_END.split(_MARKUP.sub("", text)):
        sentence = " ".join(piece.split())
        gist = _gist(sentence)
        lead_in = sentence.removesuffix(gist)
        if question := _QUESTION_START.search(gist):
            before = gist[: question.start()]
            after = _CLAUSE_END.split(gist[question.end() :].rstrip("?"))[1:]
        elif "remember" in lead_in.lower():
            before, after = gist, []  # "Can you remember that I ski?" asks nothing
        else:
            before, after = _unasked(gist), []
        if before:
            yield lead_in + before
        yield from after


def clauses(sentence: str) -> list[str]:
    """Each starts with its subject, if it has one that the rules can know."""
    plain = _gist(sentence).replace("\u2019", "'").replace("**", "").rstrip(".!?*")
    plain = _CONTRACTION.sub(lambda found: _LONG_FORMS[found[0]], plain)
    if plain[:2] in ("I ", "i "):
        plain = _SECOND_VERB.sub(" and I ", plain)
    return _CLAUSE_END.split(plain)


def _gist(sentence: str) -> str:
    return _LEAD_IN.sub("", sentence, count=1)


def _unasked(gist: str) -> str:
    """Of "I am vegan, is it safe?" it is "I am vegan". Of what asks nothing, it is all."""
    if not _QUESTION_MARK.search(gist):
        return gist
    statement = _BEFORE_LAST_PAUSE.match(gist)
    return statement[1] if statement else ""
