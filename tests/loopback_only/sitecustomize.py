"""Puts the guard in the tests' child processes, which have this folder on PYTHONPATH."""

import loopback_guard  # noqa: F401
