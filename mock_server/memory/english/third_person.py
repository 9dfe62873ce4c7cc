"""Turns "I" and "you" into names, and makes their verbs agree."""

import re

from memock.mock_server.memory.english.lexicon import (
    DETERMINERS,
    FUNCTION_WORDS,
    PREPOSITIONS,
    PRONOUNS,
    SUBJECTS,
    listed,
)
from memock.mock_server.memory.english.spelling import WORD, masked
from memock.mock_server.memory.english.verbs import (
    BASE_FORMS,
    FINITE,
    MODALS,
    agreeing,
    is_adverb,
    is_past,
    with_s,
)

FIRST_PERSON = frozenset(
    ("i", "me", "my", "mine", "myself", "we", "us", "our", "ours", "ourselves")
)
_SECOND_PERSON = frozenset(("you", "your", "yours", "yourself"))
_OTHERS = frozenset(("they", "them", "their"))
_BEFORE_OBJECT = listed("causatives", "prepositions") - {"as", "after", "before", "until"}
_HABIT, _NUMBERED = listed("habit_adverbs"), listed("numbered")
_SELDOM_NOUNS = listed("seldom_nouns")
_AFTER_TO, _MAIN_VERBS = BASE_FORMS | {"be", "do"}, BASE_FORMS | {"have", "do"}
_AFTER_VERB = DETERMINERS | PREPOSITIONS | PRONOUNS | {"not"}


def in_third_person(text: str, speaker: str, listener: str | None = None) -> str:
    """`text` is tidy. With no listener, "you" stays."""
    found = list(WORD.finditer(masked(text)))
    sentence = _Sentence(text, found)
    for at, word in enumerate(sentence.words):
        if word in FIRST_PERSON and sentence.is_pronoun(at):
            sentence.name_speaker(at, speaker)
        elif word in _SECOND_PERSON and listener and sentence.is_pronoun(at):
            sentence.name_listener(at, listener)
    return sentence.rewritten()


