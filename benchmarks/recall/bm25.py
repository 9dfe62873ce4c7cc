"""The baseline: SQLite's BM25 over whole turns. It shares no code with memock."""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing

from recall.conversation import Conversation

_SEARCH = "SELECT id FROM turns WHERE turns MATCH ? ORDER BY rank LIMIT ?"


def rankings(conversation: Conversation, limit: int) -> Iterator[list[str]]:
    """For each question, the ids of the best turns."""
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute("CREATE VIRTUAL TABLE turns USING fts5(id UNINDEXED, text, tokenize=porter)")
        # memock is told who speaks, so the baseline is too.
        rows = [(turn.id, f"{turn.speaker}: {turn.text}") for turn in conversation.turns]
        db.executemany("INSERT INTO turns VALUES (?, ?)", rows)
        for question in conversation.questions:
            query = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", question.text))
            yield [turn for (turn,) in db.execute(_SEARCH, (query or '""', limit))]
