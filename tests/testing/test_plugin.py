import re
import sys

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


def test_the_fixtures_of_a_class_or_module_are_redirected_and_their_data_is_copied(run_tests):
    source = """
import os, unittest

pytestmark = pytest.mark.memock(fixture={"zep": {"users": [{"user_id": "loaded"}]}})

def setup_module():
    assert add_user("module") == 201

class TestCase(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        assert (add_user("class"), os.environ["ZEP_API_KEY"]) == (201, "memock-placeholder")

    @classmethod
    def tearDownClass(cls):
        assert client.delete("https://api.getzep.com/api/v2/users/class").status_code == 200

    def test_one(self):
        assert list(map(add_user, ["loaded", "module", "class", "test"])) == [400, 400, 400, 201]

    test_two = test_one

@pytest.mark.memock(fixture={"zep": {"users": [{"user_id": "more"}]}}, seed=5)
def test_after_the_class(memock):
    assert list(map(add_user, ["module", "more", "class"])) == [400, 400, 201]
    assert (len(memock.requests), memock.state()["seed"]) == (3, 5)

class TestSloppy:
    def setup_class(cls):
        add_user(7)

    def test_sloppy(self):
        pass

@pytest.mark.memock(sead=1)
class TestMisspelt(TestSloppy):
    def test_again(self):
        pass
"""
    output = run_tests(source, ZEP_API_KEY="s3cret")
    assert " 4 passed, 3 errors in " in output
    assert re.search(r"teardown of TestSloppy.*\nmemock refused these calls:\n  400", output)
    assert output.count("\nmemock: the marker has no option sead") == 2


def test_a_class_with_a_test_that_is_not_on_the_mock_is_left_alone(run_tests):
    source = """
import os

class TestAll:
    def setup_class(cls):
        cls.key = os.environ["ZEP_API_KEY"]

    def test_it(self, memock):
        assert self.key == memock.api_key

class TestSome(TestAll):
    def test_it(self, memock):
        assert self.key == "s3cret"

    def test_other(self):
        assert os.environ["ZEP_API_KEY"] == "s3cret"
"""
    assert " 3 passed in " in run_tests(source, ZEP_API_KEY="s3cret")


@pytest.mark.parametrize("options", [(), ("-n1",)], ids=["alone", "xdist"])
@pytest.mark.sampled(1)
def test_the_guard_holds_for_the_whole_run(run_tests, write, options):
    write("[pytest]\nmemock_guard = true\nmemock_redirect = ini.example", "pytest.ini")
    write("import os\nassert os.environ['ZEP_API_KEY'] == 'memock-placeholder'", "conftest.py")
    source = """
import socket, subprocess, sys

def is_stopped(call, *args):
    with pytest.raises(OSError, match="memock_guard is on and no mock is active") as caught:
        call(*args)
    return "\\n" not in str(caught.value)

assert is_stopped(add_user, "at import")

@pytest.fixture(scope="session")
def wide():
    assert is_stopped(add_user, "u", "ini.example")

def test_with_a_mock(wide, memock):
    assert [add_user("u"), add_user("u", "ini.example")] == [201, 400]

def test_after_it():
    assert is_stopped(add_user, "u")
    with socket.socket() as client:  # pytest-socket has put the original method back
        assert is_stopped(client.connect, ("api.getzep.com", 443))

def test_a_child():
    program = "import urllib.request as r; r.urlopen('https://api.getzep.com')"
    child = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert "no mock is active" in child.stderr
"""
    output = run_tests(source, "-psocket", *options, ZEP_API_KEY="s3cret")
    assert [outcome for outcome, _ in outcomes(output)] == ["PASSED"] * 3


@pytest.mark.parametrize(
    ("setting", "message"),
    [("memock_guard=maybe", "expected true or false"), ("memock_redirect=ftp://x", "one host")],
)
def test_a_mistake_in_the_guards_settings_is_one_line(run, setting, message):
    done = run("pytest", "-o", "memock_guard=true", "-o", setting)
    assert (done.returncode, message in done.stderr, len(done.stderr.split("\n"))) == (4, True, 3)


def test_sockets_that_are_blocked_get_the_cause_and_the_cure(run_tests):
    source = """
def test_blocked(memock):
    pass

@pytest.mark.allow_hosts(["192.0.2.1"])
def test_loopback_is_not_allowed(memock):
    pass

@pytest.mark.allow_hosts(["127.0.0.1"])
def test_cured(memock):
    assert add_user("u") == 201
"""
    output = run_tests(source, "-psocket", "--disable-socket")
    assert [name for outcome, name in outcomes(output) if outcome == "PASSED"] == ["test_cured"]
    assert len(re.findall(r"(?m)^memock: the mock needs .* --allow-hosts=127.0.0.1$", output)) == 2


@pytest.mark.parametrize("is_command", [True, False])
def test_the_guard_outlasts_the_command_but_not_a_call_of_main(run, write, is_command):
    write("[pytest]\nmemock_guard = true", "pytest.ini")
    source = """
import atexit, os, socket

@atexit.register
def flush():
    print(os.environ["ZEP_API_KEY"])
    socket.getaddrinfo("api.getzep.com", 443)
"""
    test = str(write(source, "test_it.py"))
    ending = "import atexit; atexit._run_exitfuncs()"  # a fork would not
    main = f"import pytest, sys; sys.argv[1:] = {[test] * is_command}; pytest.main([{test!r}])"
    done = run("pytest", prelude=f"{main}; {ending}; sys.exit()", ZEP_API_KEY="s3cret")
    key, error = ("memock-placeholder", "no mock") if is_command else ("s3cret", "only reach loop")
    assert (done.stdout.split()[-1], error in done.stderr) == (key, True)


@pytest.mark.parametrize("guard", ["true", "false"])
@pytest.mark.sampled(1)
def test_under_memock_run_a_test_gets_its_hosts_and_the_rest_goes_to_its_mock(run, write, guard):
    source = """
import http.client, os

def test_with_the_fixture(memock):
    assert [add_user("u", "run.example"), add_user("u"), len(memock.requests)] == [201, 400, 2]
    outer = http.client.HTTPConnection(os.environ["ZEP_API_URL"].removeprefix("http://"))
    outer.request("GET", "/_memock/health")

def test_without():
    client.headers["Authorization"] = "Api-Key " + os.environ["ZEP_API_KEY"]
    assert [add_user("u", "run.example"), add_user("u")] == [201, 400]
"""
    test = write(PRELUDE + source, "test_it.py")
    command = (sys.executable, "-m", "pytest", "-o", f"memock_guard={guard}", test)
    done = run("memock", "run", "--api-key=k", "--redirect=run.example", "--", *command)
    assert (done.returncode, "memock got 2 calls" in done.stderr) == (0, True), done.stdout
