"""The options that name a file, which several commands have."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

Callback = Callable[..., None]

FILE = click.Path(path_type=Path, readable=False)
_REPORTS = {"junit": "JUnit XML", "json": "JSON", "html": "one HTML page", "markdown": "Markdown"}


def file_option(flag: str, help: str) -> Callable[[Callback], Callback]:
    return click.option(flag, type=FILE, metavar="FILE", help=help)


spec_option = file_option("--spec", help="Use this OpenAPI 3 file in place of memock's contracts.")


def report_options(command: Callback) -> Callback:
    for form, kind in reversed(_REPORTS.items()):
        command = file_option(f"--{form}", help=f"Write a report as {kind}.")(command)
    return command


def report_files(given: dict[str, Any]) -> dict[str, Path]:
    return {form: path for form in _REPORTS if (path := given.pop(form))}
