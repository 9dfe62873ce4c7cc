"""Finds or starts the deployment that a contract check runs against."""

import os
import secrets
from collections.abc import Iterator
from contextlib import closing, contextmanager

from memock.contract_tests.client.interruptions import like_ctrl_c
from memock.contract_tests.client.options import Options
from memock.contract_tests.client.target import Target, named_target, private_target
from memock.fixtures.examples import with_examples
from memock.fixtures.seed import Seed
from memock.mock_server.app import build_pipeline, create_app
from memock.mock_server.http.server import serving
from memock.mock_server.workspace.settings import Settings
from memock.schemas.spec.loading import contracts


@contextmanager
def open_target(options: Options) -> Iterator[Target]:
    """With no URL, a private mock runs while the block does."""
    seed = Seed(options.seed)
    apis = {name: with_examples(api, seed) for name, api in contracts(options.spec).items()}
    if options.url is not None:
        with like_ctrl_c():
            yield named_target(options.url, options, os.environ, apis)
        return
    key = secrets.token_hex()
    pipeline = build_pipeline(
        Settings(api_keys=(key,), specs=(options.spec,) if options.spec else ())
    )
    with closing(pipeline.workspaces), serving(create_app(pipeline), "127.0.0.1", 0) as url:
        yield private_target(url, key, options, apis)
