"""Patches modules, each now or when it is imported, and undoes that."""

from __future__ import annotations

import functools
import sys
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any, NamedTuple

lock = threading.RLock()
_patchers: dict[str, list[Callable[[Any], None]]] = {}
_patches: list[_Patch] = []


class _Patch(NamedTuple):
    owner: object
    name: str
    original: Any
    ours: Any
    is_inherited: bool


def begin(patchers: Iterable[tuple[str, Callable[[Any], None]]]) -> None:
    """Each patcher comes with the name of its module."""
    for name, patcher in patchers:
        _patchers.setdefault(name, []).append(patcher)
    sys.meta_path.insert(0, _FINDER)
    for name in _patchers:
        if sys.modules.get(name):
            _patch(name, sys.modules[name])


def renew() -> None:
    """Patch again where another library has put the original back, as pytest-socket does."""
    with lock:
        for patch in _patches:
            if getattr(patch.owner, patch.name) is patch.original:
                setattr(patch.owner, patch.name, patch.ours)


def end() -> None:
    _patchers.clear()
    with suppress(ValueError):
        sys.meta_path.remove(_FINDER)
    while _patches:
        owner, name, original, ours, is_inherited = _patches.pop()
        # If another patch lies over ours, ours stays, and passes every call on.
        if vars(owner).get(name) is not ours:
            continue
        if is_inherited:
            delattr(owner, name)
        else:
            setattr(owner, name, original)


def replace(owner: object, name: str, substitute: Callable[..., Any]) -> None:
    """`substitute` gets the original before the caller's arguments."""
    original = getattr(owner, name)

    @functools.wraps(original)
    def ours(*args: Any, **options: Any) -> Any:
        return substitute(original, *args, **options)

    _patches.append(_Patch(owner, name, original, ours, name not in vars(owner)))
    setattr(owner, name, ours)


def _patch(name: str, module: ModuleType) -> None:
    for patcher in _patchers.get(name, ()):
        # A version that lacks the place must still import. The other barriers stop its calls.
        with suppress(AttributeError):
            patcher(module)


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
            _patch(self._spec.name, module)


_FINDER = _Finder()
