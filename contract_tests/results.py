"""What a check finds. The terminal summary, the exit code and pytest all read this."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

CONFORMS, DRIFT, WRONG_USAGE, INCONCLUSIVE = range(4)


class Verdict(StrEnum):
    CONFORMS = "conforms"
    DRIFT = "drift"
    NOT_EXERCISED = "not exercised"


@dataclass(frozen=True, kw_only=True)
class Finding:
    status: int
    problem: str
    evidence: str
    request: str
    is_note: bool
    """True if the contract's evidence is too weak to fail this deployment."""


@dataclass(frozen=True, kw_only=True)
class Result:
    api: str
    operation: str
    statuses: tuple[int, ...] = ()
    findings: tuple[Finding, ...] = ()
    reason: str = ""
    """Why the operation was not exercised, if it was not."""
    cut_short: bool = False
    """True if the deployment was unreachable, refused the credential, throttled the run, or
    lacks an id that the user named."""
    needs_id: bool = False
    """True if all that is missing is an id of the deployment's, which the user did not name."""

    @property
    def verdict(self) -> Verdict:
        if any(not finding.is_note for finding in self.findings):
            return Verdict.DRIFT
        return Verdict.NOT_EXERCISED if self.reason else Verdict.CONFORMS


def exit_code(results: Sequence[Result]) -> int:
    verdicts = {result.verdict for result in results}
    if Verdict.DRIFT in verdicts:
        return DRIFT
    if Verdict.CONFORMS not in verdicts or any(result.cut_short for result in results):
        return INCONCLUSIVE
    return CONFORMS
