"""Hands the redirect on to child processes, whatever environment they would have had."""

from __future__ import annotations

import functools
import importlib
import json
import os
import re
import site
from collections.abc import Mapping
from operator import methodcaller
from pathlib import Path
from typing import Any

from .destinations import VARIABLE, active
from .patching import replace

# Resolved, as Node resolves them when it hands them on.
_FOLDER = str(Path(__file__).resolve().parents[1])
_NODE_FILE = str(Path(_FOLDER).with_name("node") / "preload.cjs")


def loaders(given: Mapping[str, str]) -> dict[str, str]:
    """The variables that have Python and Node load the redirect, besides what they load now."""
    paths, options = given.get("PYTHONPATH", ""), given.get("NODE_OPTIONS", "")
    if paths.split(os.pathsep)[0] != _FOLDER:  # another sitecustomize would hide ours
        paths = os.pathsep.join(filter(None, (_FOLDER, paths)))
    preload = '--require "{}"'.format(re.sub(r'["\\]', r"\\\g<0>", _NODE_FILE))
    if preload not in options:
        options = f"{options} {preload}".lstrip()
    return {"PYTHONPATH": paths, "NODE_OPTIONS": options}


def _redirected(given: Mapping[Any, Any]) -> dict[str, str]:
    variables = {os.fsdecode(name): os.fsdecode(value) for name, value in given.items()}
    for redirect in active[-1:]:
        variables.setdefault(VARIABLE, os.environ.get(VARIABLE) or json.dumps(redirect))
        variables.update(loaders(variables))
    return variables


def _patch_subprocess(subprocess: Any) -> None:
    def init(original: Any, process: Any, *args: Any, **options: Any) -> None:
        given = os.environ if options.get("env") is None else options["env"]
        is_by_name = len(args) <= 10  # env is the eleventh
        if active and is_by_name and _redirected(given) != given:
            options["env"] = _redirected(given)
        original(process, *args, **options)

    replace(subprocess.Popen, "__init__", init)


class _CalledWhenUnpickled:
    def __init__(self, function: Any, argument: Any) -> None:
        self._call = function, (argument,)

    def __reduce__(self) -> Any:
        return self._call


@functools.lru_cache(maxsize=None)
def _patch_multiprocessing(spawn: Any) -> None:
    """A fork server's workers have its environment, which is from before this test or from another.

    So the parent's goes with the data that a worker unpickles first. The patch is made once and
    never undone, since a fork server that started under a mock outlives it.
    """
    original = spawn.get_preparation_data

    def prepare(name: str) -> dict[str, Any]:
        # The worker may not have this package on its path yet, so it is not pickled by name.
        package = _CalledWhenUnpickled(importlib.import_module, "memock_redirect")
        follow = methodcaller("follow_parent", _redirected(os.environ))
        steps = [
            _CalledWhenUnpickled(site.addsitedir, _FOLDER),
            _CalledWhenUnpickled(follow, package),
        ]
        return {**original(name), "memock": steps}

    spawn.get_preparation_data = prepare


PATCHERS = {"multiprocessing.spawn": _patch_multiprocessing, "subprocess": _patch_subprocess}
