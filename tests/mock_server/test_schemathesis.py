import os
from pathlib import Path

import pytest


@pytest.mark.parametrize("api", ["zep-v4", "zep-v3", "zep-v2", "emergence"])
def test_schemathesis_finds_nothing_with_every_check_and_phase_on(start, run, api):
    # Without --generate, most made-up ids would get no further than a 404.
    url = start(api_keys=("k",), generate=True).url
    word = "Bearer" if api == "emergence" else "Api-Key"
    # These two slow routes are defined once for both APIs.
    skipped = ["--exclude-path-regex=^/api/v2/graph"] if api == "zep-v2" else []
    done = run(
        *("schemathesis.cli", "run", f"{url}/_memock/openapi/{api}.json"),
        *("-H", f"Authorization: {word} k", "--checks=all", "--seed=1", "--max-examples=10"),
        *skipped,
        SCHEMATHESIS_HOOKS="schemathesis_exceptions",
        PYTHONPATH=os.environ["PYTHONPATH"] + os.pathsep + str(Path(__file__).parent),
    )
    assert done.returncode == 0, done.stdout
    assert "\N{WHITE HEAVY CHECK MARK} Stateful" in done.stdout
