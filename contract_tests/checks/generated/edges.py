"""The ordinary request, with one input at a time at or beyond a boundary.

schemathesis varies one input too, but fills the others with values such as "" and "0". A service
that refuses those would never get as far as the boundary.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from memock.contract_tests.checks.generated.cases import in_turn
from memock.contract_tests.checks.generated.drafts import ABSENT, Draft, sendable
from memock.contract_tests.checks.generated.inputs import Inputs
from memock.contract_tests.checks.generated.supply import Job, drawn
from memock.schemas.bundle import JsonObject
from memock.schemas.validation import Schema

_NUMBERS = (-1, 0, 2**31, 2**63)
_UNBOUNDED: dict[str, tuple[Any, ...]] = {
    "integer": _NUMBERS,
    "number": _NUMBERS,
    "string": ("a" * 5000, "é東\N{GRINNING FACE}", "", "a\0"),
}
"""A schema with no bounds has no boundary cases, but the code behind it has limits."""


def jobs(inputs: Inputs) -> list[Job]:
    parameters = inputs.parameters_document(list(inputs.parameters.values()))
    documents = parameters, inputs.body_document(is_closed=False)
    return [Job(document, "boundary", 0, 0) for document in documents if document]


def drafts(inputs: Inputs, ordinary: Draft) -> tuple[list[Draft], bool]:
    """Also says whether schemathesis could give its cases.

    The inputs take turns, so that each has had its share wherever the list is cut.
    """
    results = list(map(drawn, jobs(inputs)))
    cases = [case for result in results if isinstance(result, list) for case in result]
    groups = [*_of_parameters(inputs, ordinary, cases), *_of_body(inputs, ordinary, cases)]
    distinct = {draft.key: draft for draft in in_turn(*groups)}
    return list(distinct.values()), all(isinstance(result, list) for result in results)


def _of_parameters(
    inputs: Inputs, ordinary: Draft, cases: list[JsonObject]
) -> Iterator[list[Draft]]:
    for name, parameter in inputs.parameters.items():
        values = [
            *(tuple(parameter.write(value)) for value in _extremes(parameter.schema)),
            *(case["parameters"].get(name, ()) for case in cases),
        ]
        distinct = dict.fromkeys(sendable(parameter, texts) for texts in values)
        yield [ordinary.having({name: texts}) for texts in distinct]


def _of_body(inputs: Inputs, ordinary: Draft, cases: list[JsonObject]) -> Iterator[list[Draft]]:
    if not inputs.operation.body:
        return
    bodies = [case["body"] for case in cases if "body" in case]
    if not (inputs.fields and isinstance(ordinary.body, dict)):
        extremes = _extremes(inputs.operation.body.schema)
        yield list(map(ordinary.carrying, [*extremes, *bodies, ABSENT]))
        return
    yield [ordinary.carrying(body) for body in (*bodies, ABSENT) if not isinstance(body, dict)]
    values: dict[str, dict[str, Any]] = defaultdict(dict)
    for body in bodies:
        for name, value in body.items() if isinstance(body, dict) else ():
            values[name][repr(value)] = value
    for name, field in inputs.fields.items():
        others = {key: value for key, value in ordinary.body.items() if key != name}
        changed = (others | {name: value} for value in (*_extremes(field), *values[name].values()))
        yield list(map(ordinary.carrying, [others, *changed]))


def _extremes(schema: Schema) -> list[Any]:
    lists = (branch.items for branch in schema.branches if "array" in branch.types)
    return [*_scalars(schema), *([value] for items in lists for value in _scalars(items))]


def _scalars(schema: Schema) -> list[Any]:
    return [value for name in sorted(schema.possible_types) for value in _UNBOUNDED.get(name, ())]
