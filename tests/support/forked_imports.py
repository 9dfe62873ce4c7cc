"""What each fork of forked.py starts with."""

import gc

import hypothesis
import pytest  # noqa: F401
from shared_start import share_starting_states

import memock.contract_tests.checks.generated.drawing  # noqa: F401
from memock import cli
from memock.mock_server.app import build_pipeline
from memock.mock_server.workspace.settings import Settings

for name in cli.main.list_commands(None):
    cli.main.get_command(None, name)
share_starting_states()
build_pipeline(Settings()).workspaces.close()
# At its first draw, Hypothesis reads the source of every module outside site-packages.
hypothesis.find(hypothesis.strategies.text(), bool, settings=hypothesis.settings(database=None))
gc.freeze()
