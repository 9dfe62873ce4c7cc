"""Writes a report to the files that the user named, by their form."""

from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path

from memock.contract_tests.findings.files import check_distinct, check_writable, write_text
from memock.contract_tests.findings.reports import formats
from memock.contract_tests.findings.reports.markdown import as_markdown
from memock.contract_tests.findings.results import Report

_RENDERERS: Mapping[str, Callable[[Report], str]] = {
    "junit": formats.as_junit,
    "json": formats.as_json,
    "html": formats.as_html,
    "markdown": as_markdown,
}


def check_files(written: Collection[Path], read: Sequence[Path | None]) -> None:
    """No report may take the place of a file that the run reads, or of another report."""
    for path in written:
        check_writable(path)
    check_distinct(written)
    for path in filter(None, read):
        check_distinct([*written, path])


def write_reports(report: Report, files: Mapping[str, Path]) -> None:
    for form, path in files.items():
        write_text(path, _RENDERERS[form](report))
