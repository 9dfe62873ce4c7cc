import os
from pathlib import Path

import pytest

ZEP = ["-H", "Authorization: Api-Key k"]
OPTIONS = {
    "zep-v4": ZEP,
    "zep-v3": ZEP,
    # These two slow routes are defined once, and the run for zep-v3 has them.
    "zep-v2": [*ZEP, "--exclude-path-regex=^/api/v2/graph"],
    # One tenant, or a scenario would delete in one project and read back in another.
    "emergence": ["-H", "Authorization: Bearer k", "-H", "X-Org-Id: o", "-H", "X-Project-ID: p"],
}


@pytest.mark.parametrize("api", OPTIONS)
def test_schemathesis_finds_nothing_with_every_check_and_phase_on(start, run, api):
    # Without --generate, most made-up ids would get no further than a 404.
    url = start(api_keys=("k",), generate=True).url
    done = run(
        *("schemathesis.cli", "run", f"{url}/_memock/openapi/{api}.json"),
        *("--checks=all", "--seed=1", "--max-examples=10", *OPTIONS[api]),
        SCHEMATHESIS_HOOKS="schemathesis_exceptions",
        PYTHONPATH=os.environ["PYTHONPATH"] + os.pathsep + str(Path(__file__).parent),
    )
    assert done.returncode == 0, done.stdout
    assert "\N{WHITE HEAVY CHECK MARK} Stateful" in done.stdout
