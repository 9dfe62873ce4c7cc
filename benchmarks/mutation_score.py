"""How much of what a vendor might change does `memock check` catch?

docs/explanation/detection.md has the method.

python benchmarks/mutation_score.py [--seed N] [--per-kind N]
"""

import json
import os
import random
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import click
from mutations import Change, Mutation, breaking, harmless
from proxy import KEY, Call, Passage, proxied_mock

from memock.contract_tests.client.options import Options
from memock.contract_tests.client.target import named_target
from memock.contract_tests.findings.files import write_text
from memock.contract_tests.findings.results import CONFORMS, Level, Report
from memock.contract_tests.suite import Suite
from memock.fixtures.seed import Seed
from memock.fixtures.times import parse_time
from memock.fixtures.vendors.emergence import demo as emergence_demo
from memock.fixtures.vendors.zep import demo as zep_demo
from memock.schemas.contract import load_apis

APIS = {name: api for name, api in load_apis().items() if api.vendor in ("zep", "emergence")}
MODES = {
    "--write --baseline": (True, True),
    "--baseline": (False, True),
    "neither": (False, False),
}

_FIXTURES = sorted(Path(__file__).parent.glob("*.yaml"))
_ENVIRON = {"ZEP_API_KEY": KEY, "EMERGENCE_TOKEN": KEY}


@dataclass(frozen=True)
class Outcome:
    is_right: bool
    """A breaking change is drift at its own place, or a harmless one passes."""
    drift: tuple[str, ...]


class Bench:
    """The baselines of an API on the unchanged mock, and the mutations of that API."""

    def __init__(self, api: str, folder: Path, *, every_mode: bool = False) -> None:
        self._api, self._folder = api, folder
        self._account = folder / "account-0.json"
        for seed in range(3):
            write_text(folder / f"account-{seed}.json", json.dumps(_account(Seed(seed))))
        for write in (False, True) if every_mode else (True,):
            report, traffic = self._check(Call.forward, write, baseline=True, update=True)
            assert (report.exit_code, report.causes) == (CONFORMS, [])
        others = [*sorted(folder.glob("account-[12].json")), *_FIXTURES]
        self.breaking = list(breaking(APIS[api], traffic))
        self.harmless = list(harmless(APIS[api], traffic, others))

    def trial(self, mutation: Mutation, mode: str = "--write --baseline") -> Outcome:
        """It checks only the operations that the mutation touches, with their stories."""
        write, baseline = MODES[mode]
        reads = {o.id for o in APIS[self._api].operations if o.effect == "read"}
        only = [name for name in mutation.operations if write or name in reads]
        if mutation.operations and not only:
            return Outcome(not mutation.is_named_by, ())
        report, _ = self._check(mutation.change, write, baseline, only=only, **mutation.data)
        drift = [
            (result.operation, finding)
            for result in report.results
            for finding in result.findings
            if finding.level is Level.DRIFT
        ]
        if mutation.is_named_by:
            is_right = any(mutation.is_named_by(*pair) for pair in drift)
        else:
            is_right = report.exit_code == CONFORMS
        causes = (cause for cause in report.causes if cause.finding.level is Level.DRIFT)
        found = (f"{c.operations[0]} {c.finding.check} {c.finding.path}".strip() for c in causes)
        return Outcome(is_right, tuple(found))

    def _check(
        self,
        change: Change,
        write: bool,
        baseline: bool,
        update: bool = False,
        only: Sequence[str] = (),
        **data: Any,
    ) -> tuple[Report, list[Passage]]:
        """As against a vendor, but with no pause between requests and no wait for ingestion."""
        options = Options(
            apis=[self._api],
            operations=only,
            write=write,
            baseline=self._folder / f"{self._api}-{write}.json" if baseline else None,
            update_baseline=update,
            rate=float("inf"),
            patience=0,
        )
        with (
            proxied_mock(APIS[self._api], change, **{"fixtures": (self._account,)} | data) as (
                url,
                traffic,
            ),
            closing(Suite(named_target(url, options, _ENVIRON))) as suite,
        ):
            for name in suite.selected:
                suite.check(name)
        report = suite.report()
        if update:
            suite.baseline.save()
        return report, traffic


