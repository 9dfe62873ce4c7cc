"""How much of an operation a run judged, and what a later run lacks of that."""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from memock.contract_tests.findings.baseline.gaps import Lack, Shortfall
from memock.contract_tests.findings.baseline.survey import Survey, survey
from memock.contract_tests.findings.exchange import Purpose
from memock.contract_tests.findings.observations import Difference, Observations
from memock.contract_tests.findings.paths import is_within
from memock.schemas.bundle import JsonObject
from memock.schemas.contract import Operation

_EXERCISED = {Purpose.VALID.value: frozenset[str]()}


@dataclass(frozen=True, kw_only=True)
class Coverage:
    api: str = ""
    """Empty if it was inferred from a record of format 1."""
    is_with_write: bool = False
    is_of_recording: bool = False
    requests: Mapping[str, frozenset[str]] = field(default_factory=dict)
    """For each kind of request, the lists that had items."""
    behaviours: frozenset[str] = frozenset()
    """The rules that held."""

    @classmethod
    def of(cls, operation: Operation, seen: Observations, *, writes: bool) -> "Coverage":
        """What a vendor has extracted from a new object is a matter of timing, and is left out."""
        steady = (e for e in seen.exchanges if operation.effect != "read" or not e.is_own)
        requests = dict(_EXERCISED)
        for kind, found in survey(steady).items():
            is_read = operation.effect == "read" and kind.startswith(Purpose.VALID)
            requests[kind] = _well_filled(found) if is_read else frozenset()
        held = frozenset(rule.name for rule, _ in seen.always_held)
        return cls(api=operation.api, is_with_write=writes, requests=requests, behaviours=held)

    @classmethod
    def of_recording(cls, operation: Operation, seen: Observations) -> "Coverage":
        requests = cls.of(operation, seen, writes=False).requests
        return cls(api=operation.api, is_of_recording=True, requests=requests)

    @classmethod
    def parse(cls, node: JsonObject) -> "Coverage":
        return cls(
            api=node.get("api", ""),
            is_with_write=node.get("write", False),
            is_of_recording=node.get("recording", False),
            requests={kind: frozenset(lists) for kind, lists in node.get("requests", {}).items()},
            behaviours=frozenset(node.get("behaviours", ())),
        )

    def as_json(self) -> JsonObject:
        parts = {
            "api": self.api,
            "write": self.is_with_write,
            "recording": self.is_of_recording,
            "requests": {kind: sorted(self.requests[kind]) for kind in sorted(self.requests)},
            "behaviours": sorted(self.behaviours),
        }
        return {name: part for name, part in parts.items() if part}

    def without_stories(self) -> "Coverage":
        """What surely did not depend on `--write`. Only a read of the account's data is probed."""
        is_probed = any(not kind.startswith(Purpose.VALID) for kind in self.requests)
        requests = {kind: frozenset[str]() for kind in self.requests if "," not in kind}
        return Coverage(requests=requests if is_probed else {})

    def without_data(self) -> "Coverage":
        """An application chose a recording's data and requests, so a check need not match them."""
        return replace(self, requests=_EXERCISED)

    def shortfalls(self, seen: Observations, failed: Sequence[Difference]) -> Iterator[Shortfall]:
        """Less those that the options, an obstacle or one of the `failed` accounts for."""
        if not self.requests or seen.obstacle or seen.is_held_back:
            return
        if not seen.is_exercised:
            if not any(d.exchange.purpose is Purpose.VALID and not d.path for d in failed):
                yield Shortfall(Lack.OPERATION)
            return
        now, unsent = survey(seen.exchanges), {Purpose.VALID.value, *seen.unsent}
        if not (failed and seen.is_cut_short):
            for kind in sorted(self.requests.keys() - now.keys() - unsent):
                yield Shortfall(Lack.REQUEST, kind)
        yield from self._emptied(now, seen.unsent, failed)
        if not (failed and (_broken(failed) or seen.is_cut_short)):
            yield from (Shortfall(Lack.BEHAVIOUR, name) for name in self._undecided(seen))

    def emptied(self, seen: Observations, failed: Sequence[Difference]) -> Iterator[Shortfall]:
        """For a recording, which need not have every kind of request."""
        now = survey(seen.exchanges)
        return self._emptied(now, self.requests.keys() - now.keys(), failed)

    def _emptied(
        self, now: Mapping[str, Survey], unsent: Container[str], failed: Sequence[Difference]
    ) -> Iterator[Shortfall]:
        wanted = (lists for kind, lists in self.requests.items() if kind not in unsent)
        broken = _broken(failed)
        for path in sorted(frozenset[str]().union(*wanted)):
            is_broken = any(is_within(path, outer) for outer in broken)
            if not (is_broken or any(_has_items(found, path) for found in now.values())):
                yield Shortfall(Lack.ITEMS, path)

    def _undecided(self, seen: Observations) -> list[str]:
        """A rule that only some data brings into play, as of a finished task, is not missed."""
        missed = self.behaviours if seen.is_cut_short else {rule.name for rule in seen.undecided}
        held = {rule.name for rule, _ in seen.held}
        failed = {d.rule.name for d in seen.differences if not d.is_note}
        return sorted(self.behaviours & missed - held - failed)


def outer_lists(fields: Iterable[str]) -> frozenset[str]:
    """Those that these fields are in, and that are in no list themselves."""
    return frozenset(path.partition("[*]")[0] for path in fields if "[*]" in path)


def _well_filled(found: Survey) -> frozenset[str]:
    """A list of plain values is often an attribute, such as tags, so every reply must fill it."""
    of_objects = outer_lists(path for path, tally in found.fields.items() if tally.is_enough)
    steady = (p for p, t in found.fields.items() if "[*]" not in p and t.schema and not t.varies)
    kinds = dict.fromkeys(steady, list) if found.fields else {"$": list | dict}
    return of_objects | {
        path
        for path, kind in kinds.items()
        if all(isinstance(v := r.value(path), kind) and len(v) > 1 for r in found.replies)
    }


def _has_items(found: Survey, path: str) -> bool:
    values = (reply.value(path) for reply in found.replies if reply.succeeded)
    is_filled = any(value and isinstance(value, list | dict) for value in values)
    return is_filled or path in outer_lists(found.fields)


def _broken(failed: Sequence[Difference]) -> list[str]:
    return [d.path for d in failed if d.path and d.exchange.succeeded]
