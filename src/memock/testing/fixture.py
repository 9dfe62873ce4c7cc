"""The `memock` fixture and marker."""

from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Any

import pytest

from memock.testing.markers import is_all_on_the_mock, is_on_the_mock, marker_options

if TYPE_CHECKING:
    from _pytest.nodes import Node

    from memock.testing.kit import Memock

_MOCK = pytest.StashKey["Memock"]()
_SET_UP_MOCK = pytest.StashKey["Memock"]()
"""Takes the calls of a class's or a module's fixtures, such as `setUpClass`."""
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
    with _mock_for(request.node, _MOCK) as mock:
        yield mock


@pytest.fixture(autouse=True)
def _memock_first(request: pytest.FixtureRequest) -> None:
    """Start the mock for a marker too, and before any fixture of the test can call the vendor."""
    if is_on_the_mock(request.node):
        request.getfixturevalue("memock")


@pytest.hookimpl(wrapper=True)
def pytest_fixture_setup(
    fixturedef: pytest.FixtureDef[object], request: pytest.FixtureRequest
) -> Generator[None, object, object]:
    """These fixtures run before any test's mock starts, and end after the last has stopped."""
    node = request.node
    is_wide = request.scope in ("class", "module")
    if not is_wide or _SET_UP_MOCK in node.stash or not is_all_on_the_mock(node):
        return (yield)
    stack = ExitStack()
    node.addfinalizer(stack.close)
    with pytest.MonkeyPatch.context() as patch:
        try:
            stack.enter_context(_mock_for(node, _SET_UP_MOCK))
        except pytest.fail.Exception as failure:
            # pytest keeps a failure for the next tests only if the fixture itself has raised it.
            patch.setattr(fixturedef, "func", _raising(failure))
        return (yield)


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


@contextmanager
def _mock_for(node: "Node", key: pytest.StashKey["Memock"]) -> Iterator["Memock"]:
    from memock.testing.kit import Memock
    from memock.testing.shared_server import SocketsBlockedError

    with ExitStack() as stack:
        try:
            mock = stack.enter_context(Memock(**_options(node)))
        except (ValueError, SocketsBlockedError) as error:
            raise pytest.fail.Exception(f"memock: {error}", pytrace=False) from None
        node.stash[key] = mock
        yield mock
        del node.stash[key]
        _verify(mock)


def _options(node: "Node") -> dict[str, Any]:
    """The markers' options. If a wider fixture has made calls, a copy of its data comes first."""
    from memock.testing.kit import listed

    options = marker_options(node)
    for outer in reversed(node.listchain()):
        if (set_up := outer.stash.get(_SET_UP_MOCK, None)) and set_up.requests:
            loaded = listed(marker_options(outer).get("fixture"))
            more = [each for each in listed(options.get("fixture")) if each not in loaded]
            seed = {"seed": options["seed"]} if "seed" in options else {}
            return options | {"fixture": [set_up.state() | seed, *more]}
    return options


def _raising(failure: BaseException) -> Callable[..., None]:
    def fixture(*args: object, **options: object) -> None:
        raise failure

    return fixture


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
