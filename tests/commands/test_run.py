import json
import os
import pty
import signal
import subprocess
import sys

import pytest

RUN = [sys.executable, "-m", "memock", "run"]
WAITS = """
import signal, sys, time
signal.alarm(60)  # so that a failed test leaves no process behind
seen = []
for name in sys.argv[1:]:
    signal.signal(signal.Signals[name], lambda *_: seen.append(1))
print("ready", flush=True)
while not seen:
    time.sleep(0.01)
time.sleep(0.3)
sys.exit(40 + len(seen))
"""


@pytest.fixture
def python(run):
    return lambda program, *options, **env: run(
        "memock", "run", *options, "--", sys.executable, "-c", program, **env
    )


def test_calls_are_redirected_and_summed_up_and_the_exit_code_is_kept(python):
    program = """
import httpx, requests
zep = {"Authorization": "Api-Key x"}
for name in ("demo", "demo", "nobody"):
    httpx.get(f"https://api.getzep.com/api/v2/users/{name}", headers=zep)
httpx.get("https://api.getzep.com/api/v2/userz", headers=zep)
url = "https://emergence.example/utils/context-packs/demo/memories/welcome"
print(requests.get(url, headers={"Authorization": "Bearer x"}).json()["name"])
raise SystemExit(7)
"""
    done = python(program, "--quiet", "--redirect", "emergence.example")
    assert (done.returncode, done.stdout) == (7, "welcome\n")
    notice, summary = done.stderr.split("memock got 5 calls:\n")
    assert "NOT redirected: Go" in notice
    assert "MEMOCK_URL as their base URL" in notice
    assert summary.splitlines()[0].split(None, 1) == ["getUser", "2 x 200, 1 x 404"]
    assert "1 of them broke the contract or had no route:\n  404 GET /api/v2/userz" in summary


@pytest.mark.parametrize(("options", "key"), [((), "memock-placeholder"), (("--api-key=k",), "k")])
def test_real_keys_give_way_to_placeholders(python, options, key):
    program = "import json, os; print(json.dumps(dict(os.environ)))"
    done = python(program, *options, ZEP_API_KEY="s3cret", EMERGENCE_TOKEN="s3cret")
    seen = json.loads(done.stdout)
    assert (seen["ZEP_API_KEY"], seen["EMERGENCE_TOKEN"]) == (key, key)
    assert seen["ZEP_API_URL"] == seen["MEMOCK_URL"] == done.stderr.split()[4].rstrip(",")
    assert "s3cret" not in done.stdout + done.stderr
    assert "memock got no calls" in done.stderr


def test_the_options_of_a_mock_apply(python):
    program = """
import httpx
for _ in range(2):
    body = {"user_id": "demo", "type": "text", "data": "I ski"}
    url = "https://api.getzep.com/api/v2/graph"
    reply = httpx.post(url, json=body, headers={"Authorization": "Api-Key x"})
    print(reply.json()["processed"] if reply.is_success else reply.status_code)
"""
    done = python(program, "--ingest=held", "--rate-limit=1", "--clock=2030-01-01")
    assert done.stdout.split() == ["False", "429"]


@pytest.mark.sampled(1)
@pytest.mark.parametrize(
    ("sent", "handled", "code"),
    [("SIGTERM", "SIGTERM", 41), ("SIGINT", "SIGINT", 41), ("SIGTERM", "SIGHUP", 143)],
)
def test_a_signal_is_passed_on(stack, sent, handled, code):
    command = [*RUN, sys.executable, "-c", WAITS, handled]
    process = subprocess.Popen(command, stdout=subprocess.PIPE, start_new_session=True)
    stack.enter_context(process)
    stack.callback(process.kill)
    assert process.stdout.readline() == b"ready\n"
    process.send_signal(signal.Signals[sent])
    assert process.wait(30) == code


def test_ctrl_c_in_a_terminal_arrives_once(stack):
    keyboard, terminal = pty.openpty()
    for end in (keyboard, terminal):
        stack.callback(os.close, end)
    log_in = "import os, sys; os.login_tty(0); os.execv(sys.argv[1], sys.argv[1:])"
    command = [sys.executable, "-c", log_in, *RUN, sys.executable, "-c", WAITS, "SIGINT"]
    process = stack.enter_context(subprocess.Popen(command, stdin=terminal))
    stack.callback(process.kill)
    screen = b""
    while b"ready" not in screen:
        screen += os.read(keyboard, 1024)
    os.write(keyboard, b"\x03")
    assert process.wait(30) == 41


@pytest.mark.parametrize(
    ("args", "code", "message"),
    [
        (["no-such-program"], 127, "memock: cannot run no-such-program: No such file"),
        ([os.devnull], 126, "Permission denied"),
        (["--redirect", "ftp://x", "true"], 2, "memock: redirect: expected one host"),
    ],
)
def test_what_cannot_start_says_why(run, args, code, message):
    done = run("memock", "run", *args)
    assert (done.returncode, message in done.stderr, "Traceback" in done.stderr) == (
        code,
        True,
        False,
    )
