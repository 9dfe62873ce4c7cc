"""Emergence's error replies. The envelope and codes are documented; the messages are ours."""

import hashlib
from http import HTTPStatus

from memock.mock_server.exchange import Reply
from memock.mock_server.refusals import BadParameter, NotFound, Refusal
from memock.schemas.bundle import JsonObject

_CODES = {
    400: "INVALID_REQUEST",
    401: "INVALID_TOKEN",
    404: "RESOURCE_NOT_FOUND",
    405: "INVALID_REQUEST",
    500: "INTERNAL_ERROR",
}


def error_reply(refusal: Refusal, request_id: str) -> Reply:
    message = HTTPStatus(refusal.status).phrase
    details: JsonObject = {}
    match refusal:
        case NotFound():
            message = f"{refusal.kind.replace('_', ' ').capitalize()} not found"
            details = {"resource_type": refusal.kind, "resource_id": refusal.name}
        case BadParameter():
            message = f"Invalid value for {refusal.parameter.name}"
    error = {
        "code": _CODES[refusal.status],
        "message": message,
        "status": refusal.status,
        "details": details,
        "request_id": f"req-{request_id}",
        "trace_id": hashlib.sha256(request_id.encode()).hexdigest()[:32],
    }
    return Reply(refusal.status, {"error": error})
