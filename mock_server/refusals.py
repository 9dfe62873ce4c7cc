"""The reasons to refuse a request. Each vendor words them in its own way."""

from typing import Any, ClassVar

from memock.schemas.contract import Parameter
from memock.schemas.phrasing import show_place, show_value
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
        self.field = parameter.name
        self.text = text
        self.value = value
        self.violation = violation


class BadBody(Refusal):
    status = 400

    def __init__(self, violation: Violation) -> None:
        super().__init__(f"request body: {violation}")
        self.field = show_place(violation.place)
        self.violation = violation


class BodyTooLarge(Refusal):
    status = 413


class AlreadyExists(Refusal):
    status = 409

    def __init__(self, kind: str, name: str, *, where: str = "") -> None:
        advice = f"delete it first{where}, or put /w/NAME before the route for a fresh workspace"
        super().__init__(f"the {kind.replace('_', ' ')} {show_value(name)} exists; {advice}")
        self.kind = kind
        self.name = name


class Unauthorized(Refusal):
    status = 401


class NotFound(Refusal):
    status = 404

    def __init__(self, kind: str, name: str, advice: str = "") -> None:
        advice = (
            advice or "create it, add it to a --fixture file, or start the server with --generate"
        )
        super().__init__(f"no {kind.replace('_', ' ')} {show_value(name)}; {advice}")
        self.kind = kind
        self.name = name
        self.advice = advice


class UnknownRoute(Refusal):
    status = 404


class WrongMethod(Refusal):
    status = 405

    def __init__(self, method: str, allowed: list[str]) -> None:
        super().__init__(f"memock serves {', '.join(allowed)} on this path, but not {method}")
        self.headers["Allow"] = ", ".join(allowed)


class MockFailure(Refusal):
    """memock's own fault, never the caller's."""

    status = 500
