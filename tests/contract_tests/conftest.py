import json
from contextlib import closing

import pytest
from werkzeug import Request, Response

from memock.contract_tests.client.options import Options
from memock.contract_tests.client.target import named_target
from memock.contract_tests.findings.results import Level
from memock.contract_tests.suite import Suite

MEMORY_READS = {"zep-v2": "getSessionMemory", "emergence": "getMemoryByName"}


@pytest.fixture
def keys():
    """Short, since redaction takes longer with a key's length. test_secrets.py has long ones."""
    key = "z_s3cr3t/+fa0fa1"
    return {"ZEP_API_KEY": key, "EMERGENCE_TOKEN": key[::-1]}


@pytest.fixture
def service(start):
    """A deployment that is not a memock: the mock's replies, passed through `change`.

    `before` may alter a request, or answer it so that the mock never sees it.
    """

    def service(change=None, *, before=None, is_mock=False, **settings):
        def wrap(app):
            @Request.application
            def front(request):
                deployment.seen.append(request)
                if request.path == "/_memock/health":
                    return app if is_mock else Response('{"status": "ok"}')
                if deployment.before and (answer := deployment.before(request)):
                    return answer
                response = Response.from_app(app, request.environ, buffered=True)
                return (deployment.change and deployment.change(request, response)) or response

            return front

        deployment = start(wrap, **settings)
        deployment.seen, deployment.change, deployment.before = [], change, before
        return deployment

    return service


@pytest.fixture
def editing():
    """A `change` that edits the JSON of replies with this status, on paths with this ending."""

    def editing(edit, status=200, ending=("/memory", "/welcome", "no-such-id")):
        def change(request, response):
            if response.status_code == status and request.path.endswith(ending):
                body = response.json
                edit(body)
                response.data = json.dumps(body)

        return change

    return editing


class Checked:
    def __init__(self, report):
        self.report, self.code = report, report.exit_code
        self.results = {result.operation: result for result in report.results}

    def found(self, level=Level.DRIFT):
        """(operation, check, path) of each cause."""
        return [
            (cause.operations[0], cause.finding.check, cause.finding.path)
            for cause in self.report.causes
            if cause.finding.level == level
        ]

    @property
    def finding(self):
        [cause] = (cause for cause in self.report.causes if cause.finding.level is Level.DRIFT)
        return cause.finding


@pytest.fixture
def check_target():
    def check_target(target):
        with closing(Suite(target)) as suite:
            for name in suite.selected:
                suite.check(name)
        checked = Checked(suite.report())
        if target.options.update_baseline:
            suite.baseline.save()
        return checked

    return check_target


@pytest.fixture
def check(check_target, keys):
    """Check in this process, with no pauses. By default, only the read of one memory.

    `only` holds the ids of operations, and "" stands for all.
    """

    def check(deployment, api="zep-v2", only=None, env=None, **options):
        options = Options(
            apis=api.split(),
            operations=(MEMORY_READS[api] if only is None else only).split(),
            **{"rate": float("inf"), "patience": 0} | options,
        )
        return check_target(named_target(deployment.url, options, keys if env is None else env))

    return check


@pytest.fixture
def command(run, keys):
    """Run `memock check` on a deployment in another process."""
    return lambda deployment, *args: run(
        "memock", "check", deployment.url, "--rate=1e9", *args, **keys
    )
