"""The ini option `memock_guard`: for the whole run, no call reaches a vendor with no mock."""

import os
import sys
from contextlib import ExitStack

import pytest

_IS_ON = pytest.StashKey[bool]()
_lasting = ExitStack()
"""Holds a guard that ends only with the process."""


def pytest_addoption(parser: pytest.Parser) -> None:
    help = "outside a test's mock, stop calls to the vendors' hosts, and hide real keys"
    parser.addini("memock_guard", help, type="bool", default=False)


def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    """A conftest.py may import the application, which reads its key then."""
    _start(early_config)


def pytest_configure(config: pytest.Config) -> None:
    """For a project whose conftest.py is what loads this plugin."""
    _start(config)


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item: pytest.Item) -> None:
    if _IS_ON in item.config.stash:
        from memock.redirect.python.memock_redirect import patching

        patching.renew()


def _start(config: pytest.Config) -> None:
    if _IS_ON in config.stash:
        return
    try:
        is_wanted = config.getini("memock_guard")
    except (TypeError, ValueError, pytest.UsageError) as error:
        raise pytest.UsageError(f"memock_guard: expected true or false ({error})") from None
    if is_wanted:
        undo = _guard(config.getini("memock_redirect"))
        config.stash[_IS_ON] = True
        # Threads and exit handlers run on after pytest. Only a caller of pytest.main() goes on too.
        if list(config.invocation_params.args) == sys.argv[1:]:
            _lasting.push(undo)
        else:
            config.add_cleanup(undo.close)


def _guard(hosts: list[str]) -> ExitStack:
    from memock.redirect import environment
    from memock.redirect.python import memock_redirect
    from memock.redirect.python.memock_redirect.destinations import inherited
    from memock.schemas.contract import load_apis

    apis = load_apis()
    try:
        bases = environment.bases_to_redirect(apis, hosts)
    except ValueError as error:
        raise pytest.UsageError(f"memock: {error}") from None
    # Under `memock run` there is a mock for the whole run, and so no call to stop.
    redirect = environment.redirect_to(inherited.url, bases, apis)
    key = os.environ.get(environment.KEY_VARIABLE, environment.PLACEHOLDER_KEY)
    variables = environment.variables(apis, redirect, key)
    del variables["MEMOCK_URL"]
    stack = ExitStack()
    stack.enter_context(environment.setting(variables))
    memock_redirect.start(redirect)
    stack.callback(memock_redirect.stop, redirect)
    return stack
