import hashlib
import os
import subprocess
import sys
import tempfile
import tomllib
from contextlib import suppress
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
def installed(exhaustive, tmp_path_factory):
    """The folder that `fill` has installed these packages in. It is kept for later runs."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "memock-tests")
    root = tmp_path_factory.mktemp("clients") if exhaustive else cache

    def installed(packages, fill):
        name = hashlib.sha256(repr([packages, sys.base_prefix, sys.version]).encode()).hexdigest()
        if not (folder := root / name[:16]).exists():
            root.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=root) as scratch:
                fill(draft := Path(scratch, "draft"))
                with suppress(OSError):  # another worker was quicker
                    draft.rename(folder)
        return folder

    return installed


@pytest.fixture(scope="session")
def python_with(install, installed):
    def python_with(*packages):
        def fill(folder):
            install(find_uv_bin(), "venv", "--no-project", "--python", sys.executable, folder)
            install(find_uv_bin(), "pip", "install", "--python", folder, "pytest", *packages)

        return installed(packages, fill) / ("Scripts" if os.name == "nt" else "bin") / "python"

    return python_with


@pytest.fixture(scope="session")
def python_of(pins, python_with):
    return lambda client: python_with(*pins["python"][client])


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
