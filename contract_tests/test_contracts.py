"""`memock check` as pytest tests, one for each operation. memock's plugin supplies the suite."""

import pytest

from memock.contract_tests.client.target import Kind, why_left_out
from memock.contract_tests.findings.reports.text import describe
from memock.contract_tests.findings.results import Verdict
from memock.contract_tests.suite import Suite
from memock.schemas.contract import load_apis


@pytest.mark.parametrize(
    ("api", "operation"),
    [(api.name, operation.id) for api in load_apis().values() for operation in api.operations],
)
def test_operation_conforms(_memock_suite: Suite, api: str, operation: str) -> None:  # noqa: PT019
    if api not in _memock_suite.target.apis:
        pytest.skip(f"--memock-api does not name {api}")
    if operation not in _memock_suite.selected:
        reason = why_left_out(*_memock_suite.target.operations[operation])
        pytest.skip(f"it {reason}".replace(" --", " --memock-"))
    result = _memock_suite.check(operation)
    is_private = _memock_suite.target.kind is Kind.PRIVATE_MOCK
    if result.verdict is Verdict.NOT_EXERCISED and result.is_beyond_account and not is_private:
        pytest.skip(result.reason.replace(" --", " --memock-"))
    if result.verdict is not Verdict.CONFORMS:
        pytest.fail(describe(result), pytrace=False)
    if result.findings:
        print(describe(result))
