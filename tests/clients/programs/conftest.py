import asyncio
import inspect
import os

import pytest
from zep_cloud.client import AsyncZep, Zep


class Blocking:
    """Gives an async client, and its pagers, the face of a sync one, so one test drives both."""

    def __init__(self, inner, runner):
        self._inner, self._runner = inner, runner

    def __getattr__(self, name):
        value = getattr(self._inner, name)
        if inspect.iscoroutinefunction(value):
            return lambda *args, **kwargs: self._wrap(self._runner.run(value(*args, **kwargs)))
        return Blocking(value, self._runner) if type(value).__name__.endswith("Client") else value

    def __iter__(self):
        async def collect():
            return [item async for item in self._inner]

        return iter(self._runner.run(collect()))

    def _wrap(self, result):
        return Blocking(result, self._runner) if hasattr(result, "__aiter__") else result


@pytest.fixture
def url(request):
    """A workspace for this test alone."""
    return f"{os.environ['MOCK_URL']}/w/{request.node.originalname}"


@pytest.fixture(params=["sync", "async"])
def connect(request):
    base_url = f"{os.environ['MOCK_URL']}/w/{request.param}-{request.node.originalname}"
    with asyncio.Runner() as runner:

        def connect(api_key="k"):
            options = {"api_key": api_key, "base_url": base_url + request.module.PREFIX}
            is_sync = request.param == "sync"
            return Zep(**options) if is_sync else Blocking(AsyncZep(**options), runner)

        yield connect


@pytest.fixture
def zep(connect):
    return connect()
