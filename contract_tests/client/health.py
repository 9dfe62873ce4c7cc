"""What one request for `/_memock/health`, with no credential, says of a deployment."""

import re
from dataclasses import dataclass
from urllib.parse import unquote

import requests

from memock.contract_tests.client.transport import Transport, UnavailableError
from memock.schemas.bodies import parsed


@dataclass(frozen=True)
class Health:
    is_mock: bool = False
    no_route: str | None = None
    """A service has no such route, so its 404 shows how it says that."""

    def is_like_no_route(self, reply: requests.Response) -> bool:
        return reply.status_code == 404 and _outline(reply) == self.no_route


def probe(url: str) -> Health:
    reply = _ask(url)
    body = parsed(reply.content)
    is_mock = isinstance(body, dict) and body.get("service") == "memock"
    return Health(is_mock, _outline(reply) if reply.status_code == 404 else None)


def is_answering(url: str) -> bool:
    try:
        return _ask(url).status_code < 500
    except UnavailableError:
        return False


def _ask(url: str) -> requests.Response:
    with Transport(url, admit=lambda request: None) as transport:
        return transport.get(f"{url}/_memock/health")


def _outline(reply: requests.Response) -> str:
    """The body, less what a router repeats of the request, and less times and request ids."""
    text, target = reply.content[:2000].decode(errors="replace"), reply.request.path_url
    path = target.partition("?")[0]
    for echo in (target, path, unquote(path), reply.request.method or ""):
        text = text.replace(echo, "")
    return " ".join(word for word in re.findall(r"[\w.:+-]+", text) if not re.search(r"\d", word))
