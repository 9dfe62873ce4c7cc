import enum
import functools
import itertools
import json
import sys

import pytest

from memock import Statement, Utterance
from memock.mock_server.memory.extraction import ExtractionError
from memock.mock_server.memory.own_extractor import checked, load_extractor

SAID = Utterance("I like tea", "Ada")


def failure(function):
    with pytest.raises(ExtractionError) as caught:
        checked(function)(SAID)
    assert str(caught.value).isprintable()
    assert len(str(caught.value)) < 500
    return caught.value


def raising(error):
    def extract(utterance):
        yield "A fact"
        raise error

    return extract


def nested(depth):
    return functools.reduce(lambda inner, _: {"a": inner}, range(depth), {})


def test_a_function_gives_statements_or_sentences():
    full = Statement("Ada likes tea", subject="Ada", relation="LIKES", target="tea", is_sole=True)
    extract = checked(lambda utterance: iter([utterance.text, full]))
    assert extract(SAID) == [Statement("I like tea"), full]
    assert checked(lambda utterance: ())(SAID) == []


def test_a_fact_is_copied_into_plain_types():
    relation = enum.Enum("Relation", {"likes": "LIKES"}, type=str).likes
    attributes = {"cups": (1, 2)}
    given = Statement("s", relation=relation, contradicts=[["HATES", "tea"]], attributes=attributes)
    [fact] = checked(lambda utterance: [given])(SAID)
    attributes.clear()
    assert (str(fact.relation), fact.contradicts) == ("LIKES", (("HATES", "tea"),))
    assert fact.attributes == {"cups": [1, 2]}


async def later(utterance):
    return []


async def streamed(utterance):
    yield "A fact"


class Later:
    async def __call__(self, utterance):
        return []


@pytest.mark.parametrize(
    ("result", "cause"),
    [
        (None, "returned None; return a list"),
        ("A fact", "returned a str;"),
        ({"sentence": "A fact"}, "returned a dict;"),
        (Statement("A fact"), "returned a Statement;"),
        ({"A fact"}, "a set, whose order"),
        (["A fact", 7], "index 1: it must be a Statement or a str, not an int"),
        ([" \n"], "index 0: sentence is blank"),
        (itertools.repeat("A fact"), "more than 10,000 facts"),
    ],
)
def test_a_result_that_is_not_facts_is_an_error(result, cause):
    assert cause in str(failure(lambda utterance: result))


def test_a_coroutine_is_an_error():
    assert "returned a coroutine" in str(failure(lambda utterance: later(utterance)))


def test_an_invalid_field_is_named():
    texts = ("sentence", "subject", "subject_label", "relation", "target", "target_label")
    cases = {
        **dict.fromkeys(texts, (7, "", " ", "a\0", "\ud83d")),
        "is_sole": (None, "yes"),
        "contradicts": (None, "ab", ("IS", "it"), [("A",)], [("A", None)], [("", "b")]),
        "attributes": (
            *(None, [], {(1,): 1}, nested(70), nested(5000)),
            *({"a": value} for value in ({1}, float("nan"), "\ud83d", b"")),
        ),
    }
    pairs = [(field, value) for field, values in cases.items() for value in values]
    for field, value in [*pairs, ("sentence", None), ("relation", None)]:
        fact = Statement(**{"sentence": "A fact", field: value})
        assert f" {field} " in str(failure(lambda utterance, fact=fact: [fact]))


@pytest.mark.parametrize(
    "error", [KeyError("x"), SystemExit(3), pytest.fail.Exception("no"), ExtractionError("mine")]
)
def test_whatever_it_raises_is_named_and_chained(error):
    found, line = failure(raising(error)), raising.__code__.co_firstlineno + 3
    assert str(found).endswith(f"{type(error).__name__}: {error} (test_own_extractor.py:{line})")
    assert found.__cause__ is error


def test_the_place_is_in_the_users_code_and_not_in_a_library():
    assert "(test_own_extractor.py:" in str(failure(lambda utterance: json.loads(utterance.text)))


def test_any_message_fits_on_one_line():
    class Unprintable(Exception):
        def __str__(self):
            raise RuntimeError

    for error in (ValueError("a\r\nb\x1b\ud83d" * 1000), ValueError("\0" * 500), Unprintable()):
        assert type(error).__name__ in str(failure(raising(error)))


def test_ctrl_c_passes_through():
    with pytest.raises(KeyboardInterrupt):
        checked(raising(KeyboardInterrupt()))(SAID)


def test_credentials_of_the_environment_are_hidden(monkeypatch):
    extract = raising(ValueError("sk-0123456789abcd, hunter2 and Lisbon"))
    monkeypatch.setenv("LLM_API_KEY", "sk-0123456789abcdefgh")
    monkeypatch.setenv("DATABASE_URL", "postgres://ada:hunter2@localhost/db")
    monkeypatch.setenv("CITY", "Lisbon")
    assert "ValueError: $LLM_API_KEY, $DATABASE_URL and Lisbon (" in str(failure(extract))


@pytest.mark.parametrize("function", [later, streamed, Later(), functools.partial(later)])
def test_an_async_function_is_refused_at_the_start(function):
    with pytest.raises(ValueError, match="is async"):
        load_extractor(function)


@pytest.mark.parametrize("function", [lambda: [], lambda text, speaker: []])
def test_a_function_with_other_arguments_is_refused_at_the_start(function):
    with pytest.raises(ValueError, match="must take one argument"):
        load_extractor(function)


@pytest.fixture
def module(write, tmp_path, monkeypatch):
    """Write `my_facts.py` in the working directory."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    yield lambda source: write(source, "my_facts.py")
    sys.modules.pop("my_facts", None)


def test_a_module_is_found_in_the_working_directory(module):
    module("class Facts:\n    extract = staticmethod(lambda said: [said.speaker])")
    assert load_extractor("my_facts:Facts.extract")(SAID) == [Statement("Ada")]


@pytest.mark.parametrize(
    ("spec", "source", "cause"),
    [
        ("", "", "expected MODULE:FUNCTION"),
        ("my_facts.f", "", "expected MODULE:FUNCTION"),
        ("./my_facts.py:f", "", "expected MODULE:FUNCTION"),
        ("my_facts.py:f", "", "no module my_facts.py; .* leave out .py"),
        ("no_facts.here:f", "", "no module no_facts.here;"),
        ("my_facts:f", "", "my_facts.py'> has no f"),
        ("my_facts:f", "f = 7", "expected a function, got an int"),
        ("my_facts:f", "import my", r"raised ModuleNotFoundError: .*'my'.* \(my_facts.py:1\)"),
        ("my_facts:f", "\n''.x", r"raised AttributeError: .* \(my_facts.py:2\)"),
        ("my_facts:f", "def f(:", r"raised SyntaxError: .* \(my_facts.py, line 1\)$"),
        ("my_facts:f", "raise SystemExit", r"raised SystemExit \(my_facts.py:1\)"),
    ],
)
def test_a_function_that_cannot_be_loaded_gives_one_line(module, spec, source, cause):
    module(source)
    with pytest.raises(ValueError, match=f"^.*{cause}.*$"):
        load_extractor(spec)
