"""Tells the words that say something from those that only keep a chat going."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from memock.mock_server.memory.english.lexicon import FUNCTION_WORDS, Words, listed, words_of
from memock.mock_server.memory.english.verbs import has_verb

_FILLERS, _SET_OFF = listed("fillers"), listed("fillers", "fillers_if_set_off")
_FILLER_STARTS = {filler.partition(" ")[0] for filler in _SET_OFF}
_EMPTY = Words(listed("pleasantries") | _SET_OFF | FUNCTION_WORDS - {"down", "out", "off"})
_COURTESIES = listed("courtesies")
_CLOSERS = tuple(f" {closer}" for closer in sorted(listed("closers")))
_PIECE = re.compile(r"([^\W_]+(?:'[^\W_]+)?)([^\w\"\u201c\u00bf$\u00a3\u20ac#(+@]*)")
_BEFORE_WORDS = re.compile(r"[^\w\"'\u201c\u00bf$\u00a3\u20ac#(\[{+@<`-]*")
_REMEMBER = re.compile(
    r"(?i)(?:(?:can|could|will|would) you )?(?:please )?(?:remember|note)"
    r"(?: that |\W+(?=(?:i|my)\b))"
)
_GREETING = re.compile(r"(?i:hi|hey|hello|dear|thanks|bye),? [A-Z]\w+(?:[,!.] *|$)")
_LONGEST_OPENING = 16


def is_small_talk(words: Sequence[str], people: Iterable[str | None] = ()) -> bool:
    """`people` are those who talk: to name them says nothing."""
    if (opening := _COURTESIES.length_at(words)) and len(words) <= opening + 3:
        return all(not word[0].isdecimal() and word != "my" for word in words)
    names, at = _names(people), 0
    is_own = "i" in words or "my" in words  # Catherine may be called Cat, and may have one
    while at < len(words):
        word = words[at].removesuffix("'s")
        is_name = word in names if is_own else _calls(word, names)
        if not (length := _EMPTY.length_at(words, at) or word in _EMPTY or is_name):
            return False
        at += length
    return True


@lru_cache(maxsize=32)  # a clause passes through it several times
def gist(text: str, listener: str | None = None) -> str:
    """Of "Oh hi Bob, I ski btw" it is "I ski"."""
    names = _names([listener])
    text = text.removeprefix(_matched(_BEFORE_WORDS, text))
    text = text.removeprefix(_matched(_GREETING, text))
    text = text[_opening(text, names) :]
    return _without_closing(text.removeprefix(_matched(_REMEMBER, text)), names)


def asks_to_remember(text: str) -> bool:
    """ "Can you remember that I ski?" asks nothing."""
    return bool(_REMEMBER.match(text, _opening(text, [])))


def _matched(pattern: re.Pattern[str], text: str) -> str:
    return found[0] if (found := pattern.match(text)) else ""


def _opening(text: str, names: list[str]) -> int:
    """Where its fillers end."""
    first = _PIECE.match(text)
    if not first or not (first[1].lower() in _FILLER_STARTS or _calls(first[1].lower(), names)):
        return 0
    pieces: list[re.Match[str]] = []
    while len(pieces) < _LONGEST_OPENING and (
        piece := _PIECE.match(text, pieces[-1].end() if pieces else 0)
    ):
        pieces.append(piece)
    words, at = [piece[1].lower() for piece in pieces], 0
    while length := _SET_OFF.length_at(words, at) or (at < len(words) and _calls(words[at], names)):
        last, following = pieces[at + length - 1], "".join(words[at + length : at + length + 1])
        is_set_off = last[2].strip() not in ("", "-") or last[2] == " - " or not following
        # "No pets" and "Oh Hyun" start with no filler.
        opens_clause = following in _OPENERS or _SET_OFF.length_at(words, at + length)
        is_filler = _FILLERS.length_at(words, at) == length and last[2] == " "
        is_loose = words[at] not in _ALSO_CONTENT and not text[last.end() :][:1].isupper()
        if words[at] in ("so", "wait", "well", "sorry") and following not in _AFTER_CONTENT:
            is_loose = has_verb(words[at + length : at + length + 4])  # "so yoga got moved"
        if not (is_set_off or (is_filler and (opens_clause or is_loose or words[at] in _JOINS))):
            break
        at += length
    return pieces[at - 1].end() if at else 0


_OPENERS = {"i", "we", "my", "our", "it", "it's", "that's", "the", "you", "can", "please"}
_ALSO_CONTENT = {"no", "sorry", "wait", "sure", "well", "thanks", "thank", "so", "good", "big"}
_AFTER_CONTENT = FUNCTION_WORDS - {"that", "this"}
_JOINS = {"and", "but", "also", "then", "actually", "btw", "fyi", "anyway"}


def _without_closing(text: str, names: list[str]) -> str:
    text = text.rstrip(" .!*,;:")
    for _ in range(3):
        rest, comma, last = text.rpartition(", ")
        if comma and (" ".join(words_of(last)) in _SET_OFF or _calls(last.lower(), names)):
            text = rest
        elif (ending := text[-30:].lower()).endswith(_CLOSERS):
            text = text[: -len(next(filter(ending.endswith, _CLOSERS)))].rstrip(" ,.")
    return text


def _names(people: Iterable[str | None]) -> list[str]:
    return [word for name in people if name for word in words_of(name)]


def _calls(word: str, names: list[str]) -> bool:
    """Melanie is called Mel too."""
    return any(word == name or (len(word) > 2 and name.startswith(word)) for name in names)
