import pytest
from http_clients import CLIENTS
from stand_in import standing_in


@pytest.fixture(params=CLIENTS)
def add_user(request):
    post = CLIENTS[request.param]
    return lambda base: post(f"{base}/api/v2/users", {"user_id": "zoë"})


@pytest.fixture
def stand_in(stack):
    return stack.enter_context(standing_in())


@pytest.fixture
def outside_proxy(stack, monkeypatch):
    """A stand-in that the environment names as the proxy for every host."""
    proxy = stack.enter_context(standing_in())
    for name in ("HTTP_PROXY", "HTTPS_PROXY"):
        monkeypatch.setenv(name, proxy.url)
    for name in ("NO_PROXY", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
    return proxy
