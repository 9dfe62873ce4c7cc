import json
import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from loopback_environment import NODE_GUARD

from memock import Memock
from memock.redirect import environment
from memock.redirect.python.memock_redirect import children

CALLS = """
const https = require("node:https"), url = "https://api.getzep.com/api/v2/users/nobody";
const headers = { Authorization: "Api-Key x" }, failed = (error) => console.log(error.message);
fetch(url, { headers }).then((reply) => console.log(reply.status), (error) => failed(error.cause));
https.get(url, { headers }, (reply) => console.log(reply.resume().statusCode)).on("error", failed);
require("node:tls").connect(443, "api.getzep.com").on("error", failed);
"""


@pytest.fixture
def node(need, monkeypatch):
    monkeypatch.setenv("NODE_OPTIONS", NODE_GUARD)

    def node(*args, **env):
        options = {"capture_output": True, "text": True, "timeout": 60}
        done = subprocess.run([need("node"), *args], env=os.environ | env, **options)
        assert done.returncode == 0, done.stdout + done.stderr
        return done

    return node


def test_each_way_to_call_lands_on_the_mock_or_is_stopped(node, start, mock, stack):
    escaped = []
    stand_in = start(empty=True, on_served=escaped.append).url
    proxy = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
    proxy_url = f"http://127.0.0.1:{proxy.getsockname()[1]}"
    part = mock.url.replace(urlsplit(mock.url).path, "/part")
    with Memock(redirect=[stand_in, part, "https://gateway.test/zep"]) as memock:
        memock.fail(path="*/users/slow", delay=1)
        done = node(
            Path(__file__).with_name("node_cases.mjs"),
            **dict.fromkeys(("HTTP_PROXY", "HTTPS_PROXY"), proxy_url),
            NODE_USE_ENV_PROXY="1",
            NO_PROXY=urlsplit(mock.url).netloc,
            MOCK_PATH=urlsplit(memock.url).path,
            OTHER_URL=mock.url,
            PYTHON=sys.executable,
            STAND_IN_URL=stand_in,
        )
    assert len(memock.requests_for("addUser")) > 15
    assert escaped == []
    proxy.setblocking(False)
    with pytest.raises(BlockingIOError):
        proxy.accept()
    assert done.stderr.count("memock stopped a call to api.getzep.com") == 1


def test_with_no_mock_active_every_call_is_stopped(node):
    with Memock():
        _, *rest = json.loads(os.environ["_MEMOCK_REDIRECT"])
        done = node("-e", CALLS, _MEMOCK_REDIRECT=json.dumps(["", *rest]))
    line = (
        "memock stopped a call to api.getzep.com, because no mock is active."
        " Use the memock fixture or marker\n"
    )
    assert (done.stdout, done.stderr) == (line * 3, line)


def test_an_odd_install_path_and_the_users_own_options_work(node, monkeypatch, tmp_path):
    source = Path(environment.__file__).with_name("node")
    folder = shutil.copytree(source, tmp_path / 'it\'s a "b" \\c')
    monkeypatch.setattr(children, "_NODE_FILE", str(folder / "preload.cjs"))
    monkeypatch.setenv("NODE_OPTIONS", f"{NODE_GUARD} --title=mine")
    program = """
const child = require("node:child_process").execSync("echo $NODE_OPTIONS", { encoding: "utf8" });
console.log(process.title, child.match(/preload.cjs/g).length);
"""
    with Memock(), Memock():
        lines = node("-e", program + CALLS).stdout.splitlines()
    assert (lines[0], lines.count("404")) == ("mine 1", 2)
