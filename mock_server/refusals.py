"""The reasons to refuse a request. Each vendor words them in its own way."""

from typing import Any, ClassVar

from memock.schemas.contract import Parameter
from memock.schemas.phrasing import show_value
from memock.schemas.validation import Violation


class Refusal(Exception):
    """`hint` is memock's own advice. It travels beside the vendor's error, never in it."""

    status: ClassVar[int]

    def __init__(self, hint: str) -> None:
        super().__init__(hint)
        self.hint = hint
        self.headers: dict[str, str] = {}


class BadParameter(Refusal):
    status = 400

    def __init__(self, parameter: Parameter, text: str, value: Any, violation: Violation) -> None:
        super().__init__(f"{parameter.location} parameter {parameter.name}: {violation}")
        self.parameter = parameter
        self.text = text
        self.value = value
        self.violation = violation


class Unauthorized(Refusal):
    status = 401


class NotFound(Refusal):
    status = 404

    def __init__(self, kind: str, name: str, advice: str = "") -> None:
        advice = advice or "add it to a --fixture file, or start the server with --generate"
        super().__init__(f"no {kind.replace('_', ' ')} {show_value(name)}; {advice}")
        self.kind = kind
        self.name = name


class UnknownRoute(Refusal):
    status = 404


class WrongMethod(Refusal):
    status = 405

    def __init__(self, method: str, allowed: list[str]) -> None:
        super().__init__(f"memock serves {' and '.join(allowed)} on this path, but not {method}")
        self.headers["Allow"] = ", ".join(allowed)


class MockFailure(Refusal):
    """memock's own fault, never the caller's."""

    status = 500
