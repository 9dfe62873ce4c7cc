"""How long a vendor takes to learn from what it is sent."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import MAXYEAR, MINYEAR, UTC, datetime, timedelta

from memock.schemas.bundle import JsonObject

_MOST_SECONDS = 365 * 24 * 3600


@dataclass(frozen=True)
class Ingestion:
    seconds: float | None
    """By the workspace's clock. None holds everything back."""

    @classmethod
    def parse(cls, given: str | float) -> "Ingestion":
        if given in ("instant", "held"):
            return INSTANT if given == "instant" else HELD
        with suppress(ValueError, OverflowError):
            if 0 <= float(given) <= _MOST_SECONDS:
                return cls(float(given))
        raise ValueError(f"expected instant, held, or seconds from 0 to {_MOST_SECONDS}")

    @classmethod
    def from_json(cls, given: JsonObject) -> "Ingestion":
        if (given["mode"] == "delayed") != ("seconds" in given):
            raise ValueError("the mode delayed needs seconds, and no other takes them")
        return cls.parse(given["seconds" if "seconds" in given else "mode"])

    def as_json(self) -> JsonObject:
        if self.seconds:
            return {"mode": "delayed", "seconds": self.seconds}
        return {"mode": "instant" if self.is_instant else "held"}

    @property
    def is_instant(self) -> bool:
        return self.seconds == 0

    def cutoff(self, now: datetime) -> datetime:
        """What arrived up to this time is due."""
        if self.seconds:
            return now - timedelta(seconds=self.seconds)
        return datetime(MAXYEAR if self.is_instant else MINYEAR, 12, 31, tzinfo=UTC)

    def done_at(self, arrival: datetime, now: datetime) -> datetime:
        """For what is due. A delay ends on time, however late somebody looks."""
        return arrival + timedelta(seconds=self.seconds) if self.seconds else max(arrival, now)


INSTANT, HELD = Ingestion(0), Ingestion(None)
