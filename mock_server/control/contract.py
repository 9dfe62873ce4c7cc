"""The control API. It has a contract too, and goes through the same pipeline as a vendor's."""

from functools import cache
from pathlib import Path

from memock.mock_server.refusals import Refusal
from memock.mock_server.vendor_api.calls import Reply
from memock.mock_server.vendor_api.vendor import Vendor
from memock.schemas.contract import Api, Operation, load_api

CONTROL = "control"


@cache
def load_control_api() -> Api:
    folder = Path(__file__).parent
    return load_api(folder / "openapi.json", root=folder.parent)


def is_control(path: str) -> bool:
    return path.startswith("/_memock/")


def error_reply(api: Api, operation: Operation, refusal: Refusal, request_id: str) -> Reply:
    return Reply(refusal.status, {"error": refusal.hint})


VENDOR = Vendor(error_reply=error_reply)
