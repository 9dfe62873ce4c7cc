"""The built-in ranker."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from memock.mock_server.memory.rankers.embedding import Embed
from memock.mock_server.memory.rankers.meaning import MeaningMatches
from memock.mock_server.memory.rankers.weighing import Matcher, Weighing
from memock.mock_server.memory.rankers.words import WordMatches
from memock.mock_server.memory.ranking import Corpus, Match


@dataclass(frozen=True)
class BuiltInRanker:
    embed: Embed | None = None
    """With a sentence model, it ranks by meaning too."""

    def rank(self, corpus: Corpus[Any], query: str) -> Iterator[Match]:
        """It weighs a few likely records first, and more only if its caller reads on."""
        matcher: Matcher = partial(MeaningMatches, self.embed) if self.embed else WordMatches
        seen, ceiling, weighing = set(), math.inf, Weighing(corpus, query, matcher)
        while True:
            for position, weight in weighing.best().items():
                if position not in seen:
                    seen.add(position)
                    ceiling = min(ceiling, weight)
                    yield Match(ceiling, position, partial(weighing.reasons, position))
            if weighing.is_whole:
                return
            weighing = weighing.wider()

    def prepare(self, texts: Iterable[str]) -> None:
        """The model keeps its vectors, so that the first search need not wait for them all."""
        if self.embed:
            for text in texts:
                self.embed(text)