class _Sentence:
    def __init__(self, text: str, found: list[re.Match[str]]) -> None:
        self._text, self._found = text, found
        self.words = [word[0].lower() for word in found]
        self._new: dict[int, str] = {}
        self._may_say_their = _OTHERS.isdisjoint(self.words)

    def is_pronoun(self, at: int) -> bool:
        """Not so in "Type I", "the US", "My Little Pony" or "a mine"."""
        word, before = self._found[at][0], self._before(at)
        if word == "I":
            is_verb = (verb := self._after(at)) in FINITE or verb in BASE_FORMS or is_past(verb)
            is_named = before in ("type", "phase") or self._found[at - 1][0].istitle()
            return is_verb or not (before in _NUMBERED and is_named)
        if word == "mine":
            return before in FUNCTION_WORDS - DETERMINERS or not before or before in BASE_FORMS
        is_in_title = word[0].isupper() and before and not word.isupper()
        return word != "US" and not is_in_title and (word == "my" or before not in ("the", "a"))

    def name_speaker(self, at: int, speaker: str) -> None:
        word = self.words[at]
        if word == "i":
            self._new[at] = speaker
            if self._before(at) == "am":  # "and so am I"
                self._new[at - 1] = "is"
            elif not self._is_second_of_two(at):
                self._agree(at)
        elif word in ("my", "our"):
            is_clear = self._may_say_their and self._last_subject(at) in ("i", "we")
            self._new[at] = "their" if is_clear else f"{speaker}'s"
        elif word in ("we", "us"):
            is_again = self._may_say_their and self._last_subject(at) == "we"
            again = "they" if word == "we" else "them"
            self._new[at] = again if is_again else f"{speaker} and others"
        elif word in ("myself", "ourselves"):
            is_clear = self._last_subject(at) in ("i", "we")
            self._new[at] = "themselves" if is_clear or word == "ourselves" else speaker
        else:
            self._new[at] = speaker if word == "me" else f"{speaker}'s"

    def name_listener(self, at: int, listener: str) -> None:
        word = self.words[at]
        if word == "yourself":
            self._new[at] = "themselves"
            return
        self._new[at] = listener if word == "you" else f"{listener}'s"
        verb = self._word(self._verb_of(at))
        is_subject = self._before(at) not in _BEFORE_OBJECT and self._before(at) not in FINITE
        if word == "you" and (verb in FINITE or (is_subject and verb in BASE_FORMS)):
            self._agree(at)

    def rewritten(self) -> str:
        parts, done = [], 0
        for at, new in sorted(self._new.items()):
            parts += [self._text[done : self._found[at].start()], new]
            done = self._found[at].end()
        return "".join(parts) + self._text[done:]

    def _agree(self, subject: int) -> None:
        at = self._verb_of(subject)
        verb = self._word(at)
        if not verb or (verb in FUNCTION_WORDS and verb not in FINITE and verb != "own"):
            return
        # "I read" may be past, and "I often read" is not.
        is_habit = verb in BASE_FORMS and not _HABIT.isdisjoint(self.words[subject:at])
        self._new[at] = with_s(verb) if is_habit else agreeing(self._found[at][0])
        if verb not in MODALS and (is_habit or not is_past(verb)):
            self._agree_further(at)

    def _agree_further(self, first: int) -> None:
        """As in "I cook, and often bake", but not in "I want to cook and bake"."""
        is_bare = self.words[first] == "do"
        for at in range(first + 1, min(first + 30, len(self.words))):
            word, before = self.words[at], self.words[at - 1]
            if word in SUBJECTS - {"it", "there"} or word in ("who", "that", "which"):
                return
            is_bare |= word in MODALS or (before == "to" and word in _AFTER_TO)
            is_listed = not self._before(at) and at == first + 1
            if word not in ("and", "but", "or") and not is_listed:
                continue
            verb_at = at if is_listed else self._verb_of(at)
            verb, following = self._word(verb_at), self._after(verb_at)
            is_sure = at - 1 in self._new or verb_at > at + 1 or following in _AFTER_VERB
            is_sure |= word == "but" or (verb in ("like", "love", "hate") and bool(following))
            is_sure |= verb in _SELDOM_NOUNS and bool(following) and following not in FINITE
            is_verb = verb in _MAIN_VERBS and is_sure and not is_bare
            if is_verb or verb == "am" or (verb, following) == ("do", "not"):
                self._new[verb_at] = with_s(verb) if verb in BASE_FORMS else agreeing(verb)

    def _verb_of(self, subject: int) -> int:
        """Past any adverbs. -1 if punctuation comes first."""
        at = subject
        while self._after(at) or self._is_number_after(at):
            at += 1
            if not is_adverb(self.words[at]):
                is_hedge = self.words[at] in ("kind", "sort") and self._after(at) == "of"
                if not is_hedge:
                    return at
                at += 1
        return -1

    def _is_number_after(self, at: int) -> bool:
        return at + 1 < len(self.words) and self._gap(at + 1) == " 100% "

    def _is_second_of_two(self, at: int) -> bool:
        """ "Bob and I live" keeps its verb, and "It rains and I stay" does not."""
        if self._before(at) != "and":
            return False
        if self._word(self._verb_of(at)) in ("are", "were"):
            return True
        start = at - 1
        while self._before(start) and at - start < 6:
            start -= 1
            word = self.words[start]
            if word in ("my", "our") or self._found[start][0].istitle():
                before = self._before(start)
                is_opening = not before or before in _OPENS_CLAUSE or before in FIRST_PERSON
                if is_opening and word not in ("i", "we", "it", "they"):
                    return True
            if word in FINITE or is_past(word) or word in PREPOSITIONS or "'" in word:
                return False
        return False

    def _last_subject(self, at: int) -> str:
        earlier = reversed(self.words[max(at - 30, 0) : at])
        return next((word for word in earlier if word in SUBJECTS - {"it", "there"}), "")

    def _word(self, at: int) -> str:
        return self.words[at] if 0 <= at < len(self.words) else ""

    def _gap(self, at: int) -> str:
        return self._text[self._found[at - 1].end() : self._found[at].start()]

    def _before(self, at: int) -> str:
        """The word before, if only a space lies between."""
        return self.words[at - 1] if 0 < at < len(self.words) and self._gap(at) == " " else ""

    def _after(self, at: int) -> str:
        return self.words[at + 1] if at >= 0 and self._before(at + 1) else ""


_OPENS_CLAUSE = listed("conjunctions", "clause_verbs") | {
    *("that", "yesterday", "today", "week", "weekend", "month", "year", "night", "ago", "recently")
}
