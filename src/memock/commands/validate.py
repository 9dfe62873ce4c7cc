"""`memock validate`."""

import sys
from pathlib import Path
from typing import Any

import click

from memock.commands.file_options import FILE, report_files, report_options, spec_option
from memock.contract_tests.checks.traffic.files import validate_files
from memock.contract_tests.findings.reports import text
from memock.contract_tests.findings.reports.filing import check_files, write_reports
from memock.output import say
from memock.schemas.spec.loading import contracts


@click.command()
@click.argument("paths", nargs=-1, required=True, metavar="FILE...", type=FILE)
@click.option(
    "--operation",
    metavar="ID",
    help="The operation whose reply a JSON body is. In a recording, judge only this one.",
)
@spec_option
@report_options
def validate(paths: list[Path], operation: str | None, spec: Path | None, **given: Any) -> None:
    """Hold HAR files, vcrpy cassettes or JSON bodies against the contracts.

    Nothing is sent anywhere. Exits with 0 (conforms), 1 (drift), 2 (wrong usage) or
    3 (inconclusive).
    """
    files = report_files(given)
    check_files(files.values(), read=[*paths, spec])
    report = validate_files(paths, contracts(spec), operation)
    for number, result in enumerate(report.results, 1):
        say(text.progress(result, number, len(report.results)))
    say(f"\n{text.summary(report)}")
    write_reports(report, files)
    sys.exit(report.exit_code)
