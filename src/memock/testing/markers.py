"""Which tests are on the mock, and with which options."""

import difflib
import inspect
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from _pytest.nodes import Node

_NOT_ALL = pytest.StashKey[set["Node"]]()


def is_on_the_mock(test: pytest.Item) -> bool:
    return "memock" in getattr(test, "fixturenames", ()) or bool(test.get_closest_marker("memock"))


def is_all_on_the_mock(node: "Node") -> bool:
    """Whether every test of a class or a module is, among those that this run has selected."""
    stash = node.session.stash
    if _NOT_ALL not in stash:
        others = (test for test in node.session.items if not is_on_the_mock(test))
        stash[_NOT_ALL] = {outer for test in others for outer in test.listchain()}
    return node not in stash[_NOT_ALL]


def marker_options(node: "Node") -> dict[str, Any]:
    """A test's marker wins over its class's, and that over its module's. Hosts add up."""
    from memock.testing.kit import Memock, listed

    known = inspect.signature(Memock).parameters
    options: dict[str, Any] = {}
    hosts = list(node.config.getini("memock_redirect"))
    for marker in reversed(list(node.iter_markers("memock"))):
        if marker.args:
            raise ValueError(f"the marker takes its options by name: {', '.join(known)}")
        for name in marker.kwargs.keys() - known.keys():
            close = difflib.get_close_matches(name, known, n=1)
            advice = f"did you mean {close[0]}?" if close else f"use {', '.join(known)}"
            raise ValueError(f"the marker has no option {name}; {advice}")
        options |= marker.kwargs
        hosts += listed(marker.kwargs.get("redirect"))
    return options | {"redirect": hosts}
