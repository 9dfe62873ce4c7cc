"""Has each set of cases drawn once, and ahead of need where there are many.

Drawing takes longer than sending. Operations with the same inputs share a job, and other processes
draw for the later operations while this one sends the requests of the earlier ones.
"""

import json
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, Future
from contextlib import ExitStack, contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from threading import Thread
from typing import IO, Literal, NamedTuple

from memock.schemas.bundle import JsonObject

Kind = Literal["valid", "invalid", "boundary"]
Drawn = list[JsonObject] | str

_WORKERS = 2
_WORTH_WORKERS = 30
"""For fewer jobs, the workers' imports cost more than they save."""


class Job(NamedTuple):
    """The arguments of `drawing.draw`."""

    document: str
    kind: Kind
    most: int
    seed: int


_promised: dict[Job, Future[Drawn]] = {}


def drawn(job: Job) -> Drawn:
    """The cases, which callers share and must not change, or why there are none."""
    if job in _promised:
        with suppress(CancelledError):
            return _promised[job].result()
    return _drawn_here(job)


@contextmanager
def ahead(jobs: Iterable[Job]) -> Iterator[None]:
    """Draw these in order while the block runs. What a worker fails to draw is drawn here."""
    distinct = list(dict.fromkeys(jobs))
    with ExitStack() as stack:
        stack.callback(_promised.clear)
        for start in range(_WORKERS if len(distinct) >= _WORTH_WORKERS else 0):
            with suppress(OSError):
                stack.enter_context(_worker(distinct[start::_WORKERS]))
        yield


@lru_cache(maxsize=1024)
def _drawn_here(job: Job) -> Drawn:
    # Imported late: schemathesis and Hypothesis take seconds to load, which --help, a usage error
    # and a check that draws nothing here should not wait for.
    from memock.contract_tests.checks.generated import drawing

    return drawing.draw(*job)


@contextmanager
def _worker(jobs: Sequence[Job]) -> Iterator[None]:
    """If this process is killed outright, the worker ends at its next write to the pipe."""
    with tempfile.TemporaryFile("w+") as orders:
        json.dump(jobs, orders)
        orders.seek(0)
        process = subprocess.Popen(
            [sys.executable, "-P", Path(__file__).with_name("drawing.py")],
            stdin=orders,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
    futures: dict[Job, Future[Drawn]] = {job: Future() for job in jobs}
    reader = Thread(target=_collect, args=(process.stdout, futures.values()), daemon=True)
    with process:
        reader.start()
        try:
            _promised.update(futures)
            yield
        finally:
            process.kill()
            reader.join()


def _collect(results: IO[bytes], futures: Iterable[Future[Drawn]]) -> None:
    try:
        with suppress(EOFError, pickle.UnpicklingError):
            for future in futures:
                future.set_result(pickle.load(results))
    finally:
        for future in futures:
            future.cancel()
