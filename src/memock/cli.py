"""The `memock` command. Each command imports its own machinery, so none pays for another's."""

import signal
import sys
import time
from collections.abc import Callable
from contextlib import closing, suppress
from datetime import datetime
from pathlib import Path
from typing import Any, NoReturn

import click

from memock.contract_tests.results import INCONCLUSIVE, WRONG_USAGE, UsageError
from memock.fixtures.times import parse_time
from memock.schemas.bundle import ContractError
from memock.schemas.phrasing import one_line

_Command = Callable[..., None]


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="memock")
def main() -> None:
    """A local mock and contract checks for the Zep and Emergence memory APIs."""


def _serve_option(flag: str, *names: str, **details: Any) -> Callable[[_Command], _Command]:
    variable = "MEMOCK_" + flag.removeprefix("--").replace("-", "_").upper()
    return click.option(
        flag, *names, envvar=variable, show_envvar=True, show_default=True, **details
    )


def _file_option(flag: str, help: str) -> Callable[[_Command], _Command]:
    path = click.Path(path_type=Path, readable=False)
    return click.option(flag, type=path, metavar="FILE", help=help)


def _clock(text: str) -> datetime:
    try:
        return parse_time(text)
    except ValueError:
        raise click.BadParameter("expected a time like 2025-01-31T09:00:00Z") from None


def _api_key(text: str) -> str:
    key = text.strip()
    if not (key and key.isascii() and key.isprintable()):
        raise click.BadParameter("a key must be printable ASCII, and not empty")
    return key


@main.command()
@_serve_option("--host", default="127.0.0.1", help="Address to listen on.")
@_serve_option("--port", default=8765, type=click.IntRange(0, 65535), help="0 picks a free one.")
@_serve_option("--seed", default=0, help="Decides all made-up data and ids.")
@_serve_option(
    "--fixture",
    "fixtures",
    multiple=True,
    type=click.Path(path_type=Path, readable=False),
    metavar="FILE",
    help="Start from this YAML or JSON file, not the demo world. Repeatable.",
)
@_serve_option("--empty", is_flag=True, help="Leave out the demo world.")
@_serve_option("--generate", is_flag=True, help="Make up unknown ids instead of answering 404.")
@_serve_option("--clock", type=_clock, metavar="ISO-TIME", help="Start the clock here; only writes move it.")
@_serve_option(
    "--api-key",
    "api_keys",
    multiple=True,
    type=_api_key,
    metavar="KEY",
    help="Accept only this credential, not any. Repeatable.",
)
@_serve_option("--quiet", is_flag=True, help="Do not print a line for each request.")
def serve(host: str, port: int, quiet: bool, **options: Any) -> None:
    """Run the mock until it is interrupted."""
    from memock.console import banner, print_served
    from memock.fixtures.entry import FixtureError
    from memock.mock_server.app import create_app
    from memock.mock_server.pipeline import Pipeline
    from memock.mock_server.server import ListenError, serving
    from memock.mock_server.settings import Settings

    try:
        pipeline = Pipeline(Settings(**options))
    except (FixtureError, ContractError) as error:
        _fail(error, WRONG_USAGE)
    app = create_app(pipeline, None if quiet else print_served)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with suppress(KeyboardInterrupt), closing(pipeline.workspaces):
            with serving(app, host, port) as url:
                click.echo(banner(url, pipeline))
                while True:
                    time.sleep(3600)
    except ListenError as error:
        _fail(f"{error}; choose another --host or --port (0 picks a free port)", 1)


@main.command()
@click.argument("url", required=False)
@click.option(
    "--api",
    "apis",
    multiple=True,
    metavar="NAME",
    help="Check this API. Needed unless URL is a memock. Repeatable.",
)
@click.option(
    "--operation",
    "operations",
    multiple=True,
    metavar="ID",
    help="Check only this operation, such as getSessionMemory. Repeatable.",
)
@click.option(
    "--id",
    "ids",
    multiple=True,
    metavar="PARAM=VALUE",
    help="Name data that the deployment holds, such as sessionId=abc. Repeatable.",
)
@click.option(
    "--write", is_flag=True, help="Check writes too, on objects that the run makes and removes."
)
@click.option("--require-all", is_flag=True, help="Exit with 3 if an operation is not exercised.")
@click.option(
    "--rate",
    type=float,
    metavar="PER-MINUTE",
    help="Send no more requests than this. [default: 300, and no limit for a memock]",
)
@click.option(
    "--header",
    "headers",
    multiple=True,
    metavar="'NAME: VALUE'",
    help="Send this header too, and keep its value secret. Repeatable.",
)
@click.option("--seed", default=0, metavar="N", help="Decides the generated requests.")
@_file_option("--baseline", help="Fail on what broke since this baseline was recorded.")
@click.option("--update-baseline", is_flag=True, help="Record the baseline from this run.")
@_file_option("--junit", help="Write a JUnit XML report.")
@_file_option("--json", help="Write a JSON report.")
@_file_option("--html", help="Write a report as one HTML page.")
def check(**given: Any) -> None:
    """Hold the deployment at URL, or a private mock, against the contracts.

    Without --write, it only reads from URL. Credentials come from ZEP_API_KEY, EMERGENCE_TOKEN
    and EMERGENCE_PROJECT_ID. Exits with 0 (conforms), 1 (drift), 2 (wrong usage) or
    3 (inconclusive).
    """
    try:
        from memock.checking import run_check
        from memock.contract_tests.options import Options

        files = {form: path for form in ("junit", "json", "html") if (path := given.pop(form))}
        sys.exit(run_check(Options(**given), files))
    except (UsageError, ContractError) as error:
        _fail(error, WRONG_USAGE)
    except KeyboardInterrupt:
        _fail("interrupted", INCONCLUSIVE)


def _fail(problem: object, code: int) -> NoReturn:
    click.echo(f"memock: {one_line(str(problem))}", err=True)
    sys.exit(code)
