"""What `check` and `validate` do with a baseline: its options, and the end of a run."""

from collections.abc import Callable, Collection, Sequence
from datetime import date, datetime
from pathlib import Path

import click

from memock.commands.file_options import Callback, file_option
from memock.contract_tests.findings.baseline.keeper import Baseline
from memock.contract_tests.findings.baseline.options import BaselineOptions
from memock.contract_tests.findings.reports import text
from memock.contract_tests.findings.reports.filing import check_files
from memock.contract_tests.findings.results import Report
from memock.output import say
from memock.schemas.phrasing import one_line


def _day(context: click.Context, option: click.Parameter, given: datetime | None) -> date | None:
    return given.date() if given else None


_OPTIONS = (
    file_option("--baseline", help="Fail on what broke since this baseline was recorded."),
    click.option("--update-baseline", is_flag=True, help="Record the baseline from this run."),
    click.option(
        "--accept",
        multiple=True,
        metavar="ID",
        help="Keep this finding in the baseline, so that it fails no run. Repeatable.",
    ),
    click.option("--reason", metavar="TEXT", help="Why it is accepted."),
    click.option(
        "--until",
        type=click.DateTime(["%Y-%m-%d"]),
        callback=_day,
        metavar="YYYY-MM-DD",
        help="The last day on which it is accepted, in UTC.",
    ),
)


def baseline_options(command: Callback) -> Callback:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def check_files_with_baseline(
    options: BaselineOptions, written: Collection[Path], read: Sequence[Path | None]
) -> None:
    if options.baseline and options.changes_baseline:
        check_files([*written, options.baseline], read)
    else:
        check_files(written, [*read, options.baseline])


def conclude(baseline: Baseline, weigh: Callable[[], Report]) -> tuple[Report, bool]:
    """Print the summary, and save what was asked for. Also says whether the summary got out."""
    options, report = baseline.options, weigh()
    try:
        if options.accept:
            baseline.accept()
            report = weigh()
    finally:
        is_reported = say(f"\n{text.summary(report)}")
    path = one_line(str(options.baseline))
    if options.update_baseline and report.doubts:
        say(f"{path} was left as it was, because the run is inconclusive")
    elif options.changes_baseline:
        baseline.save()
        say(f"The baseline is in {path}")
    return report, is_reported
