"""`memock check` as pytest tests, one for each read. memock's plugin supplies the target."""

import pytest

from memock.contract_tests.report import describe
from memock.contract_tests.results import Verdict
from memock.contract_tests.suite import check_operation
from memock.contract_tests.target import Kind, Target
from memock.schemas.contract import Api, Operation, load_apis
from memock.schemas.phrasing import one_line


@pytest.mark.parametrize(
    ("api", "operation"),
    [
        pytest.param(api, operation, id=f"{api.name}-{operation.id}")
        for api in load_apis().values()
        for operation in api.operations
        if operation.effect == "read"
    ],
)
def test_operation_conforms(_memock_target: Target, api: Api, operation: Operation) -> None:  # noqa: PT019
    if api.name not in _memock_target.apis:
        pytest.skip(f"--memock-api does not name {api.name}")
    result = check_operation(_memock_target, api, operation)
    is_private = _memock_target.kind is Kind.PRIVATE_MOCK
    if result.verdict is Verdict.NOT_EXERCISED and result.needs_id and not is_private:
        pytest.skip(one_line(result.reason).replace(" --", " --memock-"))
    if result.verdict is not Verdict.CONFORMS:
        pytest.fail(describe(result), pytrace=False)
