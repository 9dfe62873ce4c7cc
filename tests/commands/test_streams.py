"""A server whose output nobody reads."""

import json
import os
import re
import signal
import sys
import threading
import time

import pytest

from memock.commands import spool

SMALL = """
import fcntl
from memock.commands import spool
spool.MOST_BYTES, spool.PATIENCE = 8000, {patience}
for descriptor in (1, 2):
    fcntl.fcntl(descriptor, fcntl.F_SETPIPE_SZ, 4096)
"""
IMPATIENT, PATIENT = SMALL.format(patience=0.2), SMALL.format(patience=20)
STOPPED = f"{SMALL.format(patience=0)}spool.MOST_BYTES, spool.MOST_UNREAD_BYTES = 10**9, 8000"
LOUD_EXTRACTOR = """
import logging, sys, warnings
logging.basicConfig()
def extract(utterance):
    print("out " * 2000)
    sys.stdout.buffer.write(b"bytes " * 2000 + b"\\n")
    logging.error("log " * 2000)
    warnings.warn(utterance.text * 2000)
    return []
"""
CHILD = """
import os, sys, urllib.request
os.set_blocking(2, sys.argv[1] == "blocking")
for number in range(60):
    urllib.request.urlopen(f"{os.environ['MEMOCK_URL']}/_memock/health?{'x' * 500}")
open(sys.argv[2], "w").close()
sys.exit(7)
"""
DROPPED = r"memock dropped (\d+) lines? here, because its output was not being read"
CALLS = 60

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it sets the size of a pipe")


def flood(server):
    for number in range(CALLS):
        assert server.zep(query=f"lastn={number + 1}&{'x' * 500}").ok


def numbers_in(text, pattern):
    """Those of the lines, with None for each that the text says was dropped."""
    found = []
    for count, number in re.findall(rf"(?m)^(?:{DROPPED}|{pattern})$", text):
        found += [None] * int(count) if count else [int(number)]
    return found


def test_serve_answers_on_and_then_says_how_many_lines_it_dropped(serve):
    server = serve(prelude=STOPPED)
    flood(server)
    text = ""
    while f"lastn={CALLS}&" not in text:
        text += server.process.stdout.readline()
    numbers = numbers_in(text, r"200 GET \S+lastn=(\d+)&x+=\.\.\.")
    assert (None in numbers, len(numbers)) == (True, CALLS)
    assert all(seen in (None, place) for place, seen in enumerate(numbers, 1))


@pytest.mark.sampled(1)
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.parametrize("merge", ["", "import os; os.dup2(1, 2)"], ids=["two pipes", "one pipe"])
def test_nothing_that_a_request_prints_holds_up_the_server_or_its_end(serve, tmp_path, stop, merge):
    (tmp_path / "cwd").mkdir()
    (tmp_path / "cwd/loud.py").write_text(LOUD_EXTRACTOR)
    server = serve("--empty", "--extractor=loud:extract", prelude=IMPATIENT + merge)
    server.ok("POST /v2/users", {"user_id": "ada"})
    for text in "abc":
        reply = server.call("POST /v2/graph", {"user_id": "ada", "type": "text", "data": text})
        assert (reply.ok, reply.headers.get("X-Memock-Hint")) == (True, None)
    server.process.send_signal(stop)
    assert server.process.wait(timeout=10) == 0


def test_the_proxy_keeps_its_recording_and_its_exit_code(proxy, start, tmp_path):
    server = proxy(start().url, "--record", tmp_path / "a.har", prelude=IMPATIENT)
    for _ in range(30):
        server.zep("x" * 500)
    server.process.terminate()
    assert server.process.wait(timeout=10) == 0
    assert len(json.loads((tmp_path / "a.har").read_text())["log"]["entries"]) == 30
    assert server.process.stdout.read().count("getSessionMemory") < 30


def test_run_exits_as_its_child_does(launch, tmp_path):
    command = sys.executable, "-c", CHILD, "blocking", tmp_path / "done"
    with launch("memock", "run", "--", *command, prelude=IMPATIENT) as process:
        assert process.wait(timeout=20) == 7


def test_a_late_reader_gets_the_summary_though_the_child_made_the_pipe_non_blocking(
    launch, tmp_path
):
    command = sys.executable, "-c", CHILD, "non-blocking", (done := tmp_path / "done")
    with launch("memock", "run", "--", *command, prelude=PATIENT) as process:
        while not done.exists() and process.returncode is None:
            time.sleep(0.02)
        text = process.communicate(timeout=20)[1]
    assert len(numbers_in(text, r"memock: (200) GET \S+")) == CALLS
    assert (process.returncode, "dropped" in text) == (7, True)
    assert "memock got no calls" in text.splitlines()[-1]


@pytest.fixture
def slowly_read(stack):
    """What a slow reader gets of some lines, if it has these seconds to catch up."""

    def slowly_read(lines, seconds):
        reader, writer = os.pipe()
        chunks = []

        def read():
            while chunk := os.read(reader, 8192):
                chunks.append(chunk)
                time.sleep(0.01)

        stack.callback(os.close, reader)
        (thread := threading.Thread(target=read)).start()
        with os.fdopen(writer, "wb", buffering=0) as file:
            held = spool.Spool(file)
            for number in range(lines):
                held.add(b"%099d\n" % number)
            now = time.monotonic()
            assert held.wait(now, now + seconds)
        thread.join()
        return numbers_in(b"".join(chunks).decode(), r"(\d+)")

    return slowly_read


def test_a_slow_reader_loses_nothing(slowly_read, monkeypatch):
    monkeypatch.setattr(spool, "MOST_UNREAD_BYTES", 1000)
    assert slowly_read(3000, seconds=60) == list(range(3000))


def test_a_reader_who_is_far_behind_at_the_end_gets_the_last_lines(slowly_read):
    numbers = slowly_read(10_000, seconds=0)
    assert (len(numbers), None in numbers, numbers[-1]) == (10_000, True, 9999)
