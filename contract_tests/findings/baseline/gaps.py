"""Sums up the ways in which a run has judged less than its baseline did."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from memock.contract_tests.findings.baseline.acceptances import Acceptances
from memock.contract_tests.findings.results import Acceptance, Gap, Level, id_of
from memock.schemas.phrasing import one_line

_MOST_NAMED = 12


class Lack(StrEnum):
    """Baselines store these words."""

    OPERATION = "not exercised"
    REQUEST = "not sent"
    ITEMS = "no items in"
    FIELD = "undecided"
    BEHAVIOUR = "unchecked"
    WRITE = "needs --write"
    CONTRACT = "not in the contract"
    API = "of another API"

    @property
    def id(self) -> str:
        return id_of(self.value)


_PROBLEMS = {
    Lack.OPERATION: "the baseline exercised these operations, and this run did not",
    Lack.REQUEST: "the baseline judged these kinds of request, and this run could not send them",
    Lack.ITEMS: "these lists had items in the baseline, and are now empty, so no item was judged",
    Lack.FIELD: "these fields of the baseline could not be judged, as their notes explain",
    Lack.BEHAVIOUR: "these behaviours held in the baseline, and this run could not test them",
    Lack.WRITE: "the baseline was recorded with --write, and without it these are not checked",
    Lack.CONTRACT: "the baseline has these operations, and the contract no longer does",
    Lack.API: "the baseline has no operation of this API, so nothing was compared; it has",
}


@dataclass(frozen=True)
class Shortfall:
    lack: Lack
    detail: str = ""

    @property
    def mark(self) -> str:
        return f"{self.lack} {self.detail}".strip()


def gaps(shortfalls: Mapping[str, Sequence[Shortfall]], accepted: Acceptances) -> Iterator[Gap]:
    """One for each kind of lack, since one cause, such as an emptied account, shows in many."""
    groups: dict[tuple[Lack, Acceptance | None], dict[str, list[Shortfall]]] = defaultdict(dict)
    for name, found in shortfalls.items():
        for each in found:
            groups[each.lack, accepted.of(name).get(each.mark)].setdefault(name, []).append(each)
    for (lack, acceptance), members in groups.items():
        names = [_named(name, found) for name, found in members.items()]
        more = f" and {len(names) - _MOST_NAMED} more" * (len(names) > _MOST_NAMED)
        yield Gap(
            id=lack.id,
            level=Level.ACCEPTED if acceptance and not acceptance.is_expired else Level.DRIFT,
            problem=f"{_PROBLEMS[lack]}: {', '.join(names[:_MOST_NAMED])}{more}",
            marks={name: frozenset(each.mark for each in found) for name, found in members.items()},
            acceptance=acceptance,
        )


def _named(operation: str, found: Sequence[Shortfall]) -> str:
    details = "; ".join(each.detail for each in found)
    return one_line(f"{operation} ({details})" if details else operation)
