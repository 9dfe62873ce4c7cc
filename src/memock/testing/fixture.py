"""The `memock` fixture and marker."""

import difflib
import inspect
from collections.abc import Generator, Iterator
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from memock.testing.kit import Memock

_MOCK = pytest.StashKey["Memock"]()
_SHOWN_CALLS = 30


def pytest_addoption(parser: pytest.Parser) -> None:
    help = "hosts or base URLs that the memock fixture redirects, besides the vendors'"
    parser.addini("memock_redirect", help, type="args")


def pytest_configure(config: pytest.Config) -> None:
    marker = "memock(**options): put the test on the mock, with the options of memock.Memock"
    config.addinivalue_line("markers", marker)


@pytest.fixture
def memock(request: pytest.FixtureRequest) -> Iterator["Memock"]:
    """An empty mock with a fixed clock, which this test's calls to the vendors' hosts reach."""
    from memock.testing.kit import Memock

    with ExitStack() as stack:
        try:
            mock = stack.enter_context(Memock(**_options(request)))
        except ValueError as error:
            raise pytest.fail.Exception(f"memock: {error}", pytrace=False) from None
        request.node.stash[_MOCK] = mock
        yield mock
        del request.node.stash[_MOCK]
        _verify(mock)


@pytest.fixture(autouse=True)
def _memock_first(request: pytest.FixtureRequest) -> None:
    """Start the mock for a marker too, and before any fixture of the test can call the vendor."""
    if "memock" in request.fixturenames or request.node.get_closest_marker("memock"):
        request.getfixturevalue("memock")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None, None, None]:
    """A violation fails the test itself. From the fixture, it would be an error beside a pass."""
    __tracebackhide__ = True
    try:
        yield
    except BaseException as error:
        if mock := item.stash.get(_MOCK, None):
            _verify(mock, error)
        raise
    else:
        if mock := item.stash.get(_MOCK, None):
            _verify(mock)
    finally:
        if mock := item.stash.get(_MOCK, None):
            item.add_report_section("call", "memock", _latest_calls(mock))


def _options(request: pytest.FixtureRequest) -> dict[str, Any]:
    """A test's marker wins over its class's, and that over its module's. Hosts add up."""
    from memock.testing.kit import Memock, listed

    known = inspect.signature(Memock).parameters
    options: dict[str, Any] = {}
    hosts = list(request.config.getini("memock_redirect"))
    for marker in reversed(list(request.node.iter_markers("memock"))):
        if marker.args:
            raise ValueError(f"the marker takes its options by name: {', '.join(known)}")
        for name in marker.kwargs.keys() - known.keys():
            close = difflib.get_close_matches(name, known, n=1)
            advice = f"did you mean {close[0]}?" if close else f"use {', '.join(known)}"
            raise ValueError(f"the marker has no option {name}; {advice}")
        options |= marker.kwargs
        hosts += listed(marker.kwargs.get("redirect"))
    return options | {"redirect": hosts}


def _verify(mock: "Memock", error: BaseException | None = None) -> None:
    from memock.testing.kit import settle

    try:
        settle(mock, None if isinstance(error, pytest.skip.Exception) else error)
    except AssertionError as failure:
        raise pytest.fail.Exception(str(failure), pytrace=False) from None


def _latest_calls(mock: "Memock") -> str:
    from memock.console import describe

    calls = mock.requests
    earlier = [f"... {len(calls) - _SHOWN_CALLS} earlier calls"] * (len(calls) > _SHOWN_CALLS)
    return "\n".join([*earlier, *map(describe, calls[-_SHOWN_CALLS:])])
