"""What `memock serve` prints."""

import shlex
from contextlib import suppress
from urllib.parse import quote

import click

from memock.mock_server.app import Served
from memock.mock_server.control.vendor import CONTROL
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
        with pipeline.workspaces.get().transaction() as db:
            sample = vendor.sample_parameters(db)
        operation = operations[vendor.sample_operation]
        note = "" if sample or settings.generate else " (it has no data, so this gives a 404)"
        curl = _curl(url, operation, sample or operation.example_ids, key)
        lines += ["", f"{name.title()}{note}:", f"  {curl}"]
    return "\n".join(lines) + "\n"


def print_served(served: Served) -> None:
    line = f"{served.status} {one_line(f'{served.method} {served.target}')}"
    # A request must not fail because whoever was reading the output has gone.
    with suppress(OSError):
        click.echo(f"{line}  ({served.hint})" if served.hint else line)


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
