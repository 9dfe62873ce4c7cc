"""The sessions dialect's searches."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, takewhile
from typing import Any

from memock.mock_server.memory.ranking import Hit
from memock.mock_server.vendor_api import Call, Handlers, JsonObject
from memock.mock_server.vendors.zep import find
from memock.mock_server.vendors.zep.dialects.v2 import sessions
from memock.mock_server.vendors.zep.dialects.wire import wire
from memock.mock_server.vendors.zep.model.graph.filters import Comparison, Filters, Group
from memock.mock_server.vendors.zep.model.resources import threads
from memock.mock_server.vendors.zep.model.retrieval.search import search_threads
from memock.mock_server.vendors.zep.records import Fact, GraphItem, Message, Summary, Thread

handlers = Handlers()

_SCOPES: dict[str, type[GraphItem]] = {"messages": Message, "summary": Summary, "facts": Fact}
_JSON_SCALAR = r'"[^"\\\0-\x1f]*"|-?(?:0|[1-9][0-9]{0,17})|true|false'
_JSONPATH = re.compile(rf"\$(?:\[\*\])? *\? *\( *@\.(\w+) *(==|!=) *({_JSON_SCALAR}) *\)")


@handlers.of("searchSession")
def search_session(call: Call) -> list[JsonObject]:
    thread, results = sessions.named_session(call), []
    for hit, _ in _search(call, [thread], [thread.graph_uuid], call.body.get("metadata")):
        found = _found(hit.item)
        if fact := found.pop("fact", None):
            # This reply has no place for a fact, so it travels as a message.
            found = {"message": {"role_type": "norole", "content": fact["content"]}}
        results.append(found | wire(metadata=getattr(hit.item, "metadata", None), score=hit.score))
    return results


@handlers.of("searchSessions")
def search_sessions(call: Call) -> JsonObject:
    user_id, session_ids = call.body.get("user_id"), call.body.get("session_ids")
    user = find.user(call, user_id) if user_id else None
    searched = threads.listing(call.db, user).page()
    graph_uuids = [user.graph_uuid] if user else [thread.graph_uuid for thread in searched]
    if session_ids:
        searched, graph_uuids = [t for t in searched if t.thread_id in session_ids], []
    elif not user and (user_id, session_ids) != (None, None):
        call.hints.append("user_id or session_ids is empty, so no session was searched")
        return {"results": []}
    found = _search(call, searched, graph_uuids, call.body.get("record_filter"))
    return {
        "results": [
            _found(hit.item) | wire(session_id=thread and thread.thread_id, score=hit.score)
            for hit, thread in found
        ]
    }


def _search(
    call: Call, searched: list[Thread], graph_uuids: list[str], metadata: JsonObject | None
) -> Iterator[tuple[Hit[GraphItem], Thread | None]]:
    body = call.body
    filters = Filters(min_rating=body.get("min_fact_rating"), metadata=_where(call, metadata or {}))
    kind, least = _SCOPES[body["search_scope"]], body.get("min_score") or 0
    found = search_threads(call, kind, searched, graph_uuids, body.get("text") or "", filters)
    good = takewhile(lambda result: result[0].score >= least, found)
    return islice(good, call.parameters["limit"] or None)


def _found(item: GraphItem) -> JsonObject:
    match item:
        case Message():
            return {"message": sessions.render_message(item)}
        case Summary():
            return {"summary": sessions.render_summary(item)}
    assert isinstance(item, Fact)
    return {"fact": sessions.render_fact(item)}


def _where(call: Call, given: JsonObject) -> Group:
    """Zep takes any PostgreSQL JSONPath here. We know the one form that its examples use."""

    def read(node: Any) -> Comparison | Group:
        match node:
            case {"jsonpath": str(path)} if test := _JSONPATH.fullmatch(path):
                return Comparison(test[1], "eq" if test[2] == "==" else "ne", json.loads(test[3]))
            case {"and": list(members)} | {"or": list(members)}:
                return Group([read(member) for member in members], needs_all="and" in node)
        raise ValueError

    if given.keys() <= {"where"}:
        with suppress(ValueError):
            return Group([read(node) for node in given.values()])
    form = '{"where": {"jsonpath": "$[*] ? (@.KEY == VALUE)"}}'
    call.hints.append(f"the metadata filter had no effect; memock reads only {form}")
    return Group()
