"""Starts the `memock` command as a fork of a process that has its imports loaded already.

Those take a second or two, and a hundred tests run the command.
"""

import multiprocessing.forkserver
import os
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest.mock import patch

_context = multiprocessing.get_context("forkserver")
_context.set_forkserver_preload(["forked", "forked_imports"])


class Forked:
    """What the tests use of a `subprocess.Popen` with two pipes of text."""

    def __init__(self, args, *, prelude, env, cwd):
        with patch.dict(os.environ, PYTHONPATH=f"{env['PYTHONPATH']}:{Path(__file__).parent}"):
            multiprocessing.forkserver.ensure_running()
        readers, writers = zip(*(_context.Pipe(duplex=False) for _ in range(2)), strict=True)
        self._process = _context.Process(target=_main, args=(args, prelude, env, cwd, writers))
        self._process.start()
        self.stdout, self.stderr = (os.fdopen(os.dup(reader.fileno())) for reader in readers)
        self.kill, self.terminate = self._process.kill, self._process.terminate
        for end in (*readers, *writers):
            end.close()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.stdout.close()
        self.stderr.close()
        self.wait()

    @property
    def returncode(self):
        return self._process.exitcode

    def send_signal(self, number):
        os.kill(self._process.pid, number)

    def wait(self, timeout=None):
        self._process.join(timeout)
        if self.returncode is None:
            self.kill()
            raise TimeoutError(f"memock did not end in {timeout} s")
        return self.returncode

    def communicate(self, timeout=None):
        with ThreadPoolExecutor() as pool:
            texts = [pool.submit(stream.read) for stream in (self.stdout, self.stderr)]
            self.wait(timeout)
            return tuple(text.result() for text in texts)


def _main(args, prelude, env, cwd, writers):
    for number, writer in enumerate(writers, 1):
        os.dup2(writer.fileno(), number)
        writer.close()
    os.environ.clear()
    os.environ.update(env)
    os.chdir(cwd)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    sys.argv = ["memock", *args]
    exec(f"{prelude}\nfrom memock.cli import main; main(prog_name='memock')", {})
