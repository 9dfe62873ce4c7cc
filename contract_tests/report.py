"""Results as text."""

from collections import Counter
from collections.abc import Sequence

from memock.contract_tests.results import Result, Verdict
from memock.schemas.phrasing import one_line


def describe(result: Result) -> str:
    counts = sorted(Counter(result.statuses).items())
    replies = ", ".join(f"{count} x {status}" for status, count in counts) or "none"
    lines = [f"{result.api} {result.operation}: {result.verdict} (replies: {replies})"]
    if result.reason:
        lines.append(f"  {result.reason}")
    for finding in result.findings:
        label = "note: " if finding.is_note else ""
        lines.append(f"  {label}{finding.problem}")
        lines.append(f"    {finding.status} to {finding.request} (evidence: {finding.evidence})")
    return "\n".join(map(one_line, lines))


def summarise(results: Sequence[Result]) -> str:
    counts = Counter(result.verdict for result in results)
    return ", ".join(f"{verdict}: {counts[verdict]}" for verdict in Verdict)
