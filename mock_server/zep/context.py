"""The `context` string. Its tags and line shapes are Zep's; the sentences around them are ours."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime

from memock.mock_server.zep.records import Fact


def session_context(facts: Sequence[Fact]) -> str:
    """Entities are described by `facts` alone, so a fact that was filtered out leaves no trace."""
    mentions: dict[str, list[str]] = defaultdict(list)
    for fact in facts:
        for name in dict.fromkeys((fact.source_node_name, fact.target_node_name)):
            if name and not fact.invalid_at:
                mentions[name].append(fact.content)
    lines = [
        "# What is known about this user. Each fact shows when it held: (from - to).",
        "<FACTS>",
        *(f"  - {f.content} ({_time(f.valid_at)} - {_time(f.invalid_at)})" for f in facts),
        "</FACTS>",
        "",
        "# The people and things in the facts that still hold.",
        "<ENTITIES>",
        *(f"  - {name}: {' '.join(sentences)}" for name, sentences in mentions.items()),
        "</ENTITIES>",
    ]
    return "".join(" ".join(line.splitlines()) + "\n" for line in lines)


def _time(moment: datetime | None) -> str:
    return f"{moment:%Y-%m-%d %H:%M:%S}" if moment else "present"
