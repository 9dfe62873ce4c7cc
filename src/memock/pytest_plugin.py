"""Gives the contract suites their target. pytest loads this in every run, so it stays light."""

from collections.abc import Iterator
from contextlib import ExitStack
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from memock.contract_tests.target import Target


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("memock", "memock's contract suites")
    group.addoption("--memock-url", metavar="URL", help="what to check (default: a private mock)")
    group.addoption(
        "--memock-api", metavar="NAME", action="append", default=[], help="as memock check --api"
    )
    group.addoption(
        "--memock-id",
        metavar="PARAM=VALUE",
        action="append",
        default=[],
        help="as memock check --id",
    )


@pytest.fixture(scope="session")
def _memock_target(pytestconfig: pytest.Config) -> Iterator["Target"]:
    from memock.contract_tests.target import UsageError
    from memock.contract_tests.transport import UnavailableError
    from memock.targets import open_target

    url, apis, ids = (pytestconfig.getoption(f"memock_{name}") for name in ("url", "api", "id"))
    with ExitStack() as stack:
        try:
            target = stack.enter_context(open_target(url, apis, ids))
        except (UsageError, UnavailableError) as error:
            message = str(error).replace(" --", " --memock-")
            raise pytest.fail.Exception(message, pytrace=False) from None
        yield target
