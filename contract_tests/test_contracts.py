"""`memock check` as pytest tests, one for each operation. memock's plugin supplies the suite."""

import pytest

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
    catalog = _memock_suite.target.catalog
    name = catalog.name_of(catalog.by_full_id[f"{api}:{operation}"])
    if name not in _memock_suite.selected:
        why = _memock_suite.target.selection.why_left_out(name)
        pytest.skip(f"it {why}".replace(" --", " --memock-"))
    result = _memock_suite.check(name)
    is_private = _memock_suite.target.is_private
    if result.verdict is Verdict.NOT_EXERCISED and result.is_beyond_account and not is_private:
        pytest.skip(result.reason.replace(" --", " --memock-"))
    if result.verdict is not Verdict.CONFORMS:
        pytest.fail(describe(result), pytrace=False)
    if result.findings:
        print(describe(result))
