"""The control API. It has a contract too, and goes through the same pipeline as a vendor's."""

from functools import cache
from importlib.metadata import version
from pathlib import Path

from memock.fixtures.times import format_time
from memock.mock_server.exchange import Call, Reply
from memock.mock_server.refusals import NotFound, Refusal
from memock.mock_server.vendor import Vendor
from memock.schemas.bundle import JsonObject
from memock.schemas.contract import Api, load_api

CONTROL = "control"

_installed_version = cache(version)


def load_control_api() -> Api:
    folder = Path(__file__).parent
    return load_api(folder / "openapi.json", root=folder.parent)


def get_health(call: Call) -> JsonObject:
    return {
        "status": "ok",
        "service": "memock",
        "version": _installed_version("memock"),
        "apis": [name for name in call.apis if name != CONTROL],
        "now": format_time(call.now),
    }


def get_contract(call: Call) -> JsonObject:
    name = call.parameters["api"]
    if name not in call.apis:
        raise NotFound("API", name, f"choose from {', '.join(call.apis)}")
    # A tool that is pointed at this file must call the mock, not the vendor's cloud.
    return call.apis[name].document | {"servers": [{"url": call.base_url}]}


def error_reply(api: Api, refusal: Refusal, request_id: str) -> Reply:
    return Reply(refusal.status, {"error": refusal.hint})


VENDOR = Vendor(
    handlers={"getHealth": get_health, "getContract": get_contract}, error_reply=error_reply
)
