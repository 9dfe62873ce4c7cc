"""Replies that are made up from the contract, where no vendor's folder says what to answer."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from faker import Faker

from memock.fixtures.generator import generate
from memock.fixtures.seed import Seed
from memock.mock_server.refusals import Refusal, UnknownRoute, WrongMethod, phrase_of
from memock.mock_server.vendor_api.calls import Call, Reply
from memock.schemas.bodies import Response, concrete
from memock.schemas.bundle import ContractError
from memock.schemas.contract import Api, Operation
from memock.schemas.credentials import is_secret_field
from memock.schemas.validation import Schema

_TEXT = Schema({}, {"type": "string"})
_MESSAGE_FIELDS = ("message", "msg", "detail", "error", "error_message", "error_description")


def made_up_reply(call: Call) -> Reply:
    """The same request gets the same reply, which repeats the request's values where they fit."""
    operation = call.operation
    body = call.body if isinstance(call.body, dict) else {}
    given = {**body, **{name: v for name, v in call.parameters.items() if v is not None}}
    echo = {name: value for name, value in given.items() if not is_secret_field(name)}
    if operation.path.rstrip("/").endswith("}"):
        echo |= dict.fromkeys(("id", "uuid"), echo.get(operation.path_names[-1]))
    fake = call.seed.faker(operation.id, echo)
    reply = _reply(operation.success.status, operation.success, fake, echo)
    return reply.with_headers({"X-Memock-Source": "generated"})


def made_up_error(api: Api, operation: Operation, refusal: Refusal, request_id: str) -> Reply:
    status = refusal.status
    if status == 400 and refusal.is_violation and "400" not in operation.responses:
        status = 422 if "422" in operation.responses else status
    message = refusal.hint or phrase_of(status)
    declared = operation.response(status)
    if declared and declared.bodies and not isinstance(refusal, UnknownRoute | WrongMethod):
        echo: dict[str, Any] = dict.fromkeys(_MESSAGE_FIELDS, message)
        echo |= dict.fromkeys(("status", "code", "status_code"), status)
        echo |= {"request_id": request_id, "title": phrase_of(status), "success": False}
        # The pipeline then finds that the plain error breaks the contract, and says how.
        with suppress(ContractError):
            return _reply(status, declared, Seed(0).faker(request_id), echo)
    return Reply(status, {"error": message})


def _reply(status: int, declared: Response, fake: Faker, echo: Mapping[str, Any]) -> Reply:
    if not declared.bodies:
        return Reply(status, "", None)
    media_type = declared.json_type or next(iter(declared.bodies))
    schema = declared.bodies[media_type]
    if not declared.json_type and not schema.node:
        schema = _TEXT
    return Reply(status, generate(schema, fake, echo), concrete(media_type))
