"""The path of a routed request: authenticate, validate, handle, validate the reply."""

import logging
from dataclasses import replace

from flask import Request

from memock.fixtures.generator import generate
from memock.fixtures.seed import Seed
from memock.mock_server.auth import authenticate
from memock.mock_server.bodies import read_body
from memock.mock_server.control.vendor import load_control_api
from memock.mock_server.exchange import Call, Reply
from memock.mock_server.parameters import read_parameters
from memock.mock_server.refusals import MockFailure, Refusal
from memock.mock_server.settings import Settings
from memock.mock_server.starting_data import build_starting_data
from memock.mock_server.vendor import find_vendor
from memock.mock_server.workspace import Workspaces
from memock.schemas.bundle import ContractError
from memock.schemas.contract import Api, Operation, load_apis
from memock.schemas.phrasing import one_line

HINT_HEADER = "X-Memock-Hint"

_logger = logging.getLogger(__name__)


class Pipeline:
    def __init__(self, settings: Settings) -> None:
        control = load_control_api()
        self.settings = settings
        self.apis = load_apis() | {control.name: control}
        self.vendors = {api.vendor: find_vendor(api.vendor) for api in self.apis.values()}
        self.workspaces = Workspaces(build_starting_data(settings, self.vendors), settings.clock)
        self._seed = Seed(settings.seed)

    def answer(self, api: Api, operation: Operation, request: Request) -> Reply:
        try:
            return self._attempt(api, operation, request)
        except ContractError as error:
            failure = MockFailure(f"memock cannot keep its contract for {operation.id}: {error}")
            _logger.error("%s", one_line(failure.hint))
        except Exception:
            failure = MockFailure(f"memock failed in {operation.id}; its console has the details")
            _logger.exception("memock failed in %s", operation.id)
        return self.refuse(api, failure, request)

    def refuse(self, api: Api, refusal: Refusal, request: Request) -> Reply:
        request_id = self._seed.uuid(
            "request", request.method, request.path, request.query_string.hex()
        )
        reply = self.vendors[api.vendor].error_reply(api, refusal, request_id)
        return replace(reply, headers={**reply.headers, **refusal.headers, **_hint(refusal.hint)})

    def _attempt(self, api: Api, operation: Operation, request: Request) -> Reply:
        workspace = self.workspaces.get(request.script_root)
        try:
            header = request.headers.get("Authorization", "")
            credential = authenticate(operation, header, self.settings.api_keys)
            parameters = read_parameters(operation, request)
            body = read_body(operation, request)
            with workspace.transaction(is_write=operation.effect != "read") as db:
                call = Call(
                    operation=operation,
                    parameters=parameters,
                    body=body,
                    credential=credential,
                    db=db,
                    now=workspace.now(),
                    seed=self._seed,
                    generate=self.settings.generate,
                    base_url=_base_url(request),
                    apis=self.apis,
                )
                return _validated(operation, self._handle(api, call))
        except Refusal as refusal:
            return _validated(operation, self.refuse(api, refusal, request))

    def _handle(self, api: Api, call: Call) -> Reply:
        status = call.operation.success.status
        if handler := self.vendors[api.vendor].handlers.get(call.operation.id):
            body = handler(call)
            return Reply(status, body, headers=_hint("; ".join(call.hints)))
        headers = {"X-Memock-Source": "generated"}
        if not call.operation.success.bodies:
            return Reply(status, "", None, headers)
        media_type, schema = next(iter(call.operation.success.bodies.items()))
        fake = call.seed.faker(call.operation.id, dict(call.parameters))
        echo = {**call.body, **call.parameters}
        return Reply(status, generate(schema, fake, echo), media_type, headers)


def _hint(text: str) -> dict[str, str]:
    hint = one_line(text).encode("ascii", "backslashreplace").decode()
    return {HINT_HEADER: hint} if hint else {}


def _base_url(request: Request) -> str:
    # `request.host` is empty for a name with an underscore, which a Compose service may have.
    host = request.headers.get("Host", request.host)
    return f"{request.scheme}://{host}{request.script_root}"


def _validated(operation: Operation, reply: Reply) -> Reply:
    declared = operation.response(reply.status)
    if declared and declared.bodies:
        if reply.media_type not in declared.bodies:
            raise ContractError(f"its {reply.status} reply may not be {reply.media_type}")
        if violation := declared.bodies[reply.media_type].first_violation(reply.body):
            raise ContractError(f"in its {reply.status} reply, {violation}")
    return reply
