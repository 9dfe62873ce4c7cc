"""The deployment under test: its URL, what to check on it, and the credentials to use."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from urllib.parse import urlsplit

import requests

from memock.contract_tests.transport import TIMEOUT, UnavailableError, new_session, unreachable
from memock.schemas.contract import Api, Operation, load_apis


class UsageError(Exception):
    """The options do not describe a check that can be run."""


class Kind(Enum):
    SERVICE = "anything that is not a memock"
    MOCK = "a memock that may accept any key"
    PRIVATE_MOCK = "a memock that was started for this run, with one valid key"


@dataclass(frozen=True, kw_only=True)
class Target:
    url: str
    kind: Kind
    apis: Mapping[str, Api]
    """With only the operations that read."""
    ids: Mapping[str, str]
    variables: Mapping[str, str] = field(repr=False)
    """The values of the variables that the contracts name in `x-env`."""

    def operations(self, ids: Sequence[str] = ()) -> list[tuple[Api, Operation]]:
        """Those of these ids, or all. A route that two APIs share is listed once."""
        found: dict[str, tuple[Api, Operation]] = {}
        for api in self.apis.values():
            for operation in api.operations:
                found.setdefault(operation.id, (api, operation))
        for name in ids:
            if name not in found:
                raise UsageError(f"--operation takes one that only reads: {', '.join(found)}")
        return [found[name] for name in dict.fromkeys(ids) or found]

    def headers(self, operation: Operation) -> dict[str, str]:
        headers = {
            parameter.name: self.variables[parameter.variable]
            for parameter in operation.parameters.values()
            if parameter.variable and parameter.variable in self.variables
        }
        placeholder = None if self.kind is Kind.SERVICE else "memock"
        for scheme in operation.auth:
            if credential := self.variables.get(scheme.variable or "", placeholder):
                headers["Authorization"] = f"{scheme.word} {credential}"
        return headers

    def redact(self, text: str) -> str:
        """Hide each credential in text that came from the deployment."""
        for name in _credential_variables(self.apis) & self.variables.keys():
            secret = self.variables[name]
            for form in (secret, json.dumps(secret)[1:-1]):
                text = text.replace(form, f"${name}")
        return text


def private_target(url: str, key: str, names: Sequence[str], ids: Sequence[str]) -> Target:
    apis = _select(load_apis(), names)
    variables = dict.fromkeys(_credential_variables(apis), key)
    return Target(
        url=url, kind=Kind.PRIVATE_MOCK, apis=apis, ids=_parse_ids(ids, apis), variables=variables
    )


def named_target(
    url: str, names: Sequence[str], ids: Sequence[str], environ: Mapping[str, str]
) -> Target:
    every_api = load_apis()
    apis = _select(every_api, names)
    url = _base_url(url, every_api)
    parsed_ids, variables = _parse_ids(ids, apis), _variables(apis, environ)
    kind = Kind.MOCK if _is_mock(url) else Kind.SERVICE
    if kind is Kind.SERVICE and not names:
        raise UsageError(
            f"{url} is not a memock, so name its API with --api ({', '.join(apis)}); "
            "that keeps one vendor's key from being sent to another"
        )
    return Target(url=url, kind=kind, apis=apis, ids=parsed_ids, variables=variables)


def _select(apis: Mapping[str, Api], names: Sequence[str]) -> dict[str, Api]:
    for name in names:
        if name not in apis:
            raise UsageError(f"there is no API {name}; choose from {', '.join(apis)}")
    return {name: _reads_of(apis[name]) for name in names or apis}


def _reads_of(api: Api) -> Api:
    return replace(api, operations=tuple(op for op in api.operations if op.effect == "read"))


def _operations(apis: Mapping[str, Api]) -> list[Operation]:
    return [operation for api in apis.values() for operation in api.operations]


def _parse_ids(pairs: Sequence[str], apis: Mapping[str, Api]) -> dict[str, str]:
    known = {name: None for operation in _operations(apis) for name in operation.id_names}
    ids = {}
    for pair in pairs:
        name, _, ids[name] = pair.partition("=")
        if name not in known or not ids[name]:
            raise UsageError(f"--id takes PARAM=VALUE, where PARAM is one of {', '.join(known)}")
        if not ids[name].isprintable():
            raise UsageError(f"the value of --id {name} is not printable text")
    return ids


def _credential_variables(apis: Mapping[str, Api]) -> set[str]:
    schemes = (scheme for operation in _operations(apis) for scheme in operation.auth)
    return {scheme.variable for scheme in schemes if scheme.variable}


def _variables(apis: Mapping[str, Api], environ: Mapping[str, str]) -> dict[str, str]:
    parameters = (p for operation in _operations(apis) for p in operation.parameters.values())
    names = _credential_variables(apis) | {p.variable for p in parameters if p.variable}
    variables = {name: value for name in names if (value := environ.get(name, "").strip())}
    for name, value in variables.items():
        if not (value.isascii() and value.isprintable()):
            raise UsageError(f"{name} holds a character that cannot be sent in a header")
    return variables


def _base_url(url: str, apis: Mapping[str, Api]) -> str:
    """The error messages do not repeat the URL, which could hold a credential."""
    try:
        parts = urlsplit(url.strip())
        is_http = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_http = False
    if not is_http:
        raise UsageError("the URL must look like http://HOST:PORT or https://HOST")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise UsageError("give the base URL alone, with no user, password, query or fragment")
    path = parts.path.rstrip("/")
    for api in apis.values():
        path = path.removesuffix(api.base_path)
    return parts._replace(path=path).geturl()


def _is_mock(url: str) -> bool:
    try:
        with new_session(url) as session:
            reply = session.get(f"{url}/_memock/health", timeout=TIMEOUT, allow_redirects=False)
    except requests.RequestException as error:
        raise UnavailableError(f"{url}: {unreachable(error)}") from None
    try:
        health = reply.json()
    except requests.JSONDecodeError:
        return False
    return isinstance(health, dict) and health.get("service") == "memock"
