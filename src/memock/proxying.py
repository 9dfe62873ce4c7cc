"""What `memock proxy` does, once its options are read."""

import logging
import threading
import time
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from urllib.parse import urlsplit

from memock.contract_tests.interruptions import like_ctrl_c
from memock.contract_tests.reports import text
from memock.contract_tests.results import WRONG_USAGE, UsageError
from memock.contract_tests.traffic.audit import Audit
from memock.contract_tests.traffic.har import write_entry
from memock.contract_tests.traffic.recorder import Recorder
from memock.contract_tests.transport import is_loopback
from memock.forwarding import WORKERS, Forwarder, Passage
from memock.mock_server.server import serving
from memock.output import say
from memock.schemas.bundle import JsonObject
from memock.schemas.phrasing import one_line
from memock.schemas.spec.loading import contracts

_logger = logging.getLogger(__name__)


class _Watcher:
    """Judges, prints and records each call. None of that may keep a reply from its client."""

    def __init__(self, audit: Audit) -> None:
        self.audit = audit
        self.recorder: Recorder | None = None
        self._count = 0
        self._lock = threading.Lock()

    def __call__(self, passage: Passage) -> None:
        with self._lock:
            try:
                self._watch(passage)
            except Exception:
                _logger.exception("memock failed to judge or record call %d", self._count)

    def _watch(self, passage: Passage) -> None:
        self._count += 1
        call = self.audit.scrub(passage.call)
        failure = self.audit.scrub.redact(passage.failure)
        self._record(
            write_entry(call, started=passage.started, seconds=passage.seconds, comment=failure)
        )
        ruling = self.audit.add(call, f"call {self._count}")
        name, remark = ruling.operation and ruling.operation.id, failure or ruling.skipped
        words = (call.status or 502, call, name and f" {name}", remark and f" ({remark})")
        lines = [one_line(" ".join(map(str, filter(None, words))))]
        lines += (f"    {text.headline(finding)}" for finding in ruling.findings)
        say("\n".join(lines))

    def _record(self, entry: JsonObject) -> None:
        try:
            if self.recorder:
                self.recorder.add(entry)
        except OSError as error:
            say(f"memock: call {self._count} is not recorded yet: {error.strerror}", err=True)


def run_proxy(upstream: str, *, port: int, record: Path | None, spec: Path | None) -> int:
    """Returns the exit code, once it is interrupted."""
    apis = contracts(spec)
    watcher = _Watcher(Audit(apis))
    forwarder = Forwarder(upstream, [api.base_path for api in apis.values()], watcher)
    if is_loopback(forwarder.url) and urlsplit(forwarder.url).port == port:
        raise UsageError(f"the upstream has port {port}, so give the proxy another with --port")
    with ExitStack() as stack, suppress(KeyboardInterrupt), like_ctrl_c():
        watcher.recorder = stack.enter_context(closing(Recorder(record))) if record else None
        with serving(forwarder, "127.0.0.1", port, workers=WORKERS) as url:
            say(f"memock is listening on {url}")
            recording = f", and recording to {record}" if record else ""
            say(one_line(f"It is forwarding to {forwarder.url}{recording}.") + "\n")
            while True:
                time.sleep(3600)
    say(f"\n{text.summary(watcher.audit.report('proxy', forwarder.url))}")
    if watcher.recorder and (lost := watcher.recorder.unsaved):
        say(one_line(f"memock: {record} lacks the last {lost} of the calls"), err=True)
        return WRONG_USAGE
    return 0
