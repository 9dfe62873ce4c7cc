"""The `context` strings. Their tags and line shapes are Zep's; the other words are ours."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime
from itertools import groupby

from memock.mock_server.vendors.zep.model.graph.summaries import as_prose
from memock.mock_server.vendors.zep.records import Episode, Fact, GraphItem, Node, Summary

_FACTS_NOTE = "Facts, each with when it began to hold. One with two times holds no longer."
_TAGS: dict[type, str] = {Fact: "FACTS", Node: "ENTITIES", Summary: "THREAD_SUMMARIES"}


def of_session(facts: Sequence[Fact]) -> str:
    """Entities are described by `facts` alone, so a fact that was filtered out leaves no trace."""
    mentions: dict[str, list[str]] = defaultdict(list)
    for fact in facts:
        for name in dict.fromkeys((fact.source_node_name, fact.target_node_name)):
            if name and not fact.invalid_at:
                mentions[name].append(fact.content)
    return _joined(
        _section(
            "FACTS",
            "What is known about this user. Each fact shows when it held: (from - to).",
            (f"  - {f.content} ({_time(f.valid_at)} - {_time(f.invalid_at)})" for f in facts),
        ),
        _section(
            "ENTITIES",
            "The people and things in the facts that still hold.",
            (f"  - {name}: {as_prose(sentences)}" for name, sentences in mentions.items()),
        ),
    )


def of_thread(user_summary: str, episodes: Sequence[Episode], facts: Sequence[Fact]) -> str:
    return _joined(
        _section("USER_SUMMARY", "Who this user is.", filter(None, [user_summary])),
        _section(
            "EPISODES",
            "Earlier messages and data that may bear on this conversation.",
            (line for episode in episodes for line in _episode_lines(episode)),
        ),
        _section("FACTS", _FACTS_NOTE, map(_fact_line, facts)),
    )


def of_graph(items: Sequence[GraphItem]) -> str:
    """A section with nothing in it is left out, because this one has a length to keep to."""
    sections = groupby(items, type)
    return _joined(*(_section(_TAGS[kind], "", map(_graph_line, some)) for kind, some in sections))


def added_length(item: GraphItem, previous: GraphItem | None) -> int:
    """What an item adds to `of_graph`, whose items are in the order of their sections."""
    if type(item) is type(previous):
        return len(unbroken(_graph_line(item))) + 1
    return len(of_graph([item])) + (previous is not None)


def template_line(item: GraphItem, with_attributes: bool) -> str:
    """What stands for an item in a template. Zep's docs show the shapes of edges and nodes."""
    attributes = getattr(item, "attributes", None) if with_attributes else None
    more = f", attributes: {json.dumps(attributes, ensure_ascii=False)}" if attributes else ""
    match item:
        case Fact():
            times = f"{_time(item.valid_at)} - {_time(item.invalid_at)}"
            return unbroken(f"- ({times}) [{item.name}] <{item.content}>{more}")
        case Node():
            types = f"types: [{','.join(item.labels)}]"
            return unbroken(f"- {{ name: {item.name}, {types}, summary: {item.summary}{more} }}")
        case Episode():
            return unbroken(f"- ({_time(item.happened_at)}) {_spoken(item)}")
    assert isinstance(item, Summary)
    return unbroken(f"- {item.content}")


def unbroken(text: str) -> str:
    """So that no user's text can pass for a tag or for another item."""
    return " ".join(text.splitlines())


def _graph_line(item: GraphItem) -> str:
    if isinstance(item, Node):
        return f"  - {item.name}: {item.summary}"
    assert isinstance(item, Fact | Summary)
    return _fact_line(item) if isinstance(item, Fact) else f"  - {item.content}"


def _fact_line(fact: Fact) -> str:
    times = (_time(moment) for moment in (fact.valid_at, fact.invalid_at) if moment)
    return f"  - {fact.content} ({' - '.join(times)})"


def _episode_lines(episode: Episode) -> list[str]:
    return [
        f"  - Created At: {_time(episode.happened_at)}",
        f"    Source: {episode.source}",
        f"    Content: {_spoken(episode)}",
    ]


def _spoken(episode: Episode) -> str:
    speaker = episode.name or episode.role
    return f"{speaker}: {episode.content}" if speaker else episode.content


def _section(tag: str, note: str, lines: Iterable[str]) -> str:
    block = [*([f"# {note}"] if note else []), f"<{tag}>", *lines, f"</{tag}>"]
    return "".join(unbroken(line) + "\n" for line in block)


def _joined(*sections: str) -> str:
    return "\n".join(sections)


def _time(moment: datetime | None) -> str:
    return moment.isoformat(" ", "seconds")[:19] if moment else "present"
