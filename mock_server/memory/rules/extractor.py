"""Reads an utterance sentence by sentence, and each sentence clause by clause.

The rules are here to make recall testable, and are no model of what a vendor extracts.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property

from memock.mock_server.memory.english.clauses import clauses, is_request
from memock.mock_server.memory.english.lexicon import listed, words_of
from memock.mock_server.memory.english.names import later_names
from memock.mock_server.memory.english.small_talk import asks_to_remember, gist, is_small_talk
from memock.mock_server.memory.english.spelling import is_english, masked, tidy
from memock.mock_server.memory.english.third_person import FIRST_PERSON
from memock.mock_server.memory.extraction import Result, Skip, Statement, Utterance
from memock.mock_server.memory.rules import answers, chinese, wording
from memock.mock_server.memory.rules.json_rule import read_json
from memock.mock_server.memory.rules.said import as_said
from memock.mock_server.memory.rules.sentences import (
    CODE,
    change_asked_for,
    sentences,
    stated_and_asked,
)
from memock.mock_server.memory.rules.understanding import Understanding
from memock.mock_server.storage.storable import parse_json

QUESTION, SMALL_TALK, IS_CODE = "a question", "small talk", "code"
_CAUSE = re.compile("^(?i:since|because) (?=I |we |my )")
_OTHERS = listed("relatives", "third_persons")


def extract_by_rules(utterance: Utterance) -> Iterable[Result]:
    if utterance.is_json:
        with suppress(ValueError):  # it is still text
            return read_json(parse_json(utterance.text), utterance.speaker)
    return _Reading(utterance).results()


class _Reading:
    def __init__(self, utterance: Utterance) -> None:
        self._utterance, self._speaker = utterance, utterance.speaker
        self._understanding = Understanding(utterance)
        self._is_opening = True
        """True until something is stated. Only that can be the answer to a question."""
        self._tells_of_others = False

    def results(self) -> Iterator[Result]:
        yield from (Skip(code, IS_CODE) for code in CODE.findall(self._utterance.text))
        for sentence in sentences(CODE.sub("", self._utterance.text)):
            for result in self._read(sentence):
                self._is_opening &= not isinstance(result, Statement)
                yield result
            self._tells_of_others = not _OTHERS.isdisjoint(words_of(sentence))

    @cached_property
    def _last_question(self) -> str:
        return "" if self._utterance.is_aside else answers.question_before(self._utterance)

    @property
    def _question(self) -> str:
        return self._last_question if self._is_opening else ""

    def _read(self, sentence: str) -> Iterator[Result]:
        if chinese.is_chinese(sentence) or not is_english(sentence):
            yield from self._read_foreign(sentence)
            return
        stated, asked = self._stated_and_asked(sentence)
        if asked:
            yield Skip(asked if stated else sentence, QUESTION)
        for part in stated:
            if not self._is_small_talk(part):
                yield from self._read_clauses(part, sentence if not asked else part)
            elif self._speaker and answers.is_yes_or_no(sentence, self._question):
                said = wording.answer(sentence.rstrip(".!"), self._speaker, self._question)
                yield Statement(said, subject=self._speaker)
            else:
                yield Skip(part if asked else sentence, SMALL_TALK)

    def _stated_and_asked(self, sentence: str) -> tuple[list[str], str]:
        """Both are tidy. A document marks its questions, where a chat may not."""
        listener, tidied = self._utterance.listener, tidy(sentence)
        core = gist(tidied, listener)
        if asks_to_remember(tidied) or (not listener and sentence.endswith(".")):
            return [core.rstrip("?")], ""
        stated, asked = stated_and_asked(core)
        change = change_asked_for(asked) if listener and not self._utterance.is_aside else ""
        return ([*stated, change], "") if change else (stated, asked)

    def _read_foreign(self, sentence: str) -> Iterator[Result]:
        stated, asked = stated_and_asked(sentence)
        yield from [Skip(asked, QUESTION)] * bool(asked)
        for part in stated:
            if not chinese.is_chinese(part):
                yield as_said(part, part, self._speaker, self._utterance.wants_names)
            elif chinese.is_small_talk(part):
                yield Skip(part, SMALL_TALK)
            else:
                yield from chinese.read_chinese(part, self._speaker)

    def _read_clauses(self, text: str, typed: str) -> Iterator[Result]:
        """Neighbouring clauses that no rule understands stay together, unless they stand apart."""
        rest, rules = "", self._understanding
        is_elsewhere = self._tells_of_others or answers.is_about_others(self._question)
        for clause in clauses(text, self._utterance.listener, is_elsewhere=is_elsewhere):
            is_empty = self._is_small_talk(clause.text)
            understood = [] if is_empty else rules.statements(clause.text, self._question)
            if rest and (understood or clause.is_apart or is_request(words_of(rest[:80]))):
                yield self._as_said(rest)
                rest = ""
            yield from rules.corrections(clause.text, understood)
            if understood:
                yield from understood
            elif rest:
                rest += clause.joint + clause.source
            elif is_empty:
                yield Skip(clause.source, SMALL_TALK)
            else:
                rest = clause.text
        if rest:
            yield self._as_said(rest, typed if rest == text else None)

    def _as_said(self, text: str, typed: str | None = None) -> Statement:
        """A document's sentence that is in the third person already stays as it was `typed`."""
        utterance = self._utterance
        text = text if "," in text else _CAUSE.sub("", text)
        if typed and not utterance.listener and FIRST_PERSON.isdisjoint(words_of(masked(text))):
            sentence = typed
        else:
            sentence = wording.reported(text, utterance, self._question)
        return as_said(sentence, text, self._speaker, utterance.wants_names)

    def _is_small_talk(self, text: str) -> bool:
        """It is not if it names a place, such as Nice."""
        people = self._speaker, self._utterance.listener
        return is_small_talk(words_of(text), people) and not any(
            f" {link} {name}" in text for name in later_names(text) for link in ("from", "in")
        )
