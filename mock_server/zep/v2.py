"""The sessions dialect, which zep-cloud 1 and 2 speak."""

import math
from datetime import datetime
from typing import Any

from memock.fixtures.times import format_time
from memock.mock_server.exchange import Call
from memock.mock_server.zep import model
from memock.mock_server.zep.context import session_context
from memock.mock_server.zep.records import Fact, Message, Summary
from memock.schemas.bundle import JsonObject


def get_session_memory(call: Call) -> JsonObject:
    thread = model.find_thread(call, call.parameters["sessionId"])
    # Zep cannot tell lastn=0 from no lastn.
    count = call.parameters["lastn"] or call.operation.parameters["lastn"].default
    facts = model.relevant_facts(call.db, thread, call.parameters["minRating"])
    summary = model.summary_of(call.db, thread)
    return _wire(
        context=session_context(facts),
        facts=[fact.content for fact in facts],
        messages=[_message(message) for message in model.latest_messages(call.db, thread, count)],
        metadata=thread.metadata,
        relevant_facts=[_fact(fact) for fact in facts],
        summary=_summary(summary) if summary else None,
    )


def _message(message: Message) -> JsonObject:
    return _wire(
        uuid=message.uuid,
        created_at=message.created_at,
        updated_at=message.created_at,
        role=message.name,
        role_type=message.role,
        content=message.content,
        metadata=message.metadata,
        token_count=_token_count(message.content),
        processed=True,
    )


def _fact(fact: Fact) -> JsonObject:
    return _wire(
        uuid=fact.uuid,
        created_at=fact.created_at,
        fact=fact.content,
        content=fact.content,
        name=fact.name,
        rating=fact.rating,
        source_node_name=fact.source_node_name,
        target_node_name=fact.target_node_name,
        valid_at=fact.valid_at,
        invalid_at=fact.invalid_at,
        expired_at=fact.expired_at,
    )


def _summary(summary: Summary) -> JsonObject:
    return _wire(
        uuid=summary.uuid,
        created_at=summary.created_at,
        content=summary.content,
        related_message_uuids=summary.message_uuids,
        token_count=_token_count(summary.content),
    )


def _wire(**fields: Any) -> JsonObject:
    """Leave out what has no value. Whether Zep Cloud sends a null instead is unknown."""
    return {
        name: format_time(value) if isinstance(value, datetime) else value
        for name, value in fields.items()
        if value is not None
    }


def _token_count(text: str) -> int:
    """An estimate: about four characters a token."""
    return math.ceil(len(text) / 4)
