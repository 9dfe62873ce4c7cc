"""Judges recorded calls one by one, and sums them up as a check would."""

import io
import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from urllib.parse import urlsplit

import requests

from memock.contract_tests.checks.traffic.request_rules import request_mismatches
from memock.contract_tests.findings import judge
from memock.contract_tests.findings.baseline.fields import new_fields
from memock.contract_tests.findings.baseline.survey import survey
from memock.contract_tests.findings.exchange import Exchange, Purpose
from memock.contract_tests.findings.observations import WEAK_EVIDENCE, Difference, Rule
from memock.contract_tests.findings.results import Finding, Level, Report, Result
from memock.contract_tests.findings.weighing import cause_of
from memock.schemas.bodies import concrete
from memock.schemas.catalog import Catalog
from memock.schemas.contract import Operation
from memock.schemas.credentials import is_secret_field
from memock.schemas.phrasing import one_line
from memock.schemas.recordings.calls import MOST_BODY_BYTES, HttpCall, HttpMessage
from memock.schemas.recordings.scrubbing import HIDDEN, Learnt, Scrubber
from memock.schemas.routes import Routes

_OBSTACLES = {
    0: "there was no reply",
    **dict.fromkeys((401, 403), "the credential was refused"),
    429: "the call was throttled",
    **dict.fromkeys((502, 503, 504), "the deployment was unavailable"),
}
_WORKSPACE = re.compile("^/w/[^/]+")
_FIXED_START = re.compile("/[^/{]+/[^/{]+(/|$)")


@dataclass
class _Totals:
    statuses: Counter[int] = field(default_factory=Counter)
    findings: dict[Hashable, Finding] = field(default_factory=dict)
    is_exercised: bool = False
    excuse: str = "the contract says nothing of the replies that it got"


@dataclass(frozen=True)
class Ruling:
    """What became of one call."""

    route: str
    operation: Operation | None = None
    findings: tuple[Finding, ...] = ()
    """All its drift, and the notes that no earlier call gave."""
    skipped: str = ""
    """Why its reply was not judged."""


