"""Tries the rules on one clause of an utterance."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property

from memock.mock_server.memory.english.clauses import is_doubtful, without_time
from memock.mock_server.memory.english.lexicon import FUNCTION_WORDS, words_of
from memock.mock_server.memory.english.names import is_given_name
from memock.mock_server.memory.english.spelling import masked
from memock.mock_server.memory.english.verbs import has_verb
from memock.mock_server.memory.extraction import Correction, Statement, Utterance
from memock.mock_server.memory.rules import answers, wording
from memock.mock_server.memory.rules.attributes import read_attribute
from memock.mock_server.memory.rules.corrections.reading import CUES, read_corrections
from memock.mock_server.memory.rules.relations import Setting, read_relation

_UNFINISHED = FUNCTION_WORDS - {"more", "now"}
"""No statement ends in one of these."""


class Understanding:
    """No rule reads an aside, or an assistant that repeats an old fact would make it true again."""

    def __init__(self, utterance: Utterance) -> None:
        self._utterance, self._speaker = utterance, utterance.speaker
        self._setting = Setting(words_of(utterance.text))

    def statements(self, clause: str, question: str) -> list[Statement]:
        """`question` is what it may be the answer to."""
        words = words_of(masked(clause))
        if self._utterance.is_aside or is_doubtful(words):
            return []
        if not (read := self._by_rules(clause) or self._as_answer(clause, words, question)):
            return []
        # A chat runs statements together: "im vegan i live in Lisbon".
        first, _, second = clause.partition(" I ")
        if second and first.rpartition(" ")[2].lower() not in _UNFINISHED:
            both = [self._by_rules(first), self._by_rules(f"I {second}")]
            if all(part and part.target for part in both):
                return [self._worded(part) for part in both if part]
        return [self._worded(read)]

    def corrections(self, clause: str, statements: list[Statement]) -> Iterable[Correction]:
        """There are none if one of its `statements` says which fact ends."""
        utterance = self._utterance
        if utterance.is_aside or not self._speaker or any(read.is_sole for read in statements):
            return ()
        return read_corrections(
            clause,
            self._speaker,
            utterance.previous,
            has_cue=self._has_cue,
            is_stated=bool(statements),
        )

    @cached_property
    def _has_cue(self) -> bool:
        return self._setting.is_correction or CUES.occur_in(self._setting.words)

    def _by_rules(self, clause: str) -> Statement | None:
        clause, speaker = without_time(clause), self._speaker
        is_chat = bool(self._utterance.listener)
        attribute = read_attribute(clause, speaker, is_chat=is_chat) if speaker else None
        return attribute or read_relation(clause, speaker, self._setting)

    def _as_answer(self, clause: str, words: list[str], question: str) -> Statement | None:
        is_short = not has_verb(words) or words[0] in ("it", "it's", "that's", "that")
        statement = question and is_short and answers.as_statement(clause, question)
        return self._by_rules(statement) if statement else None

    def _worded(self, statement: Statement) -> Statement:
        """A remark such as "Yoga is calming" is an opinion, so its fact says whose."""
        subject = statement.subject or ""
        is_remark = statement.relation in ("IS", "HAS") and subject != self._speaker
        word = wording.reported if is_remark and not is_given_name(subject) else wording.reworded
        return replace(statement, sentence=word(statement.sentence, self._utterance))
