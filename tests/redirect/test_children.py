import os
import subprocess
import sys

import pytest

from memock import Memock

PROGRAM = """
import multiprocessing, os, sys, urllib.request

def call(url):
    try:
        urllib.request.urlopen(urllib.request.Request(url, headers={"Authorization": "Api-Key k"}))
    except urllib.error.HTTPError as error:
        return error.code, os.environ["ZEP_API_KEY"]

def in_a_worker(method):
    with multiprocessing.get_context(method).Pool(1) as pool:
        return pool.apply(call, (sys.argv[1] + "/api/v2/users/u",))

if __name__ == "__main__":
    from memock import Memock

    if sys.argv[2] == "warm":
        assert in_a_worker("forkserver") == (418, "s3cret")
    for method in ("forkserver", *multiprocessing.get_all_start_methods()):
        with Memock(redirect=sys.argv[1]) as mock:
            assert in_a_worker(method) == (404, mock.api_key), method
        assert len(mock.requests) == 1
    assert in_a_worker("forkserver") == (418, "s3cret")
"""


@pytest.mark.parametrize("fork_server", ["warm", "started in a test"])
def test_each_worker_reaches_its_tests_mock(fork_server, stand_in, write, monkeypatch):
    monkeypatch.setenv("ZEP_API_KEY", "s3cret")
    command = [sys.executable, write(PROGRAM, "program.py"), stand_in.url, fork_server]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
    assert len(stand_in.lines) == 1 + (fork_server == "warm")


@pytest.mark.parametrize("kind", ["its own PYTHONPATH", "an empty one", "bytes"])
def test_a_child_with_an_environment_of_its_own_is_redirected(kind, stand_in, write, tmp_path):
    write("print('mine')", "sitecustomize.py")
    call = f"import urllib.request as r; r.urlopen('{stand_in.url}/api/v2/users/u')"
    with Memock(redirect=stand_in.url, strict=False) as mock:
        env = {
            "its own PYTHONPATH": os.environ | {"PYTHONPATH": str(tmp_path)},
            "an empty one": {},
            "bytes": {b"PYTHONPATH": bytes(tmp_path)},
        }[kind]
        done = subprocess.run([sys.executable, "-c", call], env=env, capture_output=True)
    assert ([call.status for call in mock.requests], stand_in.lines) == ([401], [])
    assert done.stdout == (b"mine\n" if env else b"")


def test_a_child_of_the_inner_mock_is_redirected_from_the_outer_ones_hosts_too(stand_in):
    call = f"import urllib.request as r; r.urlopen('{stand_in.url}/api/v2/users/u')"
    with Memock(redirect=stand_in.url), Memock(strict=False) as inner:
        subprocess.run([sys.executable, "-c", call], capture_output=True)
    assert (len(inner.requests), stand_in.lines) == (1, [])
