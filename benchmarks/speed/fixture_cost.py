"""What the pytest fixture adds to a test, beside what a request takes in such a test."""

import json
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import pytest
from figures import Figure
from servers import ENVIRONMENT, MEMORY, Client

_TESTS = 300
_taken: dict[str, list[float]] = defaultdict(list)


def figures() -> Iterator[Figure]:
    """Runs this file under pytest, as its own plugin."""
    with tempfile.TemporaryDirectory() as folder:
        (settings := Path(folder, "pytest.ini")).touch()
        command = [sys.executable, "-m", "pytest", "-c", settings, "-p", "fixture_cost", __file__]
        variables = ENVIRONMENT | {"PYTHONPATH": str(Path(__file__).parent)}
        subprocess.run(command, cwd=folder, env=variables, check=True, stdout=subprocess.DEVNULL)
        taken = json.loads(Path(folder, "taken.json").read_text())
    added = sum(
        median(taken[f"with {phase}"]) - median(taken[f"without {phase}"])
        for phase in ("setup", "teardown")
    )
    name = "The pytest fixture's set-up and tear-down"
    yield Figure(name, "ms", [added], "one request", taken["request"])


@pytest.fixture(params=range(_TESTS))
def each_round() -> None:
    pass


def test_with(each_round, memock) -> None:
    pass


def test_without(each_round) -> None:
    pass


def test_request(each_round, memock) -> None:
    messages = [{"role_type": "user", "content": f"I like Dish{n}."} for n in range(6)]
    port, _, prefix = memock.url.rpartition(":")[2].partition("/")
    client = Client(int(port), f"/{prefix}")
    client.call(MEMORY, {"messages": messages})
    client.call(MEMORY)
    _taken["request"].append(client.seconds(MEMORY) * 1000)


def pytest_collection_modifyitems(items: list[pytest.Function]) -> None:
    items.sort(key=lambda item: item.callspec.params["each_round"])


def pytest_runtest_logreport(report: pytest.TestReport) -> None:
    name = report.nodeid.partition("::test_")[2].partition("[")[0]
    _taken[f"{name} {report.when}"].append(report.duration * 1000)


def pytest_sessionfinish() -> None:
    Path("taken.json").write_text(json.dumps(_taken))
