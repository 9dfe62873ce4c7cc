"""Patches httpx, requests and aiohttp, each when it is imported, to send some URLs elsewhere."""

from __future__ import annotations

import functools
import json
import os
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any, NamedTuple
from urllib.parse import urlsplit

VARIABLE = "_MEMOCK_REDIRECT"
"""Holds a child process's `Redirect`, as JSON."""

DEFAULT_PORTS = {"http": 80, "https": 443}


class Base(NamedTuple):
    """The start of the URLs to redirect."""

    host: str
    port: int | None
    """None is any."""
    prefix: str


class Redirect(NamedTuple):
    url: str
    bases: Sequence[Base]


_active: list[Redirect] = []
_patched: list[tuple[type, str, Any, Any]] = []
_lock = threading.RLock()


def start(redirect: Redirect) -> None:
    with _lock:
        _active.append(redirect)
        if len(_active) == 1:
            sys.meta_path.insert(0, _FINDER)
            for module in filter(None, map(sys.modules.get, _PATCHERS)):
                _patch(module)


def stop(redirect: Redirect) -> None:
    with _lock:
        _active.remove(redirect)
        if _active:
            return
        with suppress(ValueError):
            sys.meta_path.remove(_FINDER)
        while _patched:
            owner, name, original, ours = _patched.pop()
            # If another patch lies over ours, ours stays, and passes every call on.
            if getattr(owner, name) is ours:
                setattr(owner, name, original)


def start_from_environment() -> None:
    if VARIABLE in os.environ:
        url, bases = json.loads(os.environ[VARIABLE])
        start(Redirect(url, [Base(*base) for base in bases]))


def _destination(url: str) -> str | None:
    """None for a call to leave alone. A call to the mock itself is kept away from proxies too."""
    parts = urlsplit(url)
    host, port = (parts.hostname or "").rstrip("."), parts.port or DEFAULT_PORTS.get(parts.scheme)
    newest_first = _active[::-1]
    if any(urlsplit(redirect.url)[:2] == parts[:2] for redirect in newest_first):
        return url
    for redirect in newest_first:
        for base in redirect.bases:
            is_at_host = base.host == host and base.port in (None, port)
            if is_at_host and f"{parts.path}/".startswith(f"{base.prefix}/"):
                query = f"?{parts.query}" if parts.query else ""
                return redirect.url + parts.path[len(base.prefix) :] + query
    return None


# The clients


def _patch_httpx(httpx: Any) -> None:
    def wrap(transport_class: Any, original: Any) -> Any:
        # For the async transport too, since this returns whatever the original does.
        def handle(transport: Any, request: Any) -> Any:
            url = _destination(str(request.url))
            if not url:
                return original(transport, request)
            # The caller's transport may lead to a proxy. This one keeps no connection open.
            direct = transport_class(verify=False, limits=httpx.Limits(max_keepalive_connections=0))
            kept = {name: getattr(request, name) for name in ("headers", "stream", "extensions")}
            return original(direct, httpx.Request(request.method, url, **kept))

        return handle

    for owner, name in (
        (httpx.HTTPTransport, "handle_request"),
        (httpx.AsyncHTTPTransport, "handle_async_request"),
    ):
        _replace(owner, name, functools.partial(wrap, owner))


def _patch_requests(adapters: Any) -> None:
    def wrap(original: Any) -> Any:
        def send(adapter: Any, request: Any, *args: Any, **options: Any) -> Any:
            url = _destination(request.url)
            if not url:
                return original(adapter, request, *args, **options)
            moved = request.copy()
            moved.url = url
            options.update(zip(("stream", "timeout", "verify", "cert"), args), proxies={})
            response = original(adapter, moved, **options)
            response.request, response.url = request, request.url
            return response

        return send

    _replace(adapters.HTTPAdapter, "send", wrap)


def _patch_aiohttp(aiohttp: Any) -> None:
    def wrap(original: Any) -> Any:
        def init(request: Any, method: str, url: Any, **options: Any) -> None:
            destination = _destination(str(url))
            if destination:
                url, options["proxy"] = type(url)(destination, encoded=True), None
            original(request, method, url, **options)

        return init

    _replace(aiohttp.ClientRequest, "__init__", wrap)


_PATCHERS = {"httpx": _patch_httpx, "requests.adapters": _patch_requests, "aiohttp": _patch_aiohttp}


def _patch(module: ModuleType) -> None:
    with _lock:
        if _active:
            _PATCHERS[module.__name__](module)


def _replace(owner: type, name: str, wrap: Callable[[Any], Any]) -> None:
    original = getattr(owner, name)
    ours = functools.wraps(original)(wrap(original))
    setattr(owner, name, ours)
    _patched.append((owner, name, original, ours))


# Waiting for their import


class _Finder:
    def find_spec(self, name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        if name not in _PATCHERS:
            return None
        for finder in sys.meta_path[sys.meta_path.index(self) + 1 :]:
            spec = finder.find_spec(name, path, target) if hasattr(finder, "find_spec") else None
            if spec:
                spec.loader = spec.loader and _Loader(spec)  # type: ignore[assignment]
                return spec
        return None


class _Loader:
    def __init__(self, spec: Any) -> None:
        self._spec, self._loader = spec, spec.loader

    def __getattr__(self, name: str) -> Any:
        return getattr(self._loader, name)

    def exec_module(self, module: ModuleType) -> None:
        module.__loader__ = self._spec.loader = self._loader
        self._loader.exec_module(module)
        _patch(module)


_FINDER = _Finder()
