"""The forms of verbs."""

import re
from collections.abc import Sequence
from itertools import pairwise

from memock.mock_server.memory.english.lexicon import (
    DETERMINERS,
    PREPOSITIONS,
    SUBJECTS,
    forms,
    listed,
)

MODALS = listed("modals")
FINITE = listed("modals", "auxiliaries")
"""Each is the verb of a clause, wherever it stands."""
_IRREGULAR = forms("irregular_verbs")
BASE_FORMS = listed("regular_verbs") | {base for base, *_ in _IRREGULAR}
_PAST_FORMS = {past for _, past, *_ in _IRREGULAR} | {"was", "were", "had", "did"}
_PARTICIPLES = {form for _, *others in _IRREGULAR for form in others} | {"been", "had", "done"}
_PREFIXES = ("re", "over", "under", "mis", "out")
_ADVERBS, _IN_LY, _IN_ED = listed("adverbs"), listed("verbs_in_ly"), listed("verbs_in_ed")
_THIRD_PERSON = {"am": "is", "are": "is", "were": "was", "have": "has"}
_NO_VERB_AFTER = DETERMINERS - {"this", "that"} | PREPOSITIONS
_ENDING = re.compile(r"(?<=\w{3})(?:ies|ied|ing|es|ed|e|y|(?<!s)s)$")


def stems(text: str) -> list[str]:
    """Crude, but the same for "study", "studies" and "studied"."""
    return [_ENDING.sub("", word) for word in re.findall(r"[^\W_]+", text.casefold())]


def is_adverb(word: str) -> bool:
    return word in _ADVERBS or (word.endswith("ly") and word not in _IN_LY)


def is_past(verb: str) -> bool:
    if verb.endswith("ed"):
        return verb not in _IN_ED
    if verb in BASE_FORMS:
        return verb in _PAST_FORMS
    return verb in _PAST_FORMS or (
        verb.startswith(_PREFIXES) and any(verb.removeprefix(p) in _PAST_FORMS for p in _PREFIXES)
    )


def is_participle(verb: str) -> bool:
    return verb in _PARTICIPLES or is_past(verb)


def with_s(verb: str) -> str:
    """Of "study" it is "studies"."""
    if verb in _THIRD_PERSON:
        return _THIRD_PERSON[verb]
    if verb.endswith("y") and verb[-2:-1] not in "aeiou":
        return f"{verb[:-1]}ies"
    return f"{verb}es" if verb.endswith(("s", "x", "z", "ch", "sh", "o")) else f"{verb}s"


_S_FORMS = {with_s(verb) for verb in BASE_FORMS}


def agreeing(verb: str) -> str:
    """The form that follows a name, of one that follows "I" or "you"."""
    word = verb.lower()
    if word in _THIRD_PERSON:
        return _THIRD_PERSON[word]
    is_done = word in _S_FORMS or word in ("is", "has", "does") or is_participle(word)
    is_gerund = word.endswith("ing") and word not in BASE_FORMS
    return verb if is_done or is_gerund or word in MODALS or not word.isalpha() else with_s(word)


def base_of(gerund: str) -> str | None:
    """Of "running" it is "run", if the verb is known."""
    stem = gerund.removesuffix("ing")
    return next(
        (v for v in (stem, f"{stem}e", stem[:-1]) if v in BASE_FORMS and stem != gerund), None
    )


def has_verb(words: Sequence[str]) -> bool:
    """Whether these words seem to be a clause, with a subject and its verb."""
    for before, word in pairwise(words):
        if word in FINITE or before in SUBJECTS - {"it", "you", "there"}:
            return True
        if before in ("it", "you") and word in BASE_FORMS:
            return True
        if before.endswith("'s") and word in ("a", "an", "the", "been", "not", "so"):
            return True
        if before not in _NO_VERB_AFTER and (word in _S_FORMS or is_past(word)):
            return True
    return any(word.endswith("'s") and word[:-2] in _BEFORE_IS for word in words)


_BEFORE_IS = SUBJECTS | {"that", "here", "what", "who"}
