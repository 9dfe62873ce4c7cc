"""The requests that schemathesis generates for an operation."""

from typing import Any
from urllib.parse import quote

import hypothesis
import schemathesis
from hypothesis.strategies import SearchStrategy
from schemathesis import Case, GenerationMode

from memock.contract_tests.target import Kind, Target
from memock.schemas.contract import Api, Operation

_CASES_A_ROUND = {Kind.SERVICE: 4, Kind.MOCK: 25, Kind.PRIVATE_MOCK: 25}


def build_cases(target: Target, api: Api, operation: Operation) -> list[Case[Any]]:
    """A plain request for known ids, then valid ones for known and for random ids.

    A mock also gets invalid requests. A service does not, since it may be more lenient than
    its contract. Every case uses the operation's own method.
    """
    suite = schemathesis.openapi.from_dict(api.document, config=_config(target.kind))
    subject = suite[operation.path][operation.method]
    ids = {name: target.ids.get(name, value) for name, value in operation.example_ids.items()}
    # requests would resolve an id of "." or ".." as a step in the path.
    known = {name: quote(value, safe="").replace(".", "%2E") for name, value in ids.items()}
    rounds = [subject.as_strategy(path_parameters=known), subject.as_strategy()]
    if target.kind is not Kind.SERVICE and _can_be_invalid(operation):
        rounds.append(subject.as_strategy(GenerationMode.NEGATIVE, path_parameters=known))
    count = _CASES_A_ROUND[target.kind]
    drawn = [case for strategy in rounds for case in _draw(strategy, count)]
    return [subject.Case(path_parameters=known), *drawn]


def _can_be_invalid(operation: Operation) -> bool:
    """On the wire, every value passes for a string."""
    return any("string" not in p.schema.types for p in operation.parameters.values())


def _config(kind: Kind) -> schemathesis.Config:
    """Explicit, or schemathesis would pick up any schemathesis.toml above the working folder."""
    is_mock = kind is not Kind.SERVICE
    checks = {
        "not_a_server_error": True,
        "status_code_conformance": True,
        "content_type_conformance": True,
        "response_headers_conformance": is_mock,
        "positive_data_acceptance": is_mock,
        "negative_data_rejection": is_mock,
        "ignored_auth": kind is Kind.PRIVATE_MOCK,
    }
    return schemathesis.Config.from_dict(
        {
            "max-redirects": 0,
            "generation": {"with-security-parameters": False, "allow-x00": is_mock},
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
