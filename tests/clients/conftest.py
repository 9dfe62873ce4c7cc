import functools
import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from loopback_environment import guarded_environment
from uv import find_uv_bin

OWN_ENVIRONMENT = dict(os.environ)

collect_ignore = ["programs"]  # they run in the clients' own environments


@pytest.fixture(scope="session")
def pins():
    return tomllib.loads(Path(__file__).with_name("pins.toml").read_text())


@pytest.fixture(scope="session")
def install():
    """Run an installer. It alone may leave loopback, so it gets the user's own environment."""

    def install(*command):
        done = subprocess.run(command, env=OWN_ENVIRONMENT, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr

    return install


@pytest.fixture(scope="session")
def python_of(pins, install, tmp_path_factory):
    @functools.cache
    def python_of(client):
        folder, uv = tmp_path_factory.mktemp(client), find_uv_bin()
        install(uv, "venv", "--no-project", "--python", sys.executable, folder)
        install(uv, "pip", "install", "--python", folder, "pytest", *pins["python"][client])
        return folder / ("Scripts" if os.name == "nt" else "bin") / "python"

    return python_of


@pytest.fixture(scope="session")
def run_in(python_of, tmp_path_factory):
    """Run Python in a client's environment, under the loopback guard, and return its output."""

    def run_in(client, *args, **env):
        done = subprocess.run(
            [python_of(client), *args],
            # The clients bring pytest plugins that are slow to load, and that no program uses.
            env=guarded_environment() | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"} | env,
            cwd=tmp_path_factory.mktemp("cwd"),
            capture_output=True,
            text=True,
            timeout=180,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run_in
