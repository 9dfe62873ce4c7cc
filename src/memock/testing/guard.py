"""The ini option `memock_guard`: for the whole run, no call reaches a vendor with no mock."""

from contextlib import ExitStack

import pytest

_IS_ON = pytest.StashKey[bool]()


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
        config.add_cleanup(_guard(config.getini("memock_redirect")).close)
        config.stash[_IS_ON] = True


def _guard(hosts: list[str]) -> ExitStack:
    from memock.redirect import environment
    from memock.redirect.python import memock_redirect
    from memock.schemas.contract import load_apis

    apis = load_apis()
    try:
        redirect = environment.redirect_to("", environment.bases_to_redirect(apis, hosts), apis)
    except ValueError as error:
        raise pytest.UsageError(f"memock: {error}") from None
    variables = environment.variables(apis, redirect, environment.PLACEHOLDER_KEY)
    del variables["MEMOCK_URL"]
    stack = ExitStack()
    stack.enter_context(environment.setting(variables))
    memock_redirect.start(redirect)
    stack.callback(memock_redirect.stop, redirect)
    return stack
