"""Runs where both memock and zep-cloud 4 are installed."""

import asyncio

import httpx
import pytest
from zep_cloud import AddMessage
from zep_cloud.client import AsyncZep, Zep

from memock import Memock

SAID = [AddMessage(role="user", content="I live in Lisbon")]


def new_thread(zep):
    return zep.thread.create(user_uuid=zep.user.create(first_name="Ada").uuid_)


def test_the_same_seed_clock_and_calls_give_the_same_bodies():
    def bodies(seed):
        seen = []
        hooks = {"response": [lambda reply: seen.append(reply.read())]}
        with Memock(seed=seed), httpx.Client(event_hooks=hooks) as client:
            zep = Zep(api_key="x", httpx_client=client)
            thread = new_thread(zep)
            zep.thread.add_messages(thread.uuid_, messages=SAID, return_context=True)
            list(zep.graph.search_edges(thread.graph_uuid, query="Lisbon"))
        assert len(seen) == 4
        return seen

    assert bodies(1) == bodies(1) != bodies(2)


def test_a_write_whose_reply_is_lost_is_retried_and_kept_once(memock):
    zep = Zep(api_key="x")
    thread = new_thread(zep).uuid_
    memock.fail(operation="thread.add_messages", connection="close", after_commit=True, times=1)
    added = zep.thread.add_messages(thread, messages=SAID)
    assert [call.status for call in memock.requests_for("thread.add_messages")] == [None, 202]
    assert list(zep.thread.list_messages(thread)) == added.messages


def test_after_a_reset_the_sdk_does_not_retry(memock):
    zep = Zep(api_key="x")
    thread = new_thread(zep).uuid_
    memock.fail(operation="thread.add_messages", connection="reset", after_commit=True, times=1)
    with pytest.raises(httpx.ReadError):
        zep.thread.add_messages(thread, messages=SAID)
    assert len(list(zep.thread.list_messages(thread))) == 1


def test_the_async_sdk_is_redirected_and_retries_a_429(memock):
    memock.fail(status=429, retry_after=0, times=2)
    ada = asyncio.run(AsyncZep(api_key="x").user.create(first_name="Ada"))
    assert (ada.first_name, [call.status for call in memock.requests]) == ("Ada", [429, 429, 201])
