"""A measured ratio, beside its target."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

HEAD = "| Figure | Measured | Against | Ratio | Target | Met |\n|---|---|---|---|---|---|"


@dataclass(frozen=True)
class Figure:
    name: str
    unit: str
    ours: Sequence[float]
    rival: str
    theirs: Sequence[float]
    at_least: float | None = None
    at_most: float | None = None

    def __str__(self) -> str:
        ratio = median(self.ours) / median(self.theirs)
        target, is_met = "none", ""
        if self.at_least:
            target, is_met = f"at least {self.at_least:.2g}", _yes_or_no(ratio >= self.at_least)
        elif self.at_most:
            target, is_met = f"at most {self.at_most:.2g}", _yes_or_no(ratio <= self.at_most)
        against = f"{self._shown(self.theirs)}, {self.rival}"
        cells = (self.name, self._shown(self.ours), against, f"{ratio:.2f}", target, is_met)
        return f"| {' | '.join(cells)} |"

    def _shown(self, values: Sequence[float]) -> str:
        return f"{median(values):,.{0 if median(values) >= 20 else 2}f} {self.unit}"


def _yes_or_no(is_met: bool) -> str:
    return "yes" if is_met else "**no**"
