"""Finds or starts the deployment that a contract check runs against."""

import os
import secrets
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager

from memock.contract_tests.target import Target, named_target, private_target
from memock.mock_server.app import create_app
from memock.mock_server.pipeline import Pipeline
from memock.mock_server.server import serving
from memock.mock_server.settings import Settings


@contextmanager
def open_target(url: str | None, apis: Sequence[str], ids: Sequence[str]) -> Iterator[Target]:
    """With no URL, a private mock runs while the block does."""
    if url is not None:
        yield named_target(url, apis, ids, os.environ)
        return
    key = secrets.token_hex()
    pipeline = Pipeline(Settings(api_keys=(key,)))
    with closing(pipeline.workspaces), serving(create_app(pipeline), "127.0.0.1", 0) as mock_url:
        yield private_target(mock_url, key, apis, ids)
