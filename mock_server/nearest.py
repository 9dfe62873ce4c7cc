"""Works out which route a request that matched none was meant for."""

from collections.abc import Iterable
from difflib import SequenceMatcher

from memock.schemas.contract import Api, Operation

_COMPARED_LENGTH = 200


def nearest_route(apis: Iterable[Api], path: str, authorization: str) -> tuple[Api, Operation]:
    """The first path segment counts most, then the auth scheme, then likeness of the paths."""

    def closeness(route: tuple[Api, Operation]) -> tuple[bool, bool, float]:
        _, operation = route
        return (
            operation.path.split("/")[1] == path.split("/")[1],
            operation.takes_scheme_of(authorization) and not operation.auth_is_optional,
            SequenceMatcher(a=operation.path, b=path[:_COMPARED_LENGTH]).ratio(),
        )

    return max(((api, operation) for api in apis for operation in api.operations), key=closeness)
