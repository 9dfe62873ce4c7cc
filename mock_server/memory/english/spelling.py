"""Spells out what people shorten in a chat, and leaves what they quote alone."""

import re

from memock.mock_server.memory.english.lexicon import (
    CONJUNCTIONS,
    DETERMINERS,
    PREPOSITIONS,
    PRONOUNS,
    SPELLINGS,
    forms,
    listed,
    words_of,
)
from memock.mock_server.memory.english.verbs import (
    BASE_FORMS,
    FINITE,
    is_adverb,
    is_participle,
    is_past,
)

_QUOTATION = re.compile(
    r'(?<![0-9])"[^"\n]{0,500}"|\u201c[^\u201d\n]{0,500}\u201d|`[^`\n]{0,500}`'
    r"|(?<!\S)'[^\W\d](?:[^'\n]|'(?=\w)){0,200}'(?!\w)"
)
WORD = re.compile(r"(?<![\w@/#'=-])(?<!\w\.(?=[a-z]))[A-Za-z]+(?:'[A-Za-z]+)?(?![\w@/-]|\.[a-z])")
"""One that is no part of an address, an id or a longer word."""
_LATER_NAME = re.compile(" [A-Z][a-z]+")
_NEXT_WORD = re.compile(r" ([a-z]+)")
_ENDINGS = {"m": "am", "re": "are", "ve": "have", "ll": "will", "d": "would"}
_WITH_NO_APOSTROPHE = {"id": "I'd", "ill": "I'll"}
"""These are words too, so a verb must follow."""
_TWO_SPELLINGS = {word: spellings for word, *spellings in forms("two_spellings")}
_BEFORE_CLAUSE = CONJUNCTIONS - {"than"} | listed("clause_verbs", "fillers", "time_words")
_BEFORE_NOUN = DETERMINERS - {"that", "no", "all", "its"}
_BEFORE_OBJECT = (
    _BEFORE_NOUN | FINITE | BASE_FORMS | {"been", "fell", "felt", "feeling", "got", "im", "very"}
) - {"think", "guess", "hope", "know"}
_FOREIGN = listed("foreign")
_ENGLISH = listed("determiners", "pronouns", "prepositions", "conjunctions", "auxiliaries") - {
    *("i", "me", "a", "in", "an", "am", "was", "no", "on", "to", "do", "as", "so", "per", "we")
}


def masked(text: str) -> str:
    """As long as `text`, with nothing to find inside its quotations."""
    if not any(mark in text for mark in "\"'`\u201c"):
        return text
    return _QUOTATION.sub(lambda found: f'"{"_" * (len(found[0]) - 2)}"', text)


def is_english(sentence: str) -> bool:
    """In doubt, it is. A name, such as Los Angeles, does not count."""
    words = words_of(_LATER_NAME.sub("", sentence))
    foreign = sum(word in _FOREIGN or word[0] > "\u024f" for word in words)
    english = sum(
        word in _ENGLISH or (len(word) > 3 and (word in BASE_FORMS or is_past(word)))
        for word in words
    )
    return foreign <= english or (words[0] in ("i", "i'm", "im") and foreign * 3 < len(words))


def tidy(sentence: str) -> str:
    """Of "im vegan n i dont drive", all but the "n" is mended."""
    if sentence.isupper() and sentence.count(" ") > 1:
        sentence = sentence.lower()
    sentence = re.sub(r"\b([Ii]) m ", r"\1m ", sentence)
    mask, parts, done = masked(sentence), [], 0
    for found in WORD.finditer(mask):
        if (spelt := _spelt_out(found)) != found[0]:
            parts += [sentence[done : found.start()], spelt]
            done = found.end()
    return "".join(parts) + sentence[done:]


def _spelt_out(found: re.Match[str]) -> str:
    word = found[0].lower()
    if word != found[0] and "'" not in word and (found.start() or found[0][1:] != word[1:]):
        return found[0]  # a name, or initials
    if word in _TWO_SPELLINGS:
        spelt = _TWO_SPELLINGS[word][not _opens_clause(found)]
        return found[0] if spelt == word else _long_form(spelt, "")
    if word in SPELLINGS or word in _WITH_NO_APOSTROPHE or "'" in word:
        before = found.string[max(found.start() - 8, 0) : found.start()].lower().split()[-1:]
        no_start = _BEFORE_OBJECT if word in _WITH_NO_APOSTROPHE else _BEFORE_NOUN
        if "'" in word or no_start.isdisjoint(before):
            following = _NEXT_WORD.match(found.string, found.end())
            spelt = _long_form(word, following[1] if following else "")
            return found[0] if spelt == word else spelt
    return found[0]


def _opens_clause(found: re.Match[str]) -> bool:
    """So it does in "its broken" and "were moving", but not in "its name is" or "were you"."""
    text, word = found.string, found[0].lower()
    before = text[max(found.start() - 20, 0) : found.start()].lower().split()[-1:]
    following = words_of(text[found.end() : found.end() + 40])[:3]
    first = "".join(following[:1])
    is_start = not before or not before[0][-1].isalnum()
    if word == "ya":
        return is_start
    if word == "were":
        is_asked = first in PRONOUNS or first in DETERMINERS - {"a", "an", "all", "both"}
        return (is_start or before[0] in ("so", "now", "btw", "ok", "actually")) and not is_asked
    is_no_noun = first in DETERMINERS | PREPOSITIONS | {"not", "so", "gonna", "welcome", "right"}
    is_bare = (is_start or before[0] in _BEFORE_CLAUSE) and FINITE.isdisjoint(following)
    return is_no_noun or (is_bare and word == "its" and first != "own")


def _long_form(word: str, following: str) -> str:
    if word in SPELLINGS:
        return SPELLINGS[word]
    if word in _WITH_NO_APOSTROPHE:
        is_verb = following in BASE_FORMS or following in ("be", "have", "do")
        if following in ("last", "lately", "now", "recently") or not (
            is_verb or is_adverb(following)
        ):
            return word
        word = _WITH_NO_APOSTROPHE[word].lower()
    if word.endswith("n't"):
        return f"{word[:-3]} not"
    start, _, ending = word.partition("'")
    if ending not in _ENDINGS or start not in ("i", "we", "you", "they", "he", "she", "it"):
        return word
    is_had = ending == "d" and is_participle(following) and following not in BASE_FORMS
    return f"{SPELLINGS.get(start, start)} {'had' if is_had else _ENDINGS[ending]}"
