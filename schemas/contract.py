"""Typed views of the OpenAPI files: APIs, their operations, parameters and replies."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from memock.schemas.bundle import ContractError, JsonObject, bundle, resolve
from memock.schemas.validation import Schema

_METHODS = ("get", "put", "post", "delete", "patch")


@dataclass(frozen=True)
class AuthScheme:
    word: str
    """What stands before the credential in the Authorization header."""
    variable: str | None
    """The environment variable that holds a user's credential."""


@dataclass(frozen=True)
class Parameter:
    name: str
    location: str
    required: bool
    allows_empty: bool
    schema: Schema
    example: Any
    variable: str | None

    @property
    def default(self) -> Any:
        return self.schema.keywords.get("default")


@dataclass(frozen=True)
class RequestBody:
    required: bool
    schema: Schema
    example: Any
    max_bytes: int | None


@dataclass(frozen=True)
class Response:
    status: int
    """For a range such as 2XX, the one that the mock sends."""
    evidence: str
    bodies: Mapping[str, Schema]
    """By media type."""
    is_plan_limit: bool
    """True if it says that the account's plan lacks the operation."""


@dataclass(frozen=True)
class Operation:
    id: str
    method: str
    path: str
    sdk_method: str | None
    evidence: str
    effect: str
    auth: tuple[AuthScheme, ...]
    auth_is_optional: bool
    parameters: Mapping[str, Parameter]
    body: RequestBody | None
    responses: Mapping[str, Response]

    def response(self, status: int) -> Response | None:
        return self.responses.get(str(status)) or self.responses.get(f"{status // 100}XX")

    def takes_scheme_of(self, authorization: str) -> bool:
        """Whether an Authorization header starts with one of this operation's scheme words."""
        word = authorization.partition(" ")[0].lower()
        return any(scheme.word.lower() == word for scheme in self.auth)

    @property
    def success(self) -> Response:
        return self.responses[min(self.responses)]

    @property
    def example_ids(self) -> dict[str, str]:
        """A value for each path parameter, naming something that the demo world holds."""
        return {
            parameter.name: str(parameter.example or parameter.name)
            for parameter in self.parameters.values()
            if parameter.location == "path"
        }

    @property
    def id_names(self) -> list[str]:
        """The path parameters, and the ids in the example of the body."""
        example = (self.body and self.body.example) or {}
        return [*self.example_ids, *(name for name in example if name.endswith(("_id", "_uuid")))]


@dataclass(frozen=True)
class Api:
    name: str
    vendor: str
    base_path: str
    """What the vendor's SDKs expect at the end of a base URL."""
    cloud_url: str | None
    """Where they go by default."""
    url_variable: str | None
    """The environment variable that sends some of them elsewhere."""
    document: JsonObject
    operations: tuple[Operation, ...]
    unserved: re.Pattern[str]
    """Matches `METHOD PATH` for the routes that the vendor has and the contract lacks."""


@cache
def load_apis(root: Path = Path(__file__).parent) -> dict[str, Api]:
    """Every API under `root`. Folders give the names: zep/v2/openapi.json is `zep-v2`.

    A process reads them once. Its callers share the result, so none may change it.
    """
    apis = (load_api(path, root) for path in sorted(root.rglob("openapi.json")))
    return {api.name: api for api in apis}


def load_api(path: Path, root: Path) -> Api:
    folders = path.parent.relative_to(root).parts
    document = bundle(path)
    try:
        operations = tuple(
            _operation(document, route, method)
            for route, item in document["paths"].items()
            for method in _METHODS
            if method in item
        )
        # One check of them all is much quicker than compiling each, which waits for its first use.
        every = [schema.node for operation in operations for schema in _schemas(operation)]
        Schema(document, {"allOf": [{}, *every]}).check()
    except KeyError as error:
        raise ContractError(f"{path}: the key {error} is missing") from None
    except ContractError as error:
        raise ContractError(f"{path}: {error}") from None
    server: JsonObject = next(iter(document.get("servers", [])), {})
    return Api(
        name="-".join(folders),
        vendor=folders[0],
        base_path=document.get("x-base-path", ""),
        cloud_url=server.get("url"),
        url_variable=server.get("x-env"),
        document=document,
        operations=operations,
        unserved=re.compile("|".join(map(_route_pattern, document.get("x-unserved", [])))),
    )


def _route_pattern(route: str) -> str:
    """`GET|PUT /a/{}` is two methods on a path with an id, and `/a*` is all that starts so."""
    methods, _, path = route.rpartition(" ")
    return f"(?:{methods or '[A-Z]+'}) " + path.replace("{}", "[^/]+").replace("*", ".*")


def _schemas(operation: Operation) -> list[Schema]:
    return [
        *(parameter.schema for parameter in operation.parameters.values()),
        *([operation.body.schema] if operation.body else []),
        *(schema for reply in operation.responses.values() for schema in reply.bodies.values()),
    ]


def _operation(document: JsonObject, path: str, method: str) -> Operation:
    item = document["paths"][path]
    node = item[method]
    evidence = node.get("x-evidence", "assumed")
    security = node.get("security", document.get("security", []))
    parameters = (
        _parameter(document, resolve(document, parameter))
        for parameter in (*item.get("parameters", []), *node.get("parameters", []))
    )
    return Operation(
        id=node["operationId"],
        method=method.upper(),
        path=path,
        sdk_method=node.get("x-sdk-method"),
        evidence=evidence,
        effect=node.get("x-effect", "read" if method == "get" else "project"),
        auth=tuple(
            _auth_scheme(document["components"]["securitySchemes"][name])
            for requirement in security
            for name in requirement
        ),
        auth_is_optional={} in security,
        parameters={parameter.name: parameter for parameter in parameters},
        body=_body(document, node["requestBody"]) if "requestBody" in node else None,
        responses={
            status: _response(document, status, resolve(document, response), evidence)
            for status, response in node["responses"].items()
        },
    )


def _auth_scheme(node: JsonObject) -> AuthScheme:
    if node["type"] == "http":
        return AuthScheme(node["scheme"].title(), node.get("x-env"))
    if (node.get("in"), node.get("name")) != ("header", "Authorization"):
        raise ContractError("memock reads credentials from the Authorization header only")
    return AuthScheme(node["x-scheme"], node.get("x-env"))


def _parameter(document: JsonObject, node: JsonObject) -> Parameter:
    return Parameter(
        name=node["name"],
        location=node["in"],
        required=node.get("required", False),
        allows_empty=node.get("allowEmptyValue", False),
        schema=Schema(document, node["schema"]),
        example=node.get("example"),
        variable=node.get("x-env"),
    )


def _body(document: JsonObject, node: JsonObject) -> RequestBody:
    content = node["content"]["application/json"]
    return RequestBody(
        required=node.get("required", False),
        schema=Schema(document, content["schema"]),
        example=content.get("example"),
        max_bytes=document.get("x-max-body-bytes"),
    )


def _response(document: JsonObject, status: str, node: JsonObject, evidence: str) -> Response:
    return Response(
        status=node.get("x-status", int(status.replace("XX", "00"))),
        evidence=node.get("x-evidence", evidence),
        bodies={
            media_type: Schema(document, body["schema"])
            for media_type, body in node.get("content", {}).items()
        },
        is_plan_limit=node.get("x-not-in-plan", False),
    )
