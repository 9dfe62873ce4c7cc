"""What the user asks of a baseline, in a check or a validation."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime
from pathlib import Path

from memock.contract_tests.findings.results import UsageError


@dataclass(frozen=True, kw_only=True)
class BaselineOptions:
    baseline: Path | None = None
    update_baseline: bool = False
    accept: Sequence[str] = ()
    reason: str | None = None
    until: date | None = None

    def __post_init__(self) -> None:
        if self.update_baseline and not self.baseline:
            raise UsageError("--update-baseline needs --baseline FILE")
        if not self.accept and (self.reason is not None or self.until):
            raise UsageError("--reason and --until need --accept ID")
        if self.accept and not self.baseline:
            raise UsageError("--accept needs --baseline FILE to keep it in; the file may be new")
        if self.accept and not (self.reason or "").strip():
            raise UsageError("--accept needs --reason TEXT")
        if self.until and self.until < datetime.now(UTC).date():
            raise UsageError(f"--until {self.until} is in the past")

    @property
    def changes_baseline(self) -> bool:
        return self.update_baseline or bool(self.accept)
