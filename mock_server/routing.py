"""Decides which API answers a route."""

from collections.abc import Iterable

from memock.schemas.bundle import ContractError
from memock.schemas.contract import PLACEHOLDER, Api, Operation

_RESERVED = ("/w/", "/_memock/")


def route_table(apis: Iterable[Api]) -> dict[tuple[str, str], tuple[Api, Operation]]:
    """By method and path. A user's file takes a route from a contract of memock's own."""
    owners: dict[tuple[str, str], tuple[Api, Operation]] = {}
    for api in sorted(apis, key=lambda api: api.is_spec):
        for operation in api.operations:
            key = (operation.method, PLACEHOLDER.sub("{}", operation.path))
            route = f"{operation.method} {operation.path}"
            if api.is_spec and operation.path.startswith(_RESERVED):
                raise ContractError(f"{api.name} has {route}, but memock keeps that prefix itself")
            if key in owners and (rival := owners[key][0]).is_spec and rival is not api:
                advice = "serve them on two ports"
                raise ContractError(f"{rival.name} and {api.name} both have {route}; {advice}")
            owners[key] = api, operation
    return {(o.method, o.path): (api, o) for api, o in owners.values()}
