"""Launch, throughput and memory on Get Session Memory. In each round, the servers take turns."""

import json
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from figures import Figure
from servers import MEMOCK, Client, running

_PRISM = "@stoplight/prism-cli@5.14.2"
_ROUNDS, _WARM_SECONDS, _SECONDS = 5, 3, 3


def figures() -> Iterator[Figure]:
    taken: dict[tuple[str, str], list[float]] = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder:
        prism = _install_prism(Path(folder))
        commands = {"memock": MEMOCK, "static": prism, "dynamic": [*prism, "--dynamic"]}
        with running(prism):  # so that no round reads it from a cold disk
            pass
        for _ in range(_ROUNDS):
            for name, command in commands.items():
                with running(command) as server:
                    server.rate(1, _WARM_SECONDS)
                    taken[name, "launch"].append(server.launch_seconds * 1000)
                    taken[name, "1"].append(server.rate(1, _SECONDS))
                    taken[name, "32"].append(server.rate(32, _SECONDS))
                    taken[name, "memory"].append(server.resident_megabytes())

    def figure(name: str, unit: str, key: str, mode: str, **target: float) -> Figure:
        return Figure(name, unit, taken["memock", key], f"Prism {mode}", taken[mode, key], **target)

    for mode in ("static", "dynamic"):
        yield figure("Launch to first 200", "ms", "launch", mode, at_most=1 / 3)
    yield figure("Requests, 1 connection", "/s", "1", "static", at_least=0.5)
    yield figure("Requests, 1 connection", "/s", "1", "dynamic", at_least=5)
    yield figure("Requests, 32 connections", "/s", "32", "static")
    yield figure("Requests, 32 connections", "/s", "32", "dynamic", at_least=5)
    for mode in ("static", "dynamic"):
        yield figure("Resident memory, after that load", "MiB", "memory", mode, at_most=0.5)


def _install_prism(folder: Path) -> list[str]:
    """Returns the command that serves memock's own zep-v2 contract with it."""
    install = ["npm", "install", "--ignore-scripts", "--no-audit", "--silent", "--prefix", folder]
    subprocess.run([*install, _PRISM], check=True)
    with running(MEMOCK) as server:
        text = Client(server.port).call("/_memock/openapi/zep-v2.json")
    # Prism takes x-faker for its own, and answers 500 where that names a method of Python's Faker.
    contract = json.loads(text, object_hook=lambda o: {k: o[k] for k in o if k != "x-faker"})
    (path := folder / "zep-v2.json").write_text(json.dumps(contract))
    return [str(folder / "node_modules/.bin/prism"), "mock", str(path), "--verboseLevel=silent"]
