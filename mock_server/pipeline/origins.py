"""The origin of a web page, as its browser writes it in the Origin header."""

import ipaddress
import re
from urllib.parse import urlsplit

_DEFAULT_PORTS = {"http": 80, "https": 443}
_OCTET = r"(25[0-5]|2[0-4][0-9]|1?[0-9]?[0-9])"
_LOOPBACK = re.compile(
    rf"https?://(([a-z0-9_-]+\.)*localhost\.?|127(\.{_OCTET}){{3}}|\[::1\])(:[0-9]{{1,5}})?"
)


def is_loopback(origin: str) -> bool:
    return bool(_LOOPBACK.fullmatch(origin))


def parse_origin(given: str) -> str:
    """From an origin as people type it. No error repeats more of it, which may hold a password."""
    text = given.strip().lower()
    if text == "null" or text.startswith("file:"):
        raise ValueError("a file or a sandboxed frame has no origin; serve the page on localhost")
    if "*" in text:
        raise ValueError("it takes no wildcard; name each origin")
    try:
        url = urlsplit(text)
        port = "" if url.port in (None, _DEFAULT_PORTS.get(url.scheme)) else f":{url.port}"
        host = _host(url.hostname or "")
    except ValueError:
        host = ""
    if not (host and url.scheme and url.username is None):
        raise ValueError(
            "expected one origin in ASCII: a scheme, a host and any port,"
            " such as https://app.example.com or http://10.0.0.7:3000"
        )
    origin = f"{url.scheme}://{host}{port}"
    if url.path.strip("/") or url.query or url.fragment:
        raise ValueError(f"an origin has no path or query; give {origin}")
    return origin


def _host(name: str) -> str:
    """Empty if it is none."""
    if ":" in name:
        return f"[{ipaddress.IPv6Address(name).compressed}]"
    # Python's codec and browsers disagree on a few letters, such as ß, which it does not give back.
    encoded = name.encode("idna")
    is_sure = name.isascii() or encoded.decode("idna") == name
    return encoded.decode() if is_sure and re.fullmatch(rb"[\w.-]+", encoded) else ""
