import os
import re
import shutil
import subprocess
import sys
from contextlib import ExitStack, closing

import loopback_guard  # noqa: F401
import pytest
import requests
from loopback_environment import guarded_environment

from memock.mock_server.app import create_app
from memock.mock_server.pipeline import Pipeline
from memock.mock_server.server import serving
from memock.mock_server.settings import Settings


class Client:
    def __init__(self, url, session):
        self.url = url
        self.session = session

    def request(self, method, path, **options):
        return self.session.request(method, self.url + path, timeout=20, **options)

    def get(self, path, **options):
        return self.request("GET", path, **options)

    def zep(self, session_id="demo", query="", auth="Api-Key k"):
        path = f"/api/v2/sessions/{session_id}/memory?{query}"
        return self.get(path, headers={"Authorization": auth})

    def emergence(self, memory="welcome", pack="demo", project=None, auth="Bearer k"):
        path = f"/utils/context-packs/{pack}/memories/{memory}"
        return self.get(path, headers={"Authorization": auth, "X-Project-ID": project})

    def workspace(self, name):
        return Client(f"{self.url}/w/{name}", self.session)


@pytest.fixture(autouse=True)
def clean_environment(monkeypatch):
    guarded = guarded_environment()
    for name in os.environ.keys() - guarded.keys():
        monkeypatch.delenv(name)
    monkeypatch.setenv("PYTHONPATH", guarded["PYTHONPATH"])


@pytest.fixture
def stack():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def start(stack):
    """Start a mock in this process. `wrap` may put a WSGI app in front of it."""

    def start(wrap=lambda app: app, on_served=None, **settings):
        pipeline = Pipeline(Settings(**settings))
        stack.enter_context(closing(pipeline.workspaces))
        url = stack.enter_context(serving(wrap(create_app(pipeline, on_served)), "127.0.0.1", 0))
        return Client(url, stack.enter_context(requests.Session()))

    return start


@pytest.fixture
def mock(start):
    return start()


@pytest.fixture
def write(tmp_path):
    def write(content, name="fixture.yaml"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def start_with(start, write):
    return lambda text, **settings: start(fixtures=(write(text),), **settings)


@pytest.fixture
def run(tmp_path):
    """Run a Python module to its end, in a folder of its own."""

    def run(*args, **env):
        folder = tmp_path / "cwd"
        folder.mkdir(exist_ok=True)
        command = [sys.executable, "-m", *map(str, args)]
        return subprocess.run(
            command, env=os.environ | env, cwd=folder, capture_output=True, text=True, timeout=120
        )

    return run


@pytest.fixture
def serve(stack):
    """Run `memock serve` in another process, after the Python code in `prelude`."""

    def serve(*args, prelude="", **env):
        program = f"{prelude}\nfrom memock.cli import main; main()"
        process = subprocess.Popen(
            [sys.executable, "-c", program, "serve", *map(str, args)],
            env=os.environ | {"MEMOCK_PORT": "0"} | env,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        stack.enter_context(process)
        stack.callback(process.terminate)
        first_line = process.stdout.readline()
        assert first_line, process.stderr.read()
        client = Client(first_line.split()[-1], stack.enter_context(requests.Session()))
        client.process = process
        return client

    return serve


@pytest.fixture
def need():
    """The path of a program. Without it the test is skipped, or in CI fails."""

    def need(program):
        if not (path := shutil.which(program)):
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{program} is not installed")
        return path

    return need


@pytest.fixture
def shell(need):
    """Run a curl command as a user would paste it, and return its output."""
    need("curl")

    def shell(command, **env):
        assert re.findall(r"https?://([^:/]+)", command) == ["127.0.0.1"]
        done = subprocess.run(command, shell=True, env=os.environ | env, capture_output=True)
        assert done.returncode == 0, done.stderr
        return done.stdout.decode()

    return shell
