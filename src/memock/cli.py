"""The `memock` command. Each command imports its own machinery, so none pays for another's."""

import gc
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

import click

from memock.commands.mock_options import Callback, mock_options, option
from memock.contract_tests.findings.results import INCONCLUSIVE, WRONG_USAGE, UsageError
from memock.output import say
from memock.schemas.bundle import ContractError
from memock.schemas.phrasing import one_line

if TYPE_CHECKING:
    from memock.mock_server.pipeline.passage import Pipeline

_REPORTS = {"junit": "JUnit XML", "json": "JSON", "html": "one HTML page"}


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="memock")
def main() -> None:
    """A local mock and contract checks for the Zep and Emergence memory APIs."""
    # At Python's own threshold, a tenth of the launch goes to looking for garbage among imports.
    gc.set_threshold(10_000)


def _file_option(flag: str, help: str) -> Callable[[Callback], Callback]:
    path = click.Path(path_type=Path, readable=False)
    return click.option(flag, type=path, metavar="FILE", help=help)


_spec_option = _file_option(
    "--spec", help="Use this OpenAPI 3 file in place of memock's contracts."
)


def _report_options(command: Callback) -> Callback:
    for form, kind in reversed(_REPORTS.items()):
        command = _file_option(f"--{form}", help=f"Write a report as {kind}.")(command)
    return command


def _report_files(given: dict[str, Any]) -> dict[str, Path]:
    return {form: path for form in _REPORTS if (path := given.pop(form))}


@contextmanager
def _plain_errors() -> Iterator[None]:
    from memock.schemas.documents import DocumentError

    try:
        yield
    except (UsageError, ContractError, DocumentError) as error:
        _fail(error, WRONG_USAGE)
    except KeyboardInterrupt:
        _fail("interrupted", INCONCLUSIVE)


@contextmanager
def _pipeline(options: dict[str, Any]) -> Iterator["Pipeline"]:
    from memock.fixtures.entry import FixtureError
    from memock.mock_server.http.server import ListenError, allow_many_files
    from memock.mock_server.pipeline.passage import Pipeline
    from memock.mock_server.refusals import StorageFailure
    from memock.mock_server.workspace.settings import Settings

    allow_many_files()
    try:
        pipeline = Pipeline(Settings(**options))
        with closing(pipeline.workspaces):
            yield pipeline
    except (FixtureError, ContractError) as error:
        _fail(error, WRONG_USAGE)
    except StorageFailure as error:
        _fail(error, 1)
    except ListenError as error:
        _fail(f"{error}; choose another --host or --port (0 picks a free port)", 1)


@main.command()
@mock_options(port=8765)
def serve(host: str, port: int, quiet: bool, **options: Any) -> None:
    """Run the mock until it is interrupted."""
    from memock.console import banner, describe
    from memock.mock_server.app import create_app
    from memock.mock_server.http.server import serving

    with _pipeline(options | {"host": host}) as pipeline:
        app = create_app(pipeline, None if quiet else lambda call: say(describe(call)))
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with suppress(KeyboardInterrupt), serving(app, host, port) as url:
            say(banner(url, pipeline))
            while True:
                time.sleep(3600)


@main.command(context_settings={"allow_interspersed_args": False})
@mock_options(port=0)
@option(
    "--redirect",
    multiple=True,
    metavar="HOST",
    help="Redirect this host or base URL too, besides Zep's. Repeatable.",
)
@click.argument("command", nargs=-1, required=True, type=click.UNPROCESSED)
def run(
    command: list[str], redirect: list[str], host: str, port: int, quiet: bool, **options: Any
) -> None:
    """Run COMMAND with its Python clients redirected to a mock, and exit as it does.

    For example: memock run -- python agent.py
    """
    from memock.commands.run import run_on_mock
    from memock.redirect.environment import bases_to_redirect

    with _pipeline(options | {"host": host}) as pipeline:
        try:
            bases = bases_to_redirect(pipeline.vendor_apis, redirect)
        except ValueError as error:
            _fail(error, WRONG_USAGE)
        sys.exit(run_on_mock(command, pipeline, bases, host=host, port=port, quiet=quiet))


@main.command()
@click.argument("url", required=False)
@click.option(
    "--api",
    "apis",
    multiple=True,
    metavar="NAME",
    help="Check this API. Needed unless URL is a memock, or --spec is given. Repeatable.",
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
@_spec_option
@_file_option("--baseline", help="Fail on what broke since this baseline was recorded.")
@click.option("--update-baseline", is_flag=True, help="Record the baseline from this run.")
@_report_options
def check(**given: Any) -> None:
    """Hold the deployment at URL, or a private mock, against the contracts.

    Without --write, it only reads from URL. Credentials come from ZEP_API_KEY, EMERGENCE_TOKEN
    and EMERGENCE_PROJECT_ID, or under --spec from MEMOCK_SPEC_KEY. Exits with 0 (conforms),
    1 (drift), 2 (wrong usage) or 3 (inconclusive).
    """
    with _plain_errors():
        from memock.commands.check import run_check
        from memock.contract_tests.client.options import Options

        files = _report_files(given)
        sys.exit(run_check(Options(**given), files))


@main.command()
@click.argument(
    "paths",
    nargs=-1,
    required=True,
    metavar="FILE...",
    type=click.Path(path_type=Path, readable=False),
)
@click.option(
    "--operation",
    metavar="ID",
    help="The operation whose reply a JSON body is. In a recording, judge only this one.",
)
@_spec_option
@_report_options
def validate(paths: list[Path], operation: str | None, spec: Path | None, **given: Any) -> None:
    """Hold HAR files, vcrpy cassettes or JSON bodies against the contracts.

    Nothing is sent anywhere. Exits with 0 (conforms), 1 (drift), 2 (wrong usage) or
    3 (inconclusive).
    """
    with _plain_errors():
        from memock.commands.validate import run_validate

        sys.exit(run_validate(paths, operation, spec, _report_files(given)))


@main.command()
@click.argument("upstream")
@click.option(
    "--port", default=8765, type=click.IntRange(0, 65535), show_default=True, help="0 picks one."
)
@_file_option("--record", help="Add the calls to this HAR file, less credentials and cookies.")
@_spec_option
def proxy(upstream: str, **options: Any) -> None:
    """Forward calls to UPSTREAM, and print where they break the contracts.

    For example: memock proxy https://api.getzep.com --record zep.har
    """
    from memock.commands.proxy.command import run_proxy
    from memock.mock_server.http.server import ListenError

    with _plain_errors():
        try:
            sys.exit(run_proxy(upstream, **options))
        except ListenError as error:
            _fail(f"{error}; choose another --port (0 picks a free port)", 1)


def _fail(problem: object, code: int) -> NoReturn:
    click.echo(f"memock: {one_line(str(problem))}", err=True)
    sys.exit(code)
