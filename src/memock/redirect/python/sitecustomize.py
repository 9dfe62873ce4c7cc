"""Python imports this at its start. It turns the redirect on, and runs the module that it hides."""

import importlib
import sys
from importlib.machinery import PathFinder
from importlib.util import module_from_spec
from os.path import dirname


def _run_hidden_sitecustomize() -> None:
    later = sys.path[sys.path.index(dirname(__file__)) + 1 :]  # noqa: PTH120
    spec = PathFinder.find_spec("sitecustomize", later)
    if spec and spec.loader:
        module = sys.modules["sitecustomize"] = module_from_spec(spec)
        spec.loader.exec_module(module)


if __name__ == "sitecustomize":
    importlib.import_module("memock_redirect").start_from_environment()
    _run_hidden_sitecustomize()
