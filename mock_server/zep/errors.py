"""Zep's error replies. docs/vendors.md gives the evidence for each."""

from memock.mock_server.exchange import Reply
from memock.mock_server.refusals import (
    BadParameter,
    NotFound,
    Refusal,
    Unauthorized,
    UnknownRoute,
    WrongMethod,
)
from memock.schemas.phrasing import show_value

_TEXT = "text/plain; charset=utf-8"
_JSON = "application/json; charset=utf-8"
_GO_PARSERS = {"integer": "ParseInt", "number": "ParseFloat", "boolean": "ParseBool"}


def error_reply(refusal: Refusal, request_id: str) -> Reply:
    match refusal:
        case Unauthorized():
            return Reply(refusal.status, "unauthorized\n", _TEXT)
        case UnknownRoute():
            return Reply(refusal.status, "404 page not found\n", _TEXT)
        case WrongMethod():
            return Reply(refusal.status, "", None)
        case NotFound():
            message = "not found"
        case BadParameter():
            message = _parameter_message(refusal)
        case _:
            message = "internal server error"
    return Reply(refusal.status, {"message": message, "request_id": request_id}, _JSON)


def _parameter_message(refusal: BadParameter) -> str:
    """The open-source server passes on the words of Go's number parser."""
    parameter, keyword = refusal.parameter, refusal.violation.keyword
    parser = next((_GO_PARSERS[t] for t in parameter.schema.types if t in _GO_PARSERS), None)
    parsing = f"strconv.{parser}: parsing {show_value(refusal.text.strip())}"
    if parser and keyword == "type":
        return f"{parsing}: invalid syntax"
    if isinstance(refusal.value, int) and not -(2**63) <= refusal.value < 2**63:
        return f"{parsing}: value out of range"
    if keyword == "minimum" and refusal.value < 0:
        return f"{parameter.name} cannot be negative"
    return f"invalid value for {parameter.name}"
