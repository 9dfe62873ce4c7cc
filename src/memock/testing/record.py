"""The option `--memock-record`: one HAR file with the calls that reached the run's mocks."""

import os
import shutil
import tempfile
from collections.abc import Generator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import pytest

from memock.testing.call_log import CallLog, logging_to

_WORKER_KEY = "memock_call_log"
_RUNS_NO_TEST = ("collectonly", "setuponly", "showfixtures", "show_fixtures_per_test", "cacheshow")


def pytest_addoption(parser: pytest.Parser) -> None:
    help = "replace this HAR file with the calls that reach any mock of the run"
    parser.getgroup("memock-tests", "tests on memock's mock").addoption(
        "--memock-record", metavar="FILE", help=help
    )


@pytest.hookimpl(trylast=True)  # after --setup-plan has turned on --setup-only
def pytest_configure(config: pytest.Config) -> None:
    given = config.getoption("memock_record")
    if given is None or any(config.getoption(name, None) for name in _RUNS_NO_TEST):
        return
    stack = ExitStack()
    config.add_cleanup(stack.close)
    if worker := getattr(config, "workerinput", None):
        log = CallLog(Path(worker[_WORKER_KEY]))
    else:
        path = _checked(config, given)
        log = CallLog(Path(tempfile.mkdtemp(prefix="memock-calls-")))
        stack.callback(shutil.rmtree, log.folder, ignore_errors=True)
        config.pluginmanager.register(_Writer(log, path))
    stack.enter_context(logging_to(log))
    config.pluginmanager.register(_Follower(log))


def _checked(config: pytest.Config, given: str) -> Path:
    from memock.testing.har_file import check_replaceable

    # A shell leaves a ~ after = as it is. pathlib would raise for an unknown user, or a loop.
    named = config.invocation_params.dir / os.path.expanduser(given)  # noqa: PTH111
    path = Path(os.path.realpath(named))
    try:
        check_replaceable(path)
    except OSError as error:
        raise pytest.UsageError(f"--memock-record: cannot write {path}: {error.strerror}") from None
    return path


class _Follower:
    """Tells the log which test is running."""

    def __init__(self, log: CallLog) -> None:
        self._log = log

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, object, object]:
        self._log.test = item.nodeid
        try:
            return (yield)
        finally:
            self._log.test = ""


class _Writer:
    """Only the main process has one."""

    def __init__(self, log: CallLog, path: Path) -> None:
        self._log, self._path = log, path
        self._summary = ""

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        node.workerinput[_WORKER_KEY] = str(self._log.folder)

    @pytest.hookimpl(trylast=True)  # after the session's fixtures and the workers have ended
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        from memock.testing.har_file import check_replaceable, replace_har

        try:
            if not self._log.is_whole:
                raise OSError(0, f"some calls could not be kept in {self._log.folder.parent}")
            check_replaceable(self._path)
            count = replace_har(self._path, self._log.entries())
            self._summary = f"memock wrote {count} call{'s' * (count != 1)} to {self._path}"
        except OSError as error:
            self._summary = f"memock could not write {self._path}: {error.strerror}"
            session.exitstatus = session.exitstatus or pytest.ExitCode.INTERNAL_ERROR

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        terminalreporter.write_sep("-", self._summary)
