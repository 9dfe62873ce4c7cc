"""All use of schemathesis and Hypothesis. It draws values, and sends nothing.

This file also runs as a script, to draw in another process. So it imports nothing of memock's, and
takes and gives only built-in types.
"""

import gc
import json
import os
import pickle
import sys
from collections.abc import Callable, Iterable
from typing import Any
from urllib.parse import unquote

import hypothesis
import jsonschema_rs
import schemathesis
from hypothesis.errors import HypothesisException
from hypothesis.strategies import SearchStrategy
from schemathesis import Case, GenerationMode
from schemathesis.config import GenerationConfig
from schemathesis.errors import SchemathesisError

Plain = dict[str, Any]

_MODES = {"valid": GenerationMode.POSITIVE, "invalid": GenerationMode.NEGATIVE}
_JSON = (dict, list, str, int, float, type(None))


def draw(document: str, kind: str, count: int, seed: int) -> list[Plain] | str:
    """Cases for the document's one operation, or why schemathesis cannot make any.

    If the caller closed the body's objects, `x-open` has the schema as it was.
    """
    # No codec means the characters of UTF-8, less the seconds that Hypothesis takes to list them.
    generation = GenerationConfig(codec=None, with_security_parameters=False)
    # Or most invalid cases of a closed object would only have an unknown field.
    generation.allow_extra_parameters = False
    # Explicit, or schemathesis would pick up any schemathesis.toml above the working folder.
    config = schemathesis.Config.from_dict({})
    config.projects.default.generation = generation
    parsed = json.loads(document)
    [path], original = parsed["paths"], parsed.pop("x-open", None)
    try:
        operation = schemathesis.openapi.from_dict(parsed, config=config)[path]["POST"]
        if kind in _MODES:
            strategy = operation.as_strategy(_MODES[kind]).map(_plain)
            if original and kind == "invalid":
                strategy = strategy.filter(_breaks(original))
            return _fuzzed(strategy, count, seed)
    except (HypothesisException, SchemathesisError) as error:
        return f"{type(error).__name__}: {error}"
    try:
        return list(map(_plain, _boundaries(operation, generation)))
    except Exception as error:  # An undocumented method promises no kind of error.
        return f"{type(error).__name__}: {error}"


def _breaks(schema: dict[str, Any]) -> Callable[[Plain], bool]:
    is_valid = jsonschema_rs.Draft202012Validator(schema, validate_formats=True).is_valid
    return lambda case: (
        "body" in case and (type(case["body"]) is bytes or not is_valid(case["body"]))
    )


def _fuzzed(strategy: SearchStrategy[Plain], count: int, seed: int) -> list[Plain]:
    """Draw before sending, so that Hypothesis never replays or shrinks against the deployment."""
    cases = []

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=count,
        phases=[hypothesis.Phase.generate],
        database=None,
        deadline=None,
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(strategy)
    def collect(case: Plain) -> None:
        cases.append(case)

    collect()
    return cases


def _boundaries(operation: Any, generation: GenerationConfig) -> Iterable[Case[Any]]:
    """The coverage phase's cases. schemathesis documents no way to get them but its runners.

    This is the method that both of those call. Only values are taken from its cases, so the other
    HTTP methods that it tries go nowhere.
    """
    cases: Iterable[Case[Any]] = operation.schema.iter_coverage_cases(
        operation, generation_modes=list(GenerationMode), generation_config=generation
    )
    return cases


def _plain(case: Case[Any]) -> Plain:
    """`parameters` has the texts under each name. A `body` that is not JSON is bytes."""
    path = {name: unquote(str(value)) for name, value in (case.path_parameters or {}).items()}
    values = dict(case.query or {}) | dict(case.headers or {}) | dict(case.cookies or {}) | path
    plain: Plain = {"parameters": {name: _texts(v) for name, v in values.items()}}
    if isinstance(case.body, bytes):
        plain["body"] = case.body
    elif isinstance(case.body, _JSON):
        plain["body"] = json.loads(json.dumps(case.body, default=str))
    return plain


def _texts(value: Any) -> tuple[str, ...]:
    items = value if isinstance(value, list) else [value]
    return tuple(str(v) if isinstance(v, str) else json.dumps(v, default=str) for v in items)


if __name__ == "__main__":
    if hasattr(os, "nice"):
        # The process that sends cannot share its work out, so it goes first when cores are few.
        os.nice(5)
    # At Python's own settings, a sixth of the time goes on looking for garbage.
    gc.freeze()
    gc.set_threshold(10_000, 1000)
    results, sys.stdout = sys.stdout.buffer, sys.stderr
    for job in json.load(sys.stdin):
        pickle.dump(draw(*job), results)
        results.flush()
