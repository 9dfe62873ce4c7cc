"""Runs the programs in programs/, which hold the assertions, against a mock."""

import os
from pathlib import Path

import pytest

from memock.schemas.contract import load_apis

PROGRAMS = Path(__file__).with_name("programs")


@pytest.fixture
def drive(start, run_in):
    """Run a client's program, and return what the mock served."""

    def drive(client):
        served = []
        mock = start(on_served=served.append, api_keys=("k",))
        run_in(
            client,
            *("-m", "pytest", "-q", "-p", "no:cacheprovider", "-c", os.devnull),
            *("-p", "no:unraisableexception"),  # it spends a second on garbage at the end
            *("--confcutdir", PROGRAMS, "--rootdir", PROGRAMS, PROGRAMS / f"drive_{client}.py"),
            MOCK_URL=mock.url,
        )
        return served

    return drive


@pytest.mark.parametrize("generation", [2, 3, 4])
def test_zeps_sdk_works_and_calls_every_operation_both_sync_and_async(drive, generation):
    served = drive(f"sdk{generation}")
    operations = {operation.id for operation in load_apis()[f"zep-v{generation}"].operations}
    operations -= {"getUserByEmailV4", "listMetadataKeysV4"}  # they came after the pinned SDK
    for mode in ("sync", "async"):
        called = {s.operation for s in served if s.status < 300 and f"/{mode}-" in s.target}
        assert called == operations


@pytest.mark.sampled(1)
@pytest.mark.parametrize("client", ["langgraph", "pydantic_ai", "langchain"])
def test_an_integration_recalls_and_swallows_no_error(drive, client):
    refused = {
        (served.operation, served.status) for served in drive(client) if served.status >= 300
    }
    # LangChain reads a session before it has written one.
    assert refused == ({("getSessionMemory", 404)} if client == "langchain" else set())
