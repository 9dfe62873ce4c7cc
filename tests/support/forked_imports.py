"""What each fork of forked.py starts with."""

import gc

import hypothesis

import memock.contract_tests.checks.generated  # noqa: F401
from memock import cli
from memock.mock_server.app import find_vendor
from memock.schemas.contract import load_apis

for name in cli.main.list_commands(None):
    cli.main.get_command(None, name)
for api in load_apis().values():
    find_vendor(api.vendor)
# At its first draw, Hypothesis reads the source of every module outside site-packages.
hypothesis.find(hypothesis.strategies.text(), bool, settings=hypothesis.settings(database=None))
gc.freeze()
