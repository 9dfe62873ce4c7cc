"""Checks one operation of a deployment."""

from typing import Any

import requests
from schemathesis import Case, Response

from memock.contract_tests.cases import Cases, build_cases
from memock.contract_tests.judge import Judge, is_json
from memock.contract_tests.results import Result
from memock.contract_tests.target import Target
from memock.contract_tests.transport import TIMEOUT, UnavailableError, new_session, unreachable
from memock.schemas.contract import Api, Operation


def check_operation(target: Target, api: Api, operation: Operation) -> Result:
    if operation.effect != "read":
        return Result(api=api.name, operation=operation.id, reason="it changes data")
    cases = build_cases(target, api, operation)
    with new_session(target.url) as session:
        run = _Run(target, operation, session)
        try:
            reason, cut_short = run.send_all(cases), False
        except UnavailableError as error:
            reason, cut_short = str(error), True
        except requests.RequestException as error:
            reason, cut_short = target.redact(unreachable(error)), True
    is_missing = bool(reason) and not cut_short and run.statuses[0] == 404
    is_named = set(operation.id_names) <= target.ids.keys()
    return Result(
        api=api.name,
        operation=operation.id,
        statuses=tuple(run.statuses),
        findings=run.judge.findings,
        reason=reason,
        cut_short=cut_short or (is_missing and is_named),
        needs_id=is_missing and not is_named,
    )


class _Run:
    def __init__(self, target: Target, operation: Operation, session: requests.Session) -> None:
        self.statuses: list[int] = []
        self.judge = Judge(target, operation)
        self._operation = operation
        self._sending: dict[str, Any] = {
            "base_url": target.url,
            "session": session,
            "headers": target.headers(operation),
            "timeout": TIMEOUT,
        }

    def send_all(self, cases: Cases) -> str:
        """Returns why the operation was not exercised, if it was not."""
        evidence = self._operation.evidence
        plain = self._send(cases.plain)
        if plain.status_code == 404 and not is_json(plain):
            problem = "the route is missing, or the URL is not the deployment's base"
            self.judge.record(plain, problem, evidence)
            return ""
        self.judge.examine(cases.plain, plain, self._sending)
        for case in cases.examples:
            reply = self._send_and_examine(case)
            if _succeeded(plain) and not _succeeded(reply):
                problem = f"{', '.join(case.query)}: an ordinary value was refused"
                self.judge.record(reply, problem, evidence)
        for case in cases.others:
            self._send_and_examine(case)
        if plain.status_code == 404:
            options = " ".join(f"--id {name}=VALUE" for name in self._operation.id_names)
            advice = options and f"; name data that exists with {options}"
            return f"{plain.request.path_url} was not found{advice}"
        return "" if _succeeded(plain) else "the plain request did not succeed"

    def _send_and_examine(self, case: Case[Any]) -> Response:
        reply = self._send(case)
        self.judge.examine(case, reply, self._sending)
        return reply

    def _send(self, case: Case[Any]) -> Response:
        """Raises if the reply says nothing about the contract."""
        reply = case.call(**self._sending)
        status, is_first = reply.status_code, not self.statuses
        self.statuses.append(status)
        # Later on, a 403 may be about an unknown id and not about the credential.
        if status == 401 or (status == 403 and is_first):
            names = " or ".join(filter(None, (scheme.variable for scheme in self._operation.auth)))
            raise UnavailableError(f"the credential was refused; set {names} to a valid one")
        if status == 429:
            raise UnavailableError("the deployment throttled the check; try again later")
        if status in (502, 503, 504):
            raise UnavailableError("the deployment is unavailable; try again later")
        if 300 <= status < 400 and is_first:
            raise UnavailableError(
                "redirects are not followed; give the URL that this one leads to"
            )
        return reply


def _succeeded(reply: Response) -> bool:
    return 200 <= reply.status_code < 300
