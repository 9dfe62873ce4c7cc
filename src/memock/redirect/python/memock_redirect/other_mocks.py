"""Has vcrpy, respx and responses let the mock's calls by, as their users would by hand.

This is for convenience alone. Without it they would answer or refuse a call, but not send it to
the vendor.
"""

from __future__ import annotations

import copy
from functools import partial
from typing import Any
from urllib.parse import urlsplit

from .clients import GIVEN_URL
from .destinations import destination
from .patching import replace


def _patch_vcr(cassettes: Any) -> None:
    """A redirected call is neither recorded nor replayed, so each run of a test is the same."""

    def unless_redirected(original: Any, cassette: Any, request: Any) -> Any:
        moved, host = destination(request.uri), urlsplit(request.uri).netloc
        # vcrpy sees some clients' calls before they are moved, and others' after.
        if moved and (moved != request.uri or request.headers.get("Host", host) != host):
            request.is_memocks = True
            return None
        return original(cassette, request)

    def append(original: Any, cassette: Any, request: Any, response: Any) -> None:
        # Loading appends too, and what the file already has must stay in it.
        if not hasattr(request, "is_memocks"):
            original(cassette, request, response)

    replace(cassettes.Cassette, "can_play_response_for", unless_redirected)
    replace(cassettes.Cassette, "filter_request", unless_redirected)
    replace(cassettes.Cassette, "append", append)


def _patch_respx(mocks: Any) -> None:
    """A route that matches still wins, whether it names the vendor's URL or the mock's."""

    def handle(mocker: Any, original: Any, request: Any) -> Any:
        if not destination(str(request.url)):
            return original(request)
        given = copy.copy(request)
        given.stream, given.extensions = request.stream, request.extensions  # a copy drops these
        given.url = type(request.url)(request.extensions.get(GIVEN_URL, request.url))
        patterns = [route.pattern for router in mocker.routers for route in router.routes]
        for each in (given, request):
            if any(not pattern or pattern.match(each) for pattern in patterns):
                return original(each)
        raise mocks.PassThrough("memock answers this", request=request, origin=None)

    for mocker in mocks.Mocker.registry.values():
        for name in ("handler", "async_handler"):
            replace(mocker, name, partial(handle, mocker))


def _patch_responses(responses: Any) -> None:
    """A registered response that matches still wins."""

    def handle(original: Any, mock: Any, adapter: Any, request: Any, **options: Any) -> Any:
        if destination(request.url):
            mock = copy.copy(mock)  # the user's must not let the host by once the mock is gone
            mock.passthru_prefixes = (request.url,)
        return original(mock, adapter, request, **options)

    replace(responses.RequestsMock, "_on_request", handle)


PATCHERS = {"respx.mocks": _patch_respx, "responses": _patch_responses, "vcr.cassette": _patch_vcr}
