"""Patches modules, each now or when it is imported, and undoes that."""

from __future__ import annotations

import functools
import sys
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

lock = threading.RLock()
_patchers: dict[str, Callable[[Any], None]] = {}
_patched: list[tuple[object, str, Any, Any]] = []


def begin(patchers: Mapping[str, Callable[[Any], None]]) -> None:
    """`patchers` is by module name."""
    _patchers.update(patchers)
    sys.meta_path.insert(0, _FINDER)
    for name, patch in patchers.items():
        if sys.modules.get(name):
            patch(sys.modules[name])


def end() -> None:
    _patchers.clear()
    with suppress(ValueError):
        sys.meta_path.remove(_FINDER)
    while _patched:
        owner, name, original, ours = _patched.pop()
        # If another patch lies over ours, ours stays, and passes every call on.
        if getattr(owner, name) is ours:
            setattr(owner, name, original)


def replace(owner: object, name: str, substitute: Callable[..., Any]) -> None:
    """`substitute` gets the original before the caller's arguments."""
    original = getattr(owner, name)

    @functools.wraps(original)
    def ours(*args: Any, **options: Any) -> Any:
        return substitute(original, *args, **options)

    setattr(owner, name, ours)
    _patched.append((owner, name, original, ours))


class _Finder:
    def find_spec(self, name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        if name not in _patchers:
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
        with lock:
            if self._spec.name in _patchers:
                _patchers[self._spec.name](module)


_FINDER = _Finder()
