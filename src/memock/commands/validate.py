"""What `memock validate` does, once its options are read."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from memock.contract_tests.findings.reports import text
from memock.contract_tests.findings.reports.filing import check_files, write_reports
from memock.output import say
from memock.schemas.recordings.reading import validate_files
from memock.schemas.spec.loading import contracts


def run_validate(
    paths: Sequence[Path], operation: str | None, spec: Path | None, files: Mapping[str, Path]
) -> int:
    check_files(files.values(), read=[*paths, spec])
    report = validate_files(paths, contracts(spec), operation)
    for number, result in enumerate(report.results, 1):
        say(text.progress(result, number, len(report.results)))
    say(f"\n{text.summary(report)}")
    write_reports(report, files)
    return report.exit_code
