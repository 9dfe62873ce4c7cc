"""Sends the requests that schemathesis generates for an operation."""

from contextlib import suppress
from copy import deepcopy
from typing import Any
from urllib.parse import parse_qs, quote, urlsplit

import hypothesis
import requests
import schemathesis
from hypothesis.errors import HypothesisException
from hypothesis.strategies import SearchStrategy
from schemathesis import Case, GenerationMode
from schemathesis.config import GenerationConfig
from schemathesis.errors import FailureGroup, SchemathesisError

from memock.contract_tests.client.client import Client
from memock.contract_tests.client.guard import ForbiddenError
from memock.contract_tests.client.target import Kind
from memock.contract_tests.findings.exchange import Exchange, Ids, Purpose
from memock.contract_tests.findings.observations import Rule
from memock.schemas.bodies import concrete
from memock.schemas.bundle import JsonObject, resolve
from memock.schemas.contract import Operation
from memock.schemas.validation import components_reached

_MOCK_ROUND = 6
_SERVICE_ROUND = 3


def check(client: Client, operation: Operation, ids: Ids) -> None:
    """Every request uses the operation's own method. Only a private mock may be sent a write."""
    try:
        _send_rounds(client, operation, ids)
    except (HypothesisException, SchemathesisError):
        # schemathesis cannot meet every schema that a user's file may have.
        if not client.target.options.spec:
            raise
        client.seen(operation).undecided.add(Rule("accepts-generated", operation.evidence))


def _send_rounds(client: Client, operation: Operation, ids: Ids) -> None:
    target = client.target
    document = _document(target.apis[operation.api].document, operation)
    suite = schemathesis.openapi.from_dict(document, config=_config(operation))
    subject = suite[operation.path][operation.method]
    known = {name: quote(ids[name], safe="") for name in operation.example_ids}
    if target.kind is Kind.SERVICE:
        # No source says how a vendor's gateway treats odd ids, headers, bodies or invalid values.
        fixed: JsonObject = {"body": {}} if operation.body else {}
        valid = subject.as_strategy(path_parameters=known, headers={}, **fixed)
        for case in _draw(valid, _SERVICE_ROUND, target.options.seed):
            if case.query:
                client.call(operation.id, ids, Purpose.GENERATED, **case.query)
        return
    rounds = [(True, subject.as_strategy(path_parameters=known))]
    if known:
        rounds.append((True, subject.as_strategy()))
    if _can_be_invalid(operation):
        rounds.append((False, subject.as_strategy(GenerationMode.NEGATIVE, path_parameters=known)))
    for is_valid, strategy in rounds:
        for case in _draw(strategy, _MOCK_ROUND, target.options.seed):
            # The guard holds back an id such as "..".
            with suppress(ForbiddenError):
                _send(client, operation, case, is_valid=is_valid)


def _send(client: Client, operation: Operation, case: Case[Any], *, is_valid: bool) -> None:
    # In a workspace of their own, writes cannot spoil the data that other checks read.
    workspace = "" if operation.effect == "read" else f"/w/{quote(operation.full_id, safe='')}"
    request = case.as_transport_kwargs(client.target.url + workspace)
    # A contract does not say which of a repeated parameter's values counts.
    url = requests.Request("GET", request["url"], params=request["params"]).prepare().url or ""
    sent = parse_qs(urlsplit(url).query, keep_blank_values=True).values()
    is_listed = any(isinstance(value, list) for value in (case.query or {}).values())
    if is_listed or any(len(values) > 1 for values in sent):
        return
    request["headers"].pop("X-Schemathesis-TestCaseId", None)
    response = client.send(operation, Purpose.GENERATED, request)
    reply = Exchange(operation=operation, purpose=Purpose.GENERATED, response=response)
    client.observe(reply)
    try:
        case.validate_response(response)
    except FailureGroup:
        name, expected = (
            ("accepts-generated", "acceptance of a request that the contract allows")
            if is_valid
            else ("refuses-generated", "refusal of a request that breaks the contract")
        )
        client.expect(Rule(name, operation.evidence), False, reply, "", expected, str(reply.status))


def _document(document: JsonObject, operation: Operation) -> JsonObject:
    """The contract of one operation, less any input whose values only the deployment makes."""
    method = operation.method.lower()
    node = document["paths"][operation.path][method]
    parameters = (resolve(document, parameter) for parameter in node.get("parameters", []))
    node = node | {"parameters": [p for p in parameters if _is_generated(operation, p["name"])]}
    if node.pop("requestBody", None) and (body := operation.body):
        content = {concrete(body.media_type): {"schema": body.schema.node}}
        node["requestBody"] = {"required": body.required, "content": content}
    paths = {operation.path: {method: node}}
    components = components_reached(document, paths)
    components["securitySchemes"] = document["components"].get("securitySchemes", {})
    # A copy, since the whole process shares the contract.
    document = deepcopy(document | {"paths": paths, "components": components})
    for model in document["components"].get("schemas", {}).values():
        for name in [name for name, f in model.get("properties", {}).items() if "x-opaque" in f]:
            del model["properties"][name]
    return document


def _is_generated(operation: Operation, name: str) -> bool:
    parameter = operation.parameters[name]
    is_left_out = "x-opaque" in parameter.schema.node or parameter.is_structured
    return parameter.location == "path" or not is_left_out


def _can_be_invalid(operation: Operation) -> bool:
    """On the wire, every parameter's value passes for a string. Those of the path are fixed."""
    kinds = (p.schema.possible_types for p in operation.parameters.values() if p.location != "path")
    is_typed = any(types and "string" not in types for types in kinds)
    return is_typed or bool(operation.body and operation.body.schema.node)


def _config(operation: Operation) -> schemathesis.Config:
    """Explicit, or schemathesis would pick up any schemathesis.toml above the working folder."""
    checks = {
        "enabled": False,
        # A valid write may still be refused, as when its id is taken.
        "positive_data_acceptance": {"enabled": operation.effect == "read"},
        "negative_data_rejection": {"enabled": True},
    }
    config = schemathesis.Config.from_dict({"checks": checks})
    # No codec means the characters of UTF-8, less the seconds that Hypothesis takes to list them.
    generation = GenerationConfig(codec=None, with_security_parameters=False)
    config.projects.default.generation = generation
    return config


def _draw(strategy: SearchStrategy[Case[Any]], count: int, seed: int) -> list[Case[Any]]:
    """Draw before sending, so that Hypothesis never replays or shrinks against the deployment."""
    cases = []

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=count,
        phases=[hypothesis.Phase.generate],
        database=None,
        deadline=None,
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(strategy)
    def collect(case: Case[Any]) -> None:
        cases.append(case)

    collect()
    return cases
