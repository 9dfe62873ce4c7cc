"""The control API has a contract too."""

from functools import cache
from pathlib import Path

from memock.schemas.contract import Api, load_api

CONTROL = "control"


@cache
def load_control_api() -> Api:
    folder = Path(__file__).parent
    return load_api(folder / "openapi.json", root=folder.parent)


def is_control(path: str) -> bool:
    return path.startswith("/_memock/")
