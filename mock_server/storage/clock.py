"""A workspace's time."""

from dataclasses import dataclass
from datetime import MAXYEAR, UTC, datetime, timedelta

from memock.fixtures.times import parse_time

TICK = timedelta(milliseconds=1)
"""How far a write moves a fixed clock, so that no two writes have the same time."""

_END = datetime(MAXYEAR, 1, 1, tzinfo=UTC)


@dataclass(frozen=True)
class Clock:
    fixed_at: datetime | None = None
    lead: timedelta = timedelta()
    """How far a clock that is not fixed runs ahead of the wall clock."""

    def now(self) -> datetime:
        return self.fixed_at or datetime.now(UTC) + self.lead

    def ticked(self) -> "Clock":
        return Clock(self.fixed_at + TICK) if self.fixed_at else self

    def advanced(self, seconds: float) -> "Clock":
        if seconds >= (_END - self.now()).total_seconds():
            raise ValueError(f"that would take the clock past the year {MAXYEAR - 1}")
        step = timedelta(seconds=seconds)
        return Clock(self.fixed_at + step) if self.fixed_at else Clock(lead=self.lead + step)


def parse_clock(text: str) -> datetime:
    try:
        return parse_time(text)
    except ValueError:
        raise ValueError("expected a time like 2025-01-31T09:00:00Z") from None
