"""Calls from the interactions of a vcrpy cassette, or of one in pydantic-ai's form."""

import json
from typing import Any

from memock.schemas.bundle import JsonObject
from memock.schemas.recordings.calls import HttpCall, HttpMessage


def read_interaction(interaction: JsonObject) -> HttpCall:
    request, reply = interaction["request"], interaction["response"]
    # Before version 6, vcrpy wrote httpx's replies in a form of their own.
    is_old = "status_code" in reply
    body = reply.get("content") if is_old else (reply.get("body") or {}).get("string")
    return HttpCall(
        method=request["method"].upper(),
        url=request["uri"].strip(),
        request=_message(request, request.get("body")),
        status=int(reply["status_code"] if is_old else reply["status"]["code"]),
        reply=_message(reply, body),
        lacks_headers="parsed_body" in reply,
    )


def _message(message: JsonObject, body: Any) -> HttpMessage:
    headers = [
        (name, value.decode("latin-1") if isinstance(value, bytes) else str(value))
        for name, values in (message.get("headers") or {}).items()
        for value in (values if isinstance(values, list) else [values])
    ]
    # It takes the body's place, and is not compressed, whatever the headers still say.
    if message.get("parsed_body") is not None or ("parsed_body" in message and body is None):
        return HttpMessage(headers, json.dumps(message["parsed_body"], default=repr).encode())
    if isinstance(body, bytes):
        return HttpMessage.from_wire(headers, body)
    if isinstance(body, dict | list):
        # This is what aiohttp was given: a form as `data`, or else `json`.
        is_form = HttpMessage(headers).media_type.endswith(("urlencoded", "form-data"))
        return HttpMessage(headers, None if is_form else json.dumps(body, default=repr).encode())
    if isinstance(body, str):
        return HttpMessage(headers, body.encode(errors="replace"))
    # vcrpy has no text for an upload from a stream, or for a body that a filter took out.
    return HttpMessage(headers, None if HttpMessage(headers).media_type else b"")
