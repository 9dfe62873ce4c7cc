"""The command draws a long run's cases in other processes."""

import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest

from memock.contract_tests.checks.generated import supply, unknown_fields

JOBS = [supply.Job(unknown_fields.DOCUMENT, "valid", 3, seed) for seed in range(30)]


def test_workers_draw_the_same_for_one_seed_and_end_with_the_block(monkeypatch):
    def drawn():
        with supply.ahead(JOBS):
            return list(map(supply.drawn, JOBS))

    started, start = [], subprocess.Popen
    monkeypatch.setattr(supply, "_drawn_here", lambda job: pytest.fail("no worker drew it"))
    monkeypatch.setattr(
        subprocess, "Popen", lambda *a, **k: started.append(start(*a, **k)) or started[-1]
    )
    first = drawn()
    assert first == drawn()
    assert first[0] != first[1]
    assert [process.returncode is not None for process in started] == [True] * 4


@pytest.mark.parametrize("python", ["/bin/false", "/no/such/python"])
def test_without_workers_the_cases_are_drawn_here(monkeypatch, python):
    monkeypatch.setattr(sys, "executable", python)
    with supply.ahead(JOBS):
        assert len(supply.drawn(JOBS[0])) == 3


@pytest.mark.sampled(1)
@pytest.mark.parametrize(
    ("number", "code"), [(signal.SIGINT, 3), (signal.SIGTERM, -signal.SIGTERM)]
)
def test_a_signal_leaves_no_process_behind(tmp_path, number, code):
    with subprocess.Popen(
        [sys.executable, "-m", "memock", "check"],
        cwd=tmp_path,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as check:
        assert check.stdout.readline().startswith(b"Checking")
        assert check.stdout.readline().startswith(b"[")
        assert len(living(check.pid)) == 3
        check.send_signal(number)
        assert (check.communicate()[1], check.returncode) == (b"", code)
    deadline = time.monotonic() + 20
    while living(check.pid) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert living(check.pid) == []


def living(group):
    found = []
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            state, _, its_group = stat.read_text().rpartition(")")[2].split()[:3]
            found += [stat.parent.name] * (state != "Z" and int(its_group) == group)
    return found
