"""Gives the contract tests their suite."""

import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from memock.contract_tests.suite import Suite

_interrupted = threading.Event()
_LIST = {"action": "append", "default": []}
_OPTIONS: dict[str, dict[str, Any]] = {
    "api": {"dest": "memock_apis", "metavar": "NAME", **_LIST},
    "exclude": {"dest": "memock_exclude", "metavar": "OPERATION", **_LIST},
    "used-by": {"dest": "memock_used_by", "metavar": "FILE", "type": Path, **_LIST},
    "id": {"dest": "memock_ids", "metavar": "PARAM=VALUE", **_LIST},
    "header": {"dest": "memock_headers", "metavar": "'NAME: VALUE'", **_LIST},
    "write": {"dest": "memock_write", "action": "store_true"},
    "rate": {"dest": "memock_rate", "metavar": "PER-MINUTE", "type": float},
    "depth": {"dest": "memock_depth", "metavar": "N", "type": int, "default": 0},
    "baseline": {"dest": "memock_baseline", "metavar": "FILE", "type": Path},
}


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("memock", "memock's contract suites")
    group.addoption("--memock-url", metavar="URL", help="what to check (default: a private mock)")
    for name, details in _OPTIONS.items():
        group.addoption(f"--memock-{name}", help=f"as memock check --{name}", **details)


def pytest_keyboard_interrupt() -> None:
    _interrupted.set()


@pytest.fixture(scope="session")
def _memock_suite(pytestconfig: pytest.Config) -> Iterator["Suite"]:
    from memock.contract_tests.client.options import Options
    from memock.contract_tests.client.transport import UnavailableError
    from memock.contract_tests.findings.results import UsageError
    from memock.contract_tests.suite import Suite
    from memock.schemas.bundle import DocumentError
    from memock.targets import open_target

    names = ["memock_url", *(details["dest"] for details in _OPTIONS.values())]
    given = {name.removeprefix("memock_"): pytestconfig.getoption(name) for name in names}
    with ExitStack() as stack:
        try:
            suite = Suite(stack.enter_context(open_target(Options(**given))))
        except (UsageError, UnavailableError, DocumentError) as error:
            message = str(error).replace(" --", " --memock-")
            message = message.replace("--memock-update", "memock check --update")
            raise pytest.fail.Exception(message, pytrace=False) from None
        with closing(suite):
            yield suite
    if problems := "\n".join(suite.unreported()):
        if not _interrupted.is_set():
            pytest.fail(problems, pytrace=False)
        # pytest is past reporting failures, and would print this at the end of a traceback.
        print(f"\n{problems}", file=sys.stderr)
