import re

import pytest


def test_the_example_agent_recalls_across_threads(run_in, mock, pytestconfig):
    output = run_in("sdk4", pytestconfig.rootpath / "examples/agent.py", mock.url)
    assert output.splitlines()[-4:] == [
        "Agent: Try a mushroom risotto.",
        "",
        "Ada moved to Porto (true)",
        "Ada lives in Lisbon (no longer true)",
    ]


@pytest.mark.parametrize("page", ["README.md", "docs/reference/graphs.md"])
def test_a_pages_example_prints_what_it_says(run_in, mock, pytestconfig, page):
    text = (pytestconfig.rootpath / page).read_text()
    program = re.search(r"```python\n(.*?)```", text, re.DOTALL)[1]
    output = run_in("sdk4", "-c", program.replace("http://127.0.0.1:8765", mock.url))
    assert output == program.rpartition("  # ")[2]


def test_the_published_pins_are_the_tested_ones(pins, pytestconfig):
    page = (pytestconfig.rootpath / "docs/getting-started/clients.md").read_text()
    tested = {" ".join(names) for group in pins.values() for names in group.values()}
    assert set(re.findall(r"(?m)^\| `([^`]+\d)`", page)) == tested
