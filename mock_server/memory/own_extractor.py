"""Finds a user's own extractor, and holds it to what the mock can store."""

import inspect
import json
import os
import pkgutil
import re
import sys
import sysconfig
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from importlib import import_module
from itertools import islice
from pathlib import Path
from traceback import TracebackException
from typing import Any

from memock.mock_server.memory.extraction import ExtractionError, Extractor, Statement, Utterance
from memock.mock_server.storage.storable import parse_json
from memock.schemas.credentials import is_secret_parameter
from memock.schemas.phrasing import one_line
from memock.schemas.redaction import Redactor

OwnExtractor = Callable[[Utterance], Iterable[Statement | str]]

_MOST_FACTS = 10_000
_OPTIONAL_TEXTS = ("subject", "subject_label", "target", "target_label")
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_URL_PASSWORD = re.compile(r"://[^/:@\s]*:([^/\s]+)@")


class _Nonsense(Exception):
    """What is wrong with a result. It quotes no value, since one may be a credential."""


def load_extractor(given: OwnExtractor | str) -> Extractor:
    """From a function or its MODULE:FUNCTION. Raises ValueError, with one line."""
    function = _imported(given) if isinstance(given, str) else given
    if not callable(function):
        raise ValueError(f"expected a function, got {_kind(function)}")
    for called in (function, type(function).__call__):
        if inspect.iscoroutinefunction(called) or inspect.isasyncgenfunction(called):
            raise ValueError("the function is async; give a plain one, which may call asyncio.run")
    try:
        with suppress(ValueError):  # some built-in functions have no signature
            inspect.signature(function).bind(None)
    except TypeError:
        raise ValueError("the function must take one argument, the utterance") from None
    return checked(function)


def _imported(spec: str) -> object:
    module, _, function = spec.partition(":")
    if not all(part.isidentifier() for part in f"{module}.{function}".split(".")):
        problem = f"expected MODULE:FUNCTION, such as my_facts:extract, got {spec!r}"
        raise ValueError(one_line(problem))
    # It stays on the path, since the function may import its neighbours when it is called.
    if (folder := str(Path.cwd())) not in sys.path:
        sys.path.insert(0, folder)
    try:
        import_module(module)
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        if isinstance(error, ModuleNotFoundError) and f"{module}.".startswith(f"{error.name}."):
            advice = "leave out .py" if module.endswith(".py") else "start memock in its folder"
            raise ValueError(f"there is no module {module}; check the name, or {advice}") from None
        raise ValueError(f"importing {module} raised {_described(error)}") from error
    try:
        return pkgutil.resolve_name(spec)
    except AttributeError:
        # The repr has the file, which shows when another module has the same name.
        raise ValueError(one_line(f"{sys.modules[module]!r} has no {function}")) from None


def checked(function: OwnExtractor) -> Extractor:
    """It gives all of the function's facts, or else raises ExtractionError."""

    def extract(utterance: Utterance) -> list[Statement]:
        try:
            return _statements(function(utterance))
        except KeyboardInterrupt:
            raise
        except _Nonsense as error:
            raise ExtractionError(one_line(f"the extractor returned {error}")) from None
        except BaseException as error:  # sys.exit or pytest.fail would end a server's thread
            raise ExtractionError(f"the extractor raised {_described(error)}") from error

    return extract


def _statements(result: object) -> list[Statement]:
    if inspect.iscoroutine(result):
        result.close()  # or Python warns that it was never awaited
    if isinstance(result, set | frozenset):
        raise _Nonsense("a set, whose order changes from run to run; return a list")
    if isinstance(result, str | bytes | Mapping) or not isinstance(result, Iterable):
        raise _Nonsense(f"{_kind(result)}; return a list of facts, which may be empty")
    statements = []
    for index, item in enumerate(islice(result, _MOST_FACTS + 1)):
        try:
            statements.append(_statement(item))
        except _Nonsense as error:
            raise _Nonsense(f"an invalid fact at index {index}: {error}") from None
    if len(statements) > _MOST_FACTS:
        raise _Nonsense(f"more than {_MOST_FACTS:,} facts")
    return statements


def _statement(item: object) -> Statement:
    """A copy in plain types, which the function cannot change later."""
    fact = Statement(item) if isinstance(item, str) else item
    if not isinstance(fact, Statement):
        raise _Nonsense(f"it must be a Statement or a str, not {_kind(item)}")
    if not isinstance(fact.is_sole, bool):
        raise _Nonsense(f"is_sole must be a bool, not {_kind(fact.is_sole)}")
    given = {name: getattr(fact, name) for name in _OPTIONAL_TEXTS}
    return Statement(
        _text("sentence", fact.sentence),
        relation=_text("relation", fact.relation),
        is_sole=fact.is_sole,
        contradicts=_pairs(fact.contradicts),
        attributes=_attributes(fact.attributes),
        **{name: _text(name, value) for name, value in given.items() if value is not None},
    )


def _text(field: str, value: object) -> str:
    if not isinstance(value, str):
        raise _Nonsense(f"{field} must be a str, not {_kind(value)}")
    if not value.strip():
        raise _Nonsense(f"{field} is blank")
    if _UNSTORABLE.search(value):
        raise _Nonsense(f"{field} has a NUL or a lone surrogate")
    return "".join(value)  # str() would give an enum member's name


def _pairs(value: object) -> tuple[tuple[str, str], ...]:
    if not isinstance(value, list | tuple) or not all(
        isinstance(pair, list | tuple) and len(pair) == 2 for pair in value
    ):
        raise _Nonsense("contradicts must be a list of (relation, target) pairs")
    return tuple(
        (_text("a relation in contradicts", relation), _text("a target in contradicts", target))
        for relation, target in value
    )


def _attributes(value: object) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise _Nonsense(f"attributes must be a dict, not {_kind(value)}")
    try:
        return dict(parse_json(json.dumps(value, ensure_ascii=False).encode()))
    except (TypeError, ValueError, RecursionError) as error:
        raise _Nonsense(f"attributes cannot be stored as JSON: {error}") from None


def _kind(value: object) -> str:
    name = type(value).__name__
    return "None" if value is None else f"{'an' if name[0].lower() in 'aeiou' else 'a'} {name}"


def _described(error: BaseException) -> str:
    """Its type, its message with no credential, and the user's last line on the way to it."""
    trace = TracebackException.from_exception(error, lookup_lines=False)
    message = " ".join(_without_credentials(str(trace)).split())
    frames = [f for f in trace.stack if f.filename != __file__ and "importlib" not in f.filename]
    libraries = tuple(map(sysconfig.get_path, ("stdlib", "purelib")))
    own = [frame for frame in frames if not frame.filename.startswith(libraries)] or frames
    place = f" ({Path(own[-1].filename).name}:{own[-1].lineno})" if own else ""
    line = f"{type(error).__name__}{': ' * bool(message)}{message}{place}"
    return one_line(one_line(line), 400)  # the escapes of the first can lengthen it


def _without_credentials(text: str) -> str:
    secrets: dict[str, str] = {}
    for name, value in os.environ.items():
        found = [value] if is_secret_parameter(name) else _URL_PASSWORD.findall(value)
        secrets |= dict.fromkeys(found, f"${name}")
    return Redactor(secrets)(text)
