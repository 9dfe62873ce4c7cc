"""Reads an utterance sentence by sentence, and each sentence clause by clause.

The rules are here to make recall testable, and are no model of what a vendor extracts.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from memock.mock_server.memory.english.clauses import clauses, is_request, without_time
from memock.mock_server.memory.english.lexicon import FUNCTION_WORDS, listed, words_of
from memock.mock_server.memory.english.names import is_given_name
from memock.mock_server.memory.english.small_talk import asks_to_remember, gist, is_small_talk
from memock.mock_server.memory.english.spelling import is_english, masked, tidy
from memock.mock_server.memory.english.third_person import FIRST_PERSON
from memock.mock_server.memory.english.verbs import has_verb
from memock.mock_server.memory.extraction import Correction, Result, Skip, Statement, Utterance
from memock.mock_server.memory.rules import answers, wording
from memock.mock_server.memory.rules.attributes import read_attribute
from memock.mock_server.memory.rules.chinese import is_chinese, read_chinese
from memock.mock_server.memory.rules.corrections.reading import has_cue, read_corrections
from memock.mock_server.memory.rules.json_rule import read_json
from memock.mock_server.memory.rules.relations import read_relation
from memock.mock_server.memory.rules.said import as_said
from memock.mock_server.memory.rules.sentences import CODE, sentences, stated_and_asked
from memock.mock_server.storage.storable import parse_json

QUESTION, SMALL_TALK, IS_CODE = "a question", "small talk", "code"
_HEDGES, _CORRECTIONS = listed("hedges"), listed("corrections")
_SUPPOSITIONS = listed("suppositions")
_CAUSE = re.compile("^(?i:since|because) (?=I |we |my )")
_POLITE = re.compile(
    r"(?i)(?:(?:and|but|so) )?(?:can|could|would|will) (?:you|we|I) (?:please |just )*"
    r"((?:change|update|switch|move|make (?:it|that)|reschedule|push) [^?]+|[^?]+ instead)\??"
)


def extract_by_rules(utterance: Utterance) -> Iterable[Result]:
    if utterance.is_json:
        with suppress(ValueError):  # it is still text
            return read_json(parse_json(utterance.text), utterance.speaker)
    return _Reading(utterance).results()


class _Reading:
    def __init__(self, utterance: Utterance) -> None:
        self._utterance, self._speaker = utterance, utterance.speaker
        self._is_opening = True
        """True until something is stated. Only that can be the answer to a question."""

    def results(self) -> Iterator[Result]:
        yield from (Skip(code, IS_CODE) for code in CODE.findall(self._utterance.text))
        for sentence in sentences(CODE.sub("", self._utterance.text)):
            for result in self._read(sentence):
                self._is_opening &= not isinstance(result, Statement)
                yield result

    @cached_property
    def _is_correction(self) -> bool:
        return _CORRECTIONS.occur_in(words_of(self._utterance.text))

    @cached_property
    def _has_cue(self) -> bool:
        return has_cue(self._utterance)

    @cached_property
    def _last_question(self) -> str:
        return "" if self._utterance.is_aside else answers.question_before(self._utterance)

    @property
    def _question(self) -> str:
        return self._last_question if self._is_opening else ""

    def _read(self, sentence: str) -> Iterator[Result]:
        if is_chinese(sentence) or not is_english(sentence):
            yield from self._read_foreign(sentence)
            return
        tidied = tidy(sentence)
        core = gist(tidied, self._utterance.listener)
        stated, asked = (
            ([core.rstrip("?")], "") if asks_to_remember(tidied) else stated_and_asked(core)
        )
        if asked and stated and _SUPPOSITIONS.length_at(words_of(stated[0])):
            stated, asked = stated[1:], f"{stated[0]}, {asked}"
        if change := self._change_asked_for(asked):
            stated, asked = [*stated, change], ""
            sentence = change if len(stated) == 1 else sentence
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

    def _change_asked_for(self, question: str) -> str:
        """Of "Can you change it to Friday?" it is "please change it to Friday"."""
        found = _POLITE.fullmatch(question) if self._utterance.listener else None
        return f"please {found[1]}" if found and not self._utterance.is_aside else ""

    def _corrections(self, clause: str, understood: list[Statement]) -> Iterable[Correction]:
        """There are none if a rule says which fact ends."""
        utterance = self._utterance
        if utterance.is_aside or not self._speaker or any(read.is_sole for read in understood):
            return ()
        return read_corrections(
            clause,
            self._speaker,
            utterance.previous,
            has_cue=self._has_cue,
            is_stated=bool(understood),
        )

    def _read_foreign(self, sentence: str) -> Iterator[Result]:
        stated, asked = stated_and_asked(sentence)
        yield from [Skip(asked, QUESTION)] * bool(asked)
        for part in stated:
            if is_chinese(part):
                yield from read_chinese(part, self._speaker)
            else:
                yield as_said(part, part, self._speaker, self._utterance.wants_names)

    def _read_clauses(self, text: str, typed: str) -> Iterator[Result]:
        """Neighbouring clauses that no rule understands stay together, unless they stand apart."""
        found, rest = list(clauses(text, self._utterance.listener)), ""
        for clause in found:
            understood = self._understand(clause.text)
            is_empty = not understood and self._is_small_talk(clause.text)
            if rest and (understood or clause.is_apart or is_request(words_of(rest[:80]))):
                yield self._as_said(rest)
                rest = ""
            yield from self._corrections(clause.text, understood)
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

    def _understand(self, clause: str) -> list[Statement]:
        # No rule reads an aside, or an assistant that repeats an old fact would make it true again.
        if self._utterance.is_aside or self._is_small_talk(clause):
            return []
        words = words_of(masked(clause))
        if _HEDGES.occur_in(words) or _SUPPOSITIONS.length_at(words):
            return []
        if not (read := self._by_rules(clause) or self._as_answer(clause, words)):
            return []
        # A chat runs statements together: "im vegan i live in Lisbon".
        first, _, second = clause.partition(" I ")
        if second and first.rpartition(" ")[2].lower() not in FUNCTION_WORDS:
            both = [self._by_rules(first), self._by_rules(f"I {second}")]
            if all(part and part.target for part in both):
                return [self._worded(part) for part in both if part]
        return [self._worded(read)]

    def _by_rules(self, clause: str) -> Statement | None:
        clause, speaker, is_chat = (
            without_time(clause),
            self._speaker,
            bool(self._utterance.listener),
        )
        attribute = read_attribute(clause, speaker, is_chat=is_chat) if speaker else None
        return attribute or read_relation(clause, speaker, is_correction=self._is_correction)

    def _as_answer(self, clause: str, words: list[str]) -> Statement | None:
        is_short = not has_verb(words) or words[0] in ("it", "it's", "that's", "that")
        statement = self._question and is_short and answers.as_statement(clause, self._question)
        return self._by_rules(statement) if statement else None

    def _worded(self, statement: Statement) -> Statement:
        """ "Yoga is calming" is an opinion, so its fact says whose."""
        subject = statement.subject or ""
        is_remark = statement.relation in ("IS", "HAS") and subject != self._speaker
        word = wording.reported if is_remark and not is_given_name(subject) else wording.reworded
        return replace(statement, sentence=word(statement.sentence, self._utterance))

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
        return is_small_talk(words_of(text), (self._speaker, self._utterance.listener))
