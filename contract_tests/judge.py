"""Holds one reply against the contract."""

import json
from collections.abc import Hashable, Iterator
from dataclasses import replace
from typing import Any

from schemathesis import Case, Response
from schemathesis.errors import FailureGroup

from memock.contract_tests.results import Finding
from memock.contract_tests.target import Kind, Target
from memock.schemas.contract import Operation
from memock.schemas.validation import Violation

_WEAK_EVIDENCE = ("assumed", "oss")


def judge(
    target: Target, operation: Operation, case: Case[Any], reply: Response, sending: dict[str, Any]
) -> dict[Hashable, Finding]:
    """The reply's findings, keyed by cause. `sending` holds the arguments that sent `case`."""
    declared = operation.response(reply.status_code)
    evidence = declared.evidence if declared else operation.evidence

    def finding(problem: str, evidence: str) -> Finding:
        return Finding(
            status=reply.status_code,
            problem=problem,
            evidence=evidence,
            request=f"{operation.method} {reply.request.path_url}",
            is_note=target.kind is Kind.SERVICE and evidence in _WEAK_EVIDENCE,
        )

    findings: dict[Hashable, Finding] = {}
    try:
        case.validate_response(reply, headers=sending["headers"], transport_kwargs=sending)
    except FailureGroup as group:
        for failure in sorted(group.exceptions, key=str):
            title, _, detail = str(failure).partition("\n\n")
            problem = "; ".join(filter(None, [title, *detail.splitlines()]))
            findings[reply.status_code, title] = finding(target.redact(problem), evidence)
    for violation in _body_violations(operation, reply):
        field = tuple(step for step in violation.place if isinstance(step, str))
        problem = str(replace(violation, seen=target.redact(violation.seen)))
        cause = (reply.status_code, field, violation.keyword)
        findings.setdefault(cause, finding(problem, violation.evidence or evidence))
    return findings


def _body_violations(operation: Operation, reply: Response) -> Iterator[Violation]:
    """Bodies go to jsonschema, because schemathesis's public API does not name the field."""
    declared = operation.response(reply.status_code)
    media_type = reply.headers.get("content-type", [""])[0].partition(";")[0].strip().lower()
    if media_type != "application/json" or not declared or media_type not in declared.bodies:
        return
    try:
        body = json.loads(reply.content)
    except (ValueError, RecursionError):
        yield Violation((), "syntax", "a JSON body", "one that does not parse")
    else:
        yield from declared.bodies[media_type].violations(body)
