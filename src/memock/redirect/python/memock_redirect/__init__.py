"""Starts and stops a redirect."""

from __future__ import annotations

import json
import os

from . import patching
from .clients import PATCHERS
from .destinations import Base, Redirect, active

VARIABLE = "_MEMOCK_REDIRECT"
"""Holds a child process's `Redirect`, as JSON."""


def start(redirect: Redirect) -> None:
    with patching.lock:
        active.append(redirect)
        if len(active) == 1:
            patching.begin(PATCHERS)


def stop(redirect: Redirect) -> None:
    with patching.lock:
        active.remove(redirect)
        if not active:
            patching.end()


def start_from_environment() -> None:
    if VARIABLE in os.environ:
        url, bases, variables = json.loads(os.environ[VARIABLE])
        start(Redirect(url, [Base(*base) for base in bases], variables))
