"""Checks one operation of a deployment."""

from collections.abc import Hashable
from typing import Any

import requests
from schemathesis import Response

from memock.contract_tests.cases import build_cases
from memock.contract_tests.judge import judge
from memock.contract_tests.results import Finding, Result
from memock.contract_tests.target import Target
from memock.contract_tests.transport import TIMEOUT, UnavailableError, new_session, unreachable
from memock.schemas.contract import Api, Operation


def check_operation(target: Target, api: Api, operation: Operation) -> Result:
    if operation.effect != "read":
        return Result(api=api.name, operation=operation.id, reason="it changes data")
    statuses: list[int] = []
    findings: dict[Hashable, Finding] = {}
    obstacle = ""
    with new_session(target.url) as session:
        sending: dict[str, Any] = {
            "base_url": target.url,
            "session": session,
            "headers": target.headers(operation),
            "timeout": TIMEOUT,
        }
        try:
            for case in build_cases(target, api, operation):
                reply = case.call(**sending)
                statuses.append(reply.status_code)
                _require_service(operation, reply, is_first=len(statuses) == 1)
                for cause, finding in judge(target, operation, case, reply, sending).items():
                    findings.setdefault(cause, finding)
        except UnavailableError as error:
            obstacle = str(error)
        except requests.RequestException as error:
            obstacle = target.redact(unreachable(error))
    return Result(
        api=api.name,
        operation=operation.id,
        statuses=tuple(statuses),
        findings=tuple(findings.values()),
        reason=obstacle or _why_no_success(operation, statuses),
        cut_short=bool(obstacle),
    )


def _require_service(operation: Operation, reply: Response, *, is_first: bool) -> None:
    """Only the first request speaks for the credential: later ones name random projects."""
    status = reply.status_code
    if is_first and status in (401, 403):
        variables = " or ".join(filter(None, (scheme.variable for scheme in operation.auth)))
        raise UnavailableError(f"the credential was refused; set {variables} to a valid one")
    if status == 429:
        raise UnavailableError("the deployment throttled the check; try again later")
    if status in (502, 503, 504):
        raise UnavailableError("the deployment is unavailable; try again later")
    if is_first and 300 <= status < 400:
        raise UnavailableError(
            "the URL redirects, and redirects are not followed; give the new one"
        )


def _why_no_success(operation: Operation, statuses: list[int]) -> str:
    if any(200 <= status < 300 for status in statuses):
        return ""
    options = " ".join(f"--id {name}=VALUE" for name in operation.example_ids)
    advice = f"; name data that exists with {options}" if options and 404 in statuses else ""
    return f"no request succeeded{advice}"
