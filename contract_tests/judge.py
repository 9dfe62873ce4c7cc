"""Holds an operation's replies against the contract, and keeps one finding for each cause."""

import json
from collections.abc import Hashable, Iterator
from dataclasses import replace
from typing import Any, NoReturn

from schemathesis import Case, Response
from schemathesis.errors import FailureGroup

from memock.contract_tests.results import Finding
from memock.contract_tests.target import Kind, Target
from memock.schemas.contract import Operation
from memock.schemas.validation import Violation

_WEAK_EVIDENCE = ("assumed", "oss")


class Judge:
    def __init__(self, target: Target, operation: Operation) -> None:
        self._target = target
        self._operation = operation
        self._by_cause: dict[Hashable, Finding] = {}

    @property
    def findings(self) -> tuple[Finding, ...]:
        return tuple(self._by_cause.values())

    def examine(self, case: Case[Any], reply: Response, sending: dict[str, Any]) -> None:
        """`sending` holds the arguments that sent `case`, for the checks that send it again."""
        declared = self._operation.response(reply.status_code)
        evidence = declared.evidence if declared else self._operation.evidence
        redact = self._target.redact
        try:
            case.validate_response(reply, headers=sending["headers"], transport_kwargs=sending)
        except FailureGroup as group:
            for failure in sorted(group.exceptions, key=str):
                title, _, detail = str(failure).partition("\n\n")
                problem = "; ".join(filter(None, [title, *detail.splitlines()]))
                self.record(reply, redact(problem), evidence, cause=title)
        for violation in self._body_violations(reply):
            field = tuple(step for step in violation.place if isinstance(step, str))
            problem = str(replace(violation, seen=redact(violation.seen)))
            cause = (field, violation.keyword)
            self.record(reply, problem, violation.evidence or evidence, cause=cause)

    def record(self, reply: Response, problem: str, evidence: str, cause: Hashable = None) -> None:
        finding = Finding(
            status=reply.status_code,
            problem=problem,
            evidence=evidence,
            request=f"{self._operation.method} {reply.request.path_url}",
            is_note=self._target.kind is Kind.SERVICE and evidence in _WEAK_EVIDENCE,
        )
        self._by_cause.setdefault((reply.status_code, cause or problem), finding)

    def _body_violations(self, reply: Response) -> Iterator[Violation]:
        """Bodies go to jsonschema, because schemathesis's public API does not name the field."""
        declared = self._operation.response(reply.status_code)
        schema = declared.bodies.get("application/json") if declared else None
        if schema is None or not is_json(reply):
            return
        try:
            body = json.loads(reply.content, parse_constant=_refuse_constant)
        except (ValueError, RecursionError):
            yield Violation((), "syntax", "a JSON body", "one that does not parse")
        else:
            yield from schema.violations(body)


def is_json(reply: Response) -> bool:
    content_type = reply.headers.get("content-type", [""])[0]
    return content_type.partition(";")[0].strip().lower() == "application/json"


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not JSON")