class Audit:
    """It keeps no call, so a proxy can run for as long as it likes. It gives out no secret."""

    def __init__(self, catalog: Catalog, only: Operation | None = None) -> None:
        self._catalog, self._only = catalog, only
        self.scrubber = Scrubber(catalog.apis.values())
        self._routes = Routes(catalog.operations)
        self._totals: dict[str, _Totals] = defaultdict(_Totals)
        self._skipped: Counter[str] = Counter()
        self._examples: dict[str, str] = {}

    def add(self, learnt: Learnt, source: str) -> Ruling:
        call = learnt.sent
        route = one_line(f"{call.method} {self.scrubber.path(call)}", 200)
        if not (match := self._match(call)):
            return Ruling(route, skipped=self._skip(route, "no operation has this route"))
        operation, ids = match
        if self._only and self._only is not operation:
            return Ruling(route, skipped=self._skip(route, "another operation"))
        reply = _exchange(operation, call.status, call.reply)
        differences = [
            Difference(
                Rule(v.keyword, v.evidence or operation.evidence), reply, at, v.expected, v.seen
            )
            for at, v in request_mismatches(call, operation, ids, self.scrubber.is_secret)
        ]
        if reason := _why_unjudged(call, reply):
            self._totals[operation.full_id].excuse = self._skip(route, reason)
        else:
            differences += self._judge(reply)
        return Ruling(
            route, operation, self._keep(reply, differences, f"{source}: {route}"), reason
        )

    def add_body(self, operation: Operation, data: bytes, source: str) -> None:
        """For the JSON of a successful reply."""
        success = operation.success
        body = HttpMessage([("Content-Type", concrete(success.json_type or ""))], data)
        reply = _exchange(operation, success.status, body)
        self._keep(reply, self._judge(reply), source)

    def report(self, command: str, target: str) -> Report:
        results = []
        for name, totals in self._totals.items():
            result = Result.of(
                self._catalog.by_full_id[name],
                self._catalog,
                statuses=dict(sorted(totals.statuses.items())),
                findings=tuple(totals.findings.values()),
                reason="" if totals.is_exercised else totals.excuse,
            )
            results.append(result)
        skipped = {f"{why} (as in {self._examples[why]})": n for why, n in self._skipped.items()}
        return Report(command=command, target=target, results=tuple(results), skipped=skipped)

    def _match(self, call: HttpCall) -> tuple[Operation, dict[str, str]] | None:
        """After a gateway's prefix, only a route that starts with two fixed steps is sure."""
        path = urlsplit(call.url).path or "/"
        for route in (path, _WORKSPACE.sub("", path)):
            if match := self._routes.match(call.method, route):
                return match
        for slash in list(re.finditer("/", path))[1:6]:
            match = self._routes.match(call.method, path[slash.start() :])
            if match and _FIXED_START.match(match[0].path):
                return match
        return None

    def _skip(self, route: str, reason: str) -> str:
        self._skipped[reason] += 1
        self._examples.setdefault(reason, route)
        return reason

    def _judge(self, reply: Exchange) -> list[Difference]:
        self._totals[reply.operation.full_id].is_exercised |= reply.succeeded or bool(reply.schema)
        return [*judge.differences(reply), *new_fields((), survey([reply]))]

    def _keep(
        self, reply: Exchange, differences: Iterable[Difference], where: str
    ) -> tuple[Finding, ...]:
        totals = self._totals[reply.operation.full_id]
        totals.statuses.update(filter(None, [reply.status]))
        fresh: dict[Hashable, Finding] = {}
        for difference in differences:
            # A value that a recording hides no longer has its format, but still has its type.
            if HIDDEN in difference.seen and difference.rule.name != "type":
                continue
            finding = self._finding(difference, where)
            key = (_without_indexes(difference.key), finding.level)
            if totals.findings.setdefault(key, finding) is finding or finding.level is Level.DRIFT:
                fresh.setdefault(key, finding)
        return tuple(fresh.values())

    def _finding(self, difference: Difference, where: str) -> Finding:
        rule, reply, redact = difference.rule, difference.exchange, self.scrubber.redact
        path, seen = difference.exact_path or difference.path, difference.seen
        is_request = path.startswith("request")
        # A deployment that refuses a request bears out the rule that it broke.
        is_sure = rule.evidence not in WEAK_EVIDENCE or (is_request and reply.status in (400, 422))
        is_secret = is_secret_field(path.rpartition(".")[2]) and seen.startswith('"')
        return Finding(
            level=Level.DRIFT if is_sure and not difference.is_note else Level.NOTE,
            check=rule.name,
            path=one_line(redact(path)),
            expected=one_line(difference.expected),
            seen=HIDDEN if is_secret else one_line(redact(seen), 300),
            evidence=one_line(rule.evidence),
            status=reply.status,
            where=one_line(where),
            cause=(reply.operation.full_id, _without_indexes(difference.key))
            if is_request
            else cause_of(difference),
        )


def _why_unjudged(call: HttpCall, reply: Exchange) -> str:
    if call.status in _OBSTACLES:
        return _OBSTACLES[call.status]
    if 300 <= call.status < 400 and str(call.status) not in reply.operation.responses:
        return "the reply was a redirect, or came from a cache"
    if call.reply.is_too_long and reply.schema:
        return f"the reply's body is over {MOST_BODY_BYTES // 2**20} MiB"
    if call.reply.body is None and reply.schema:
        return "the reply's body was not recorded"
    return ""


def _exchange(operation: Operation, status: int, message: HttpMessage) -> Exchange:
    response = requests.Response()
    response.status_code, response.raw = status, io.BytesIO(message.body or b"")
    response.headers["Content-Type"] = message.media_type
    response.request = requests.PreparedRequest()
    return Exchange(operation=operation, purpose=Purpose.VALID, response=response, is_recorded=True)


def _without_indexes(key: str) -> str:
    return re.sub(r"\[[0-9]+\]", "[*]", key)
