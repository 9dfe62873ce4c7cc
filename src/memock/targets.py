"""Finds or starts the deployment that a contract check runs against."""

import os
import secrets
from collections.abc import Iterator
from contextlib import closing, contextmanager

from memock.contract_tests.interruptions import like_ctrl_c
from memock.contract_tests.options import Options
from memock.contract_tests.target import Target, named_target, private_target
from memock.mock_server.app import create_app
from memock.mock_server.pipeline import Pipeline
from memock.mock_server.server import serving
from memock.mock_server.settings import Settings


@contextmanager
def open_target(options: Options) -> Iterator[Target]:
    """With no URL, a private mock runs while the block does."""
    if options.url is not None:
        with like_ctrl_c():
            yield named_target(options.url, options, os.environ)
        return
    key = secrets.token_hex()
    pipeline = Pipeline(Settings(api_keys=(key,)))
    with closing(pipeline.workspaces), serving(create_app(pipeline), "127.0.0.1", 0) as url:
        yield private_target(url, key, options)