def _account(seed: Seed) -> dict[str, Any]:
    """The demo world and three more of everything, since no check can page a list of one."""
    zep, emergence = zep_demo.demo_section(seed), emergence_demo.demo_section(seed)
    for name in ("kiwi", "apple", "plum"):
        zep["users"][0]["threads"] += zep_demo.made_up_user(seed, f"{name}-2")["threads"]
        zep["users"].append(zep_demo.made_up_user(seed, name))
        zep["graphs"].append(zep_demo.made_up_graph(seed, name))
        memories = [emergence_demo.made_up_memory(seed, name, "first")]
        emergence["packs"].append({"name": name, "pack_type": "team", "memories": memories})
    # A real account got its threads in the order of their times.
    zep["users"][0]["threads"].sort(key=lambda t: parse_time(t["messages"][0]["created_at"]))
    return {"zep": zep, "emergence": emergence}


def sample(mutations: Sequence[Mutation], per_kind: int, seed: int) -> list[Mutation]:
    """As many of each kind, or there would be little but changed fields."""
    by_kind = defaultdict(list)
    for mutation in mutations:
        by_kind[mutation.kind].append(mutation)
    chooser = random.Random(seed)
    return [m for same in by_kind.values() for m in chooser.sample(same, min(per_kind, len(same)))]


@cache
def _benches(folder: str) -> dict[str, Bench]:
    return {api: Bench(api, Path(folder, str(os.getpid())), every_mode=True) for api in APIS}


def _trial(folder: str, api: str, name: str, mode: str) -> Outcome:
    """A mutation cannot be pickled, so a worker looks it up by name."""
    bench = _benches(folder)[api]
    return bench.trial(next(m for m in bench.breaking + bench.harmless if str(m) == name), mode)


@click.command()
@click.option("--seed", default=0)
@click.option("--per-kind", default=20)
@click.option("--mode", "modes", multiple=True, type=click.Choice(list(MODES)), default=list(MODES))
def main(seed: int, per_kind: int, modes: Sequence[str]) -> None:
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor() as pool:
        os.environ["HYPOTHESIS_STORAGE_DIRECTORY"] = folder
        benches = _benches(folder).values()
        population = [mutation for bench in benches for mutation in bench.breaking]
        chosen = sample(population, per_kind, seed)
        chosen += sample([m for bench in benches for m in bench.harmless], per_kind, seed)
        trials = {
            mode: [pool.submit(_trial, folder, m.api, str(m), mode) for m in chosen]
            for mode in modes
        }
        outcomes = {mode: [trial.result() for trial in trials[mode]] for mode in modes}
    _print(population, chosen, outcomes)


def _print(
    population: list[Mutation], chosen: list[Mutation], outcomes: dict[str, list[Outcome]]
) -> None:
    rows = defaultdict(list)
    for index, mutation in enumerate(chosen):
        rows[mutation.kind].append(index)
    for index, mutation in enumerate(chosen):
        rows["all breaking" if mutation.is_named_by else "all harmless"].append(index)
    print(f"| Change | Possible | Tried | {' | '.join(outcomes)} |")
    for kind, indexes in rows.items():
        possible = sum(kind in (m.kind, "all breaking") for m in population) or ""
        right = (str(sum(each[i].is_right for i in indexes)) for each in outcomes.values())
        print(f"| {kind} | {possible} | {len(indexes)} | {' | '.join(right)} |")
    mode, first = next(iter(outcomes.items()))
    print(f"\nWrong with {mode}, or more than one finding:")
    for mutation, outcome in zip(chosen, first, strict=True):
        if not outcome.is_right or len(outcome.drift) > 1:
            label = "several" if outcome.is_right else "WRONG"
            print(f"{label} {mutation}: {'; '.join(outcome.drift) or 'no drift'}")


if __name__ == "__main__":
    main()
