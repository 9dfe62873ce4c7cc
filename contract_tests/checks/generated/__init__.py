"""The requests that are generated for an operation."""

from memock.contract_tests.checks.generated.rounds import check, drawing_ahead

__all__ = ["check", "drawing_ahead"]
