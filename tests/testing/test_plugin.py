import re

import pytest

PRELUDE = """
import httpx, pytest

client = httpx.Client(headers={"Authorization": "Api-Key x"})

def add_user(user_id, host="api.getzep.com"):
    return client.post(f"https://{host}/api/v2/users", json={"user_id": user_id}).status_code
"""


@pytest.fixture
def run_tests(run, write):
    def run_tests(source, *args, **options):
        path = write(PRELUDE + source, "test_it.py")
        return run("pytest", "-rA", "--tb=short", path, *args, **options).stdout

    return run_tests


def outcomes(output):
    return sorted(re.findall(r"(?m)^(PASSED|FAILED|ERROR) \S*::(\S+)", output))


def test_many_tests_on_2_workers_all_create_one_user(run_tests, exhaustive):
    count = 200 if exhaustive else 20
    source = f"""
@pytest.mark.parametrize("n", range({count}))
def test_it(memock, n):
    assert (add_user("u1"), len(memock.requests)) == (201, 1)
"""
    output = run_tests(source, "-n2")
    assert "2 workers" in output
    assert f" {count} passed in " in output


def test_nothing_heavy_is_imported_until_the_fixture_is_used(run_tests):
    source = """
import sys
HEAVY = {"flask", "faker", "cheroot", "jsonschema", "yaml", "requests", "schemathesis"}

def test_without(pytestconfig):
    assert pytestconfig.pluginmanager.has_plugin("memock")
    assert not HEAVY & sys.modules.keys()

def test_with(memock):
    assert "flask" in sys.modules
"""
    without_their_plugins = ("-pno:schemathesis", "-pno:faker")
    assert " 2 passed in " in run_tests(source, *without_their_plugins, is_fresh=True)


def test_strict_mode_fails_the_test_with_the_reason(run_tests):
    source = """
def test_swallowed(memock):
    add_user(7)

def test_failing_anyway(memock):
    assert add_user([]) == 201

def test_skipped(memock):
    add_user(7)
    pytest.skip()

@pytest.mark.memock(strict=False)
def test_lenient():
    assert add_user(7) == 400

@pytest.fixture
def sloppy_clean_up():
    yield
    add_user(None)

def test_in_teardown(sloppy_clean_up, memock):
    pass
"""
    output = run_tests(source)
    assert outcomes(output) == [
        ("ERROR", "test_in_teardown"),
        ("FAILED", "test_failing_anyway"),
        ("FAILED", "test_skipped"),
        ("FAILED", "test_swallowed"),
        ("PASSED", "test_in_teardown"),
        ("PASSED", "test_lenient"),
    ]
    assert len(re.findall(r"refused these calls:\n.*400 POST .*user_id", output)) >= 3
    assert "Captured memock call" in output


def test_markers_options_and_async_tests(run_tests):
    source = """
pytestmark = pytest.mark.memock(clock="2030-01-01", redirect="module.example")

@pytest.fixture
def early():
    return add_user("early")

def test_the_mock_starts_before_other_fixtures(early, memock):
    assert (early, memock.now.year) == (201, 2030)

@pytest.mark.memock(clock="2040-01-01", redirect=["test.example"])
def test_the_nearest_marker_wins_and_hosts_add_up(memock):
    assert memock.now.year == 2040
    assert [add_user(h, f"{h}.example") for h in ("ini", "module", "test")] == [201] * 3

@pytest.fixture
def anyio_backend():
    return "asyncio"

@pytest.mark.anyio
async def test_async(memock):
    async with httpx.AsyncClient(headers={"Authorization": "Api-Key x"}) as client:
        await client.get("https://api.getzep.com/api/v2/users/u")
    assert memock.requests[0].status == 404

@pytest.mark.memock(fixtures="data.yaml")
def test_misspelt():
    pass
"""
    output = run_tests(source, "--strict-markers", "-o", "memock_redirect=ini.example")
    assert " 3 passed, 1 error in " in output
    assert "the marker has no option fixtures; did you mean fixture?" in output
