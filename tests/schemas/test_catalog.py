import pytest

from memock.schemas.catalog import Catalog
from memock.schemas.contract import load_apis

CATALOG = Catalog(load_apis())


def test_no_two_methods_differ_only_in_capitals_and_underscores():
    methods = {m for api in load_apis().values() for o in api.operations for m in o.sdk_methods}
    assert len({method.replace("_", "").lower() for method in methods}) == len(methods)


def test_a_fault_and_the_journal_take_the_npm_spelling(mock):
    mock.control("POST /faults", {"operation": "thread.getUserContext", "status": 503})
    assert [mock.call(f"GET /v2/threads/demo/{end}").ok for end in ("context", "messages")] == [
        False,
        True,
    ]
    [call] = mock.control("GET /requests?operation=thread.getUserContext")["requests"]
    assert call["status"] == 503


def test_a_wrapper_names_the_operation_that_it_calls():
    inner = CATALOG.full_ids("graph.set_entity_types_internal")
    assert inner == CATALOG.full_ids("graph.setEntityTypes")
    assert inner < CATALOG.full_ids("graph.setOntology")  # SDK 4 has its own


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("thread.addMesages", "did you mean thread.addMessages?"),
        ("thread.add_mesages", "did you mean thread.add_messages?"),
        ("thread.addMessages", "say zep-v3:addThreadMessages or zep-v4:"),
    ],
)
def test_a_name_that_is_not_one_operations_gets_advice_in_its_own_spelling(run, name, advice):
    done = run("memock", "check", "--operation", name)
    assert (done.returncode, advice in done.stderr) == (2, True), done.stderr


def test_a_method_of_one_operation_finds_it():
    assert CATALOG.find("graph.node.getByUserId") is CATALOG.find("graph.node.get_by_user_id")
    assert CATALOG.find("memory.get").id == "getSessionMemory"
