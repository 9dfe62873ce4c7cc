"""Emergence's error replies. The envelope and codes are documented; the messages are ours."""

import hashlib

from memock.mock_server.vendor_api import (
    AlreadyExists,
    Api,
    BadBody,
    BadParameter,
    JsonObject,
    NotFound,
    Operation,
    Refusal,
    Reply,
    phrase_of,
)

_CODES = {
    400: "INVALID_REQUEST",
    401: "INVALID_TOKEN",
    403: "INSUFFICIENT_PERMISSIONS",
    404: "RESOURCE_NOT_FOUND",
    409: "RESOURCE_ALREADY_EXISTS",
    422: "VALIDATION_ERROR",
    429: "RATE_LIMIT_EXCEEDED",
    500: "INTERNAL_ERROR",
    503: "SERVICE_UNAVAILABLE",
}
"""Any other status takes the code of 400 or of 500."""
_MALFORMED = ("syntax", "encoding", "required", "type")
"""Breaking any other rule leaves a request well formed but wrong, which is a 422."""


def error_reply(api: Api, operation: Operation, refusal: Refusal, request_id: str) -> Reply:
    status = refusal.status
    message = phrase_of(status)
    details: JsonObject = {}
    match refusal:
        case NotFound() | AlreadyExists():
            problem = "not found" if status == 404 else "already exists"
            message = f"{refusal.kind.replace('_', ' ').capitalize()} {problem}"
            details = {"resource_type": refusal.kind, "resource_id": refusal.name}
        case BadParameter() | BadBody():
            status = 400 if refusal.mismatch.keyword in _MALFORMED else 422
            message = f"Invalid value for {refusal.field or 'the request body'}"
    error = {
        "code": _CODES.get(status) or _CODES[status // 100 * 100],
        "message": message,
        "status": status,
        "details": details,
        "request_id": f"req-{request_id}",
        "trace_id": hashlib.sha256(request_id.encode()).hexdigest()[:32],
    }
    return Reply(status, {"error": error})
