"""Keeps other sites' pages, in a developer's browser, away from the control API and dashboard."""

import ipaddress
from contextlib import suppress
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from memock.mock_server.workspace.settings import Settings
from memock.schemas.phrasing import show_value

if TYPE_CHECKING:
    from flask import Request


def objection(request: "Request", settings: Settings) -> str | None:
    """Why the request is refused, if it is."""
    host, origin = request.headers.get("Host", "localhost"), request.headers.get("Origin")
    # Health holds no data, and a readiness probe may know the mock by any name.
    if request.path != "/_memock/health" and not _is_known(name := host_name(host), settings):
        return f"memock does not know the host {show_value(name)}; allow it with --allow-host"
    is_own = origin is None or origin.partition("://")[2].lower() == host.lower()
    is_embedded = request.headers.get("Sec-Fetch-Mode") != "navigate"
    is_foreign = request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site")
    if not is_own or (is_foreign and is_embedded):
        return "memock takes no such request from a page of another origin"
    return None


def host_name(text: str) -> str:
    """From a Host header or a URL. Empty if there is none."""
    with suppress(ValueError):
        return (urlsplit(text if "://" in text else f"//{text}").hostname or "").rstrip(".")
    return ""


def _is_known(name: str, settings: Settings) -> bool:
    """A site can point a name of its own at this machine, but only one that has a dot."""
    with suppress(ValueError):
        return bool(ipaddress.ip_address(name))
    if f".{name}".endswith(".localhost") or name in (
        *settings.allowed_hosts,
        settings.host.lower(),
    ):
        return bool(name)
    return settings.host in ("0.0.0.0", "::") and bool(name) and "." not in name
