"""What `memock check` does, once its options are read."""

import os
import tempfile
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path

from memock.contract_tests.client.options import Options
from memock.contract_tests.client.transport import UnavailableError
from memock.contract_tests.findings.reports import text
from memock.contract_tests.findings.reports.filing import check_files, write_reports
from memock.contract_tests.findings.results import CONFORMS, Report
from memock.contract_tests.suite import Suite
from memock.output import say
from memock.schemas.phrasing import one_line
from memock.targets import open_target


def run_check(options: Options, files: Mapping[str, Path]) -> int:
    """`files` are the reports to write, by their form. Returns the exit code."""
    if options.baseline and options.update_baseline:
        check_files([*files.values(), options.baseline], read=[options.spec])
    else:
        check_files(files.values(), read=[options.spec, options.baseline])
    with tempfile.TemporaryDirectory() as scratch:
        # Hypothesis would otherwise leave its caches in the working folder.
        os.environ["HYPOTHESIS_STORAGE_DIRECTORY"] = scratch
        try:
            with open_target(options) as target:
                report = _run(Suite(target, _tell))
        except UnavailableError as error:
            report = Report(target=one_line(options.url or ""), obstacles=(one_line(str(error)),))
            _tell(f"{report.target}: {error}")
    write_reports(report, files)
    return report.exit_code


def _run(suite: Suite) -> Report:
    is_reported = False
    try:
        report = _check_all(suite)
        is_reported = say(f"\n{text.summary(report)}")
    finally:
        for leftover in () if is_reported else suite.leftovers:
            _tell(f"could not remove {leftover}")
    if suite.target.options.update_baseline:
        path = one_line(str(suite.target.options.baseline))
        if report.exit_code == CONFORMS:
            suite.baseline.save()
            say(f"The baseline is in {path}")
        else:
            say(f"{path} was left as it was, because the run is inconclusive")
    return report


def _check_all(suite: Suite) -> Report:
    say(f"Checking {suite.report().target}")
    try:
        with closing(suite):
            for number, name in enumerate(suite.selected, 1):
                say(text.progress(suite.check(name), number, len(suite.selected)))
    except KeyboardInterrupt:
        return suite.report("the run was interrupted")
    return suite.report()


def _tell(message: str) -> None:
    say(f"memock: {one_line(message)}", err=True)
