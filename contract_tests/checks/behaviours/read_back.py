"""A write shows in later reads, at once or after its ingestion."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from memock.contract_tests.checks.behaviours.replies import FIELD_KEPT, show
from memock.contract_tests.client.client import Client, StopError
from memock.contract_tests.findings.exchange import Exchange
from memock.contract_tests.findings.observations import Difference, Rule

Wanted = Mapping[str, Any]
"""Values by path. A path with `[*]` has a list of them, in any order."""

_SETTLING = 1 / 6
"""The part of the patience that a finished write gets to reach every replica and index."""


@dataclass(frozen=True)
class Written:
    reply: Exchange
    is_finished: Callable[[], bool] = lambda: True
    """Asks the deployment, where it has a way to say."""
    evidence: str | None = None
    """For its effect. By default, that of the operation."""

    @property
    def rule(self) -> Rule:
        return Rule("read-after-write", self.evidence or self.reply.operation.evidence)


def fields(values: Mapping[str, Any], at: str = "$") -> dict[str, Any]:
    """Where a reply repeats these values. It may add keys of its own to an object."""
    wanted: dict[str, Any] = {}
    for name, value in ((name, value) for name, value in values.items() if value is not None):
        path = f"{at}.{name}"
        wanted |= fields(value, path) if isinstance(value, dict) else {path: value}
    return wanted


def read_back(
    client: Client,
    written: Written,
    read: Callable[[], Exchange],
    wanted: Wanted,
    before: Exchange | None = None,
) -> Exchange:
    """`before` is the same read, from before the write. Without it, that would have been a 404.

    If the read is as it was, the write is lost. If it has changed wrongly, the read is at fault.
    """
    reply = eventually(client, written, read, lambda reply: _shows(reply, wanted))
    is_unchanged = reply.body == before.body if before else reply.status == 404
    is_unproven = reply.is_like_no_route and not client.seen(reply.operation).is_exercised
    is_lost = is_unchanged and not (reply.finds_no_route or is_unproven or _shows(reply, wanted))
    expected, seen = f"the write to show in {reply.operation.id}", "no change there"
    if not client.expect(written.rule, not is_lost, written.reply, "", expected, seen):
        raise StopError(f"what {written.reply.operation.id} wrote was lost")
    echoes(client, client.require_success(reply), wanted, written.evidence)
    return reply


def echoes(client: Client, reply: Exchange, wanted: Wanted, evidence: str | None = None) -> None:
    """The reply has these fields, and with these values."""
    for path, value in wanted.items():
        expected = f"what was written, {_show(value)}"
        steps = (step.removesuffix("[*]") for step in accumulate(path.split("."), "{}.{}".format))
        if all(
            client.expect(FIELD_KEPT, bool(reply.values(step)), reply, step, expected, "nothing")
            for step in steps
            if step != "$"
        ):
            rule, seen = Rule("value-kept", evidence or reply.operation.evidence), _at(reply, path)
            client.expect(rule, _is_same(seen, value), reply, path, expected, _show(seen))


def eventually(
    client: Client,
    written: Written,
    read: Callable[[], Exchange],
    is_right: Callable[[Exchange], bool],
) -> Exchange:
    """The first right reply, or the last one. Raises if the write is still being ingested."""
    patience = client.target.options.patience
    deadline, pause = time.monotonic() + patience, 0.25
    reply, is_finished, is_overdue = read(), False, False
    while not (is_right(reply) or reply.finds_no_route or is_overdue):
        if not is_finished and (is_finished := written.is_finished()):
            deadline = min(deadline, time.monotonic() + patience * _SETTLING)
        if pause == 2:
            client.tell(f"waiting for {written.reply.operation.id} to take effect")
        time.sleep(max(min(pause, deadline - time.monotonic()), 0))
        pause, is_overdue = min(pause * 2, 8), time.monotonic() >= deadline
        reply = read()
    if is_overdue and not is_finished and not is_right(reply):
        expected, seen = f"ingestion within {patience:g} s", "no sign of its end"
        note = Difference(written.rule, written.reply, "", expected, seen, is_note=True)
        client.seen(written.reply.operation).differences.append(note)
        raise StopError(f"what {written.reply.operation.id} wrote was still being ingested")
    return reply


def _shows(reply: Exchange, wanted: Wanted) -> bool:
    return reply.succeeded and all(_is_same(_at(reply, p), value) for p, value in wanted.items())


def _at(reply: Exchange, path: str) -> Any:
    return reply.values(path) if "[*]" in path else reply.value(path)


def _is_same(seen: Any, value: Any) -> bool:
    if isinstance(seen, list) and isinstance(value, list):
        return sorted(seen, key=repr) == sorted(value, key=repr)
    return bool(seen == value)


def _show(value: Any) -> str:
    return f"[{', '.join(map(show, value))}]" if isinstance(value, list) else show(value)
