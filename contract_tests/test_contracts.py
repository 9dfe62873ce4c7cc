"""`memock check` as pytest tests, one for each operation. memock's plugin supplies the target."""

import pytest

from memock.contract_tests.report import describe
from memock.contract_tests.results import Verdict
from memock.contract_tests.suite import check_operation
from memock.contract_tests.target import Target
from memock.schemas.contract import Api, Operation, load_apis


@pytest.mark.parametrize(
    ("api", "operation"),
    [
        pytest.param(api, operation, id=f"{api.name}-{operation.id}")
        for api in load_apis().values()
        for operation in api.operations
    ],
)
def test_operation_conforms(_memock_target: Target, api: Api, operation: Operation) -> None:  # noqa: PT019
    if api.name not in _memock_target.apis:
        pytest.skip(f"--memock-api does not name {api.name}")
    result = check_operation(_memock_target, api, operation)
    if result.verdict is not Verdict.CONFORMS:
        pytest.fail(describe(result), pytrace=False)
