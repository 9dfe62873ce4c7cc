"""Takes the redirect to multiprocessing's workers.

A worker of a fork server has the environment of that server, which may have started before this
test, or in another. So the parent's goes with the data that each worker unpickles first.
"""

from __future__ import annotations

import functools
import importlib
import json
import os
import site
from operator import methodcaller
from pathlib import Path
from typing import Any

from .destinations import VARIABLE, active

_FOLDER = str(Path(__file__).parent.parent)


class _CalledWhenUnpickled:
    def __init__(self, function: Any, argument: Any) -> None:
        self._call = function, (argument,)

    def __reduce__(self) -> Any:
        return self._call


def _steps() -> list[_CalledWhenUnpickled]:
    """The worker may not have this package on its path yet, so it is not pickled by name."""
    variables = dict(os.environ)
    if active:  # a test may have cleared the environment
        variables[VARIABLE] = json.dumps(active[-1])
    package = _CalledWhenUnpickled(importlib.import_module, "memock_redirect")
    return [
        _CalledWhenUnpickled(site.addsitedir, _FOLDER),
        _CalledWhenUnpickled(methodcaller("follow_parent", variables), package),
    ]


@functools.lru_cache(maxsize=None)
def _patch_once(spawn: Any) -> None:
    """It is never undone, since a fork server that started under a mock outlives it."""
    original = spawn.get_preparation_data
    spawn.get_preparation_data = lambda name: {**original(name), "memock": _steps()}


PATCHERS = {"multiprocessing.spawn": _patch_once}
