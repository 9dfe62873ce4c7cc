"""The requests that schemathesis generates for an operation."""

from dataclasses import dataclass
from functools import partial
from typing import Any
from urllib.parse import quote

import hypothesis
import schemathesis
from hypothesis.strategies import SearchStrategy
from schemathesis import Case, GenerationMode

from memock.contract_tests.target import Kind, Target
from memock.schemas.bundle import JsonObject, resolve
from memock.schemas.contract import Api, Operation

_MOCK_ROUND = 10
_SERVICE_ROUND = 4
_UNKNOWN_ID = "memock-no-such-id"
_UNKNOWN_UUID = "00000000-0000-4000-8000-000000000000"


@dataclass(frozen=True)
class Cases:
    """Every case uses the operation's own method."""

    plain: Case[Any]
    """The known ids and the example of the body. The operation is exercised if this succeeds."""
    examples: list[Case[Any]]
    """The plain case with one parameter's example added. They must succeed if it does."""
    others: list[Case[Any]]


def build_cases(target: Target, api: Api, operation: Operation) -> Cases:
    suite = schemathesis.openapi.from_dict(_document(api, operation), config=_config(target.kind))
    subject = suite[operation.path][operation.method]
    ids = {name: target.ids.get(name, value) for name, value in operation.example_ids.items()}
    # requests would resolve an id of "." or ".." as a step in the path.
    known = {name: quote(value, safe="").replace(".", "%2E") for name, value in ids.items()}
    plain = partial(subject.Case, path_parameters=known, **_body(target, operation))
    valid = subject.as_strategy(path_parameters=known)
    if target.kind is Kind.SERVICE:
        # No source says how a vendor's gateway treats odd ids, headers or invalid values.
        queries = [case.query for case in _draw(valid, _SERVICE_ROUND)]
        others = [plain(query=query) for query in queries if query]
        others += [plain(path_parameters=known | {n: _unknown(operation, n)}) for n in known]
    else:
        rounds = [valid, subject.as_strategy()] if known else [valid]
        if _can_be_invalid(operation):
            rounds.append(subject.as_strategy(GenerationMode.NEGATIVE, path_parameters=known))
        others = [case for strategy in rounds for case in _draw(strategy, _MOCK_ROUND)]
    examples = [
        plain(query={parameter.name: parameter.example})
        for parameter in operation.parameters.values()
        if parameter.location == "query" and parameter.example is not None
    ]
    return Cases(plain(), examples, others)


def _document(api: Api, operation: Operation) -> JsonObject:
    """The contract of one operation, less any parameter whose values only the deployment makes."""
    method = operation.method.lower()
    node = api.document["paths"][operation.path][method]
    parameters = (resolve(api.document, parameter) for parameter in node.get("parameters", []))
    node = node | {"parameters": [p for p in parameters if "x-opaque" not in p["schema"]]}
    return api.document | {"paths": {operation.path: {method: node}}}


def _body(target: Target, operation: Operation) -> dict[str, Any]:
    if not operation.body:
        return {}
    example = operation.body.example or {}
    body = {name: target.ids.get(name, value) for name, value in example.items()}
    return {"body": body, "media_type": "application/json"}


def _unknown(operation: Operation, name: str) -> str:
    is_uuid = operation.parameters[name].schema.keywords.get("format") == "uuid"
    return _UNKNOWN_UUID if is_uuid else _UNKNOWN_ID


def _can_be_invalid(operation: Operation) -> bool:
    """On the wire, every parameter's value passes for a string."""
    parameters = operation.parameters.values()
    return bool(operation.body) or any("string" not in p.schema.types for p in parameters)


def _config(kind: Kind) -> schemathesis.Config:
    """Explicit, or schemathesis would pick up any schemathesis.toml above the working folder."""
    is_mock = kind is not Kind.SERVICE
    checks = {
        "not_a_server_error": True,
        "status_code_conformance": True,
        "content_type_conformance": True,
        "positive_data_acceptance": is_mock,
        "negative_data_rejection": is_mock,
        "ignored_auth": kind is Kind.PRIVATE_MOCK,
    }
    return schemathesis.Config.from_dict(
        {
            "max-redirects": 0,
            "generation": {"with-security-parameters": False},
            "checks": {"enabled": False} | {name: {"enabled": on} for name, on in checks.items()},
        }
    )


def _draw(strategy: SearchStrategy[Case[Any]], count: int) -> list[Case[Any]]:
    """Draw before sending, so that Hypothesis never replays or shrinks against the deployment."""
    cases = []

    @hypothesis.settings(
        max_examples=count,
        phases=[hypothesis.Phase.generate],
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(strategy)
    def collect(case: Case[Any]) -> None:
        cases.append(case)

    collect()
    return cases
