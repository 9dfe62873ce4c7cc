"""A measurement, and its ratio to another."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

HEAD = "| Figure | Measured | Against | Ratio |\n|---|---|---|---|"


@dataclass(frozen=True)
class Figure:
    name: str
    unit: str
    ours: Sequence[float]
    rival: str
    theirs: Sequence[float]

    def __str__(self) -> str:
        ratio = median(self.ours) / median(self.theirs)
        against = f"{self._shown(self.theirs)}, {self.rival}"
        cells = (self.name, self._shown(self.ours), against, f"{ratio:.2f}")
        return f"| {' | '.join(cells)} |"

    def _shown(self, values: Sequence[float]) -> str:
        return f"{median(values):,.{0 if median(values) >= 20 else 2}f} {self.unit}"
