"""What the mock prints."""

import shlex
from urllib.parse import quote

from memock.mock_server.control.vendor import CONTROL
from memock.mock_server.journal import RecordedRequest
from memock.mock_server.pipeline import Pipeline
from memock.schemas.contract import Operation
from memock.schemas.phrasing import one_line


def banner(url: str, pipeline: Pipeline) -> str:
    """The URL, and for each vendor a curl that finds something in the starting data."""
    settings = pipeline.settings
    lines = [f"memock is listening on {url}"]
    if settings.api_keys:
        lines.append("To run these, set MEMOCK_API_KEY to one of the server's keys.")
    key = "$MEMOCK_API_KEY" if settings.api_keys else "any-key"
    for name, vendor in pipeline.vendors.items():
        if name == CONTROL:
            continue
        operations = {
            operation.id: operation
            for api in pipeline.apis.values()
            if api.vendor == name
            for operation in api.operations
        }
        with pipeline.workspaces.get().transaction() as store:
            sample = vendor.sample_parameters(store.db)
        operation = operations[vendor.sample_operation]
        note = "" if sample or settings.generate else " (it has no data, so this gives a 404)"
        curl = _curl(url, operation, sample or operation.example_ids, key)
        lines += ["", f"{name.title()}{note}:", f"  {curl}"]
    return "\n".join(lines) + "\n"


def describe(call: RecordedRequest) -> str:
    line = f"{call.status or '---'} {one_line(f'{call.method} {call.target}')}"
    return f"{line}  ({call.hint})" if call.hint else line


def _curl(url: str, operation: Operation, values: dict[str, str], key: str) -> str:
    path = operation.path.format_map({name: quote(text, safe="") for name, text in values.items()})
    words = ["curl", shlex.quote(url + path)]
    words += [f'-H "Authorization: {scheme.word} {key}"' for scheme in operation.auth]
    words += [
        f"-H {shlex.quote(f'{name}: {text}')}"
        for name, text in values.items()
        if operation.parameters[name].location == "header"
    ]
    return " ".join(words)
