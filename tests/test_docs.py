import inspect
import json
import re
import runpy
from pathlib import Path

import click
import pytest
import yaml

from memock import Memock, cli
from memock.contract_tests.findings.baseline.file import read_baseline
from memock.mock_server.memory.own_extractor import checked
from memock.schemas.contract import load_apis

ROOT = Path(__file__).parent.parent
DEFAULT_URL = "http://127.0.0.1:8765"
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]


def block(page, language):
    return re.search(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)[1]


def test_every_documented_curl_finds_data(start, shell):
    mock = start(specs=(ROOT / "examples/memory-api.yaml",))
    commands = [c for page in PAGES for c in re.findall(r"(?m)^curl .*", page.read_text())]
    assert len(commands) >= 2
    for command in commands:
        assert json.loads(shell(command.replace(DEFAULT_URL, mock.url) + " --fail"))


def test_the_generated_files_are_current():
    files = runpy.run_path(ROOT / "docs/generate.py")["files"]()
    assert files == {name: (ROOT / name).read_text() for name in files}


def test_the_documented_rules_are_the_real_ones(mock):
    rows = re.findall(
        r"(?m)^\| (.+?) \| (.+?) \| `([A-Z_]+)` \|",
        (ROOT / "docs/explanation/recall.md").read_text(),
    )
    assert len(rows) > 10
    for user_id, (said, fact, relation) in ((str(n), row) for n, row in enumerate(rows)):
        mock.ok("POST /v2/users", {"user_id": user_id, "first_name": "Ada"})
        mock.ok("POST /v2/graph", {"user_id": user_id, "type": "text", "data": said})
        [edge] = mock.ok("POST /v2/graph/search", {"user_id": user_id, "query": ""})["edges"]
        assert (edge["fact"], edge["name"]) == (fact, relation)


def table_under(heading):
    text = (ROOT / "docs/explanation/recall.md").read_text().partition(f"# {heading}\n")[2]
    rows = re.search(r"(?m)^\|-.*\n((?:\|.*\n)+)", text)[1].splitlines()
    return [row.strip("| ").split(" | ") for row in rows]


def edges_after(mock, user_id, *texts):
    mock.ok("POST /v2/users", {"user_id": user_id, "first_name": "Ada"})
    for text in texts:
        mock.ok("POST /v2/graph", {"user_id": user_id, "type": "message", "data": text})
    edges = mock.ok(f"POST /v2/graph/edge/user/{user_id}", {})
    return {edge["fact"]: "invalid_at" not in edge for edge in edges}


def test_the_documented_wordings_and_corrections_are_the_real_ones(mock):
    for number, (said, facts) in enumerate(table_under("Wording")):
        assert edges_after(mock, f"w{number}", said).keys() == set(facts.split("; "))
    for number, (earlier, later, fact) in enumerate(table_under("Corrections")):
        holds = edges_after(mock, f"c{number}", earlier, later)
        assert (holds[fact], list(holds.values()).count(False)) == (True, 1)


def test_the_documented_extractor_module_learns(start, write):
    page = "docs/guides/extractor.md"
    module, _, function = block(page, "sh").split()[-1].partition(":")
    source = re.search(rf"(?s)# {module}.py\n(.*?)```", (ROOT / page).read_text())[1]
    mock = start(empty=True, extractor=checked(runpy.run_path(write(source, "a.py"))[function]))
    mock.ok("POST /v2/users", {"user_id": "ada", "first_name": "Ada"})
    mock.ok("POST /v2/graph", {"user_id": "ada", "type": "text", "data": "Where is order #1042?"})
    [edge] = mock.ok("POST /v2/graph/edge/user/ada", {})
    assert edge["fact"] == "Ada asked about order #1042"


def test_the_documented_fixture_loads(start_with):
    mock = start_with(block("docs/reference/fixtures.md", "yaml"))
    assert mock.zep("support-1", "minRating=0.6").json()["facts"] == ["Ada lives in Lisbon"]
    assert mock.emergence("arr", "sales", "any").json()["memory_type"] == "glossary"


@pytest.mark.parametrize(
    ("command", "pages"),
    [
        ("serve", "reference/serving"),
        ("run", "reference/serving guides/redirect"),
        ("check", "guides/checking"),
        ("validate", "guides/traffic"),
        ("proxy", "guides/traffic"),
    ],
)
def test_every_option_is_documented(command, pages):
    text = "".join((ROOT / f"docs/{page}.md").read_text() for page in pages.split())
    parameters = cli.main.get_command(None, command).params
    options = (option for option in parameters if isinstance(option, click.Option))
    names = [name for option in options for name in (*option.opts, option.envvar or "")]
    assert [name for name in names if name.lower() not in text.lower()] == []


def test_all_of_the_test_kit_is_documented():
    text = "".join(
        (ROOT / "docs/guides" / page).read_text() for page in ("testing.md", "faults.md")
    )
    names = [name for name in dir(Memock) if not name.startswith("_")]
    names += [*inspect.signature(Memock).parameters, *inspect.signature(Memock().fail).parameters]
    assert [name for name in names if f"`{name}" not in text] == []


def test_the_nightly_workflow_runs_with_the_documented_baseline(start, run, tmp_path):
    steps = yaml.safe_load((ROOT / "examples/nightly-vendor-check.yml").read_text())["jobs"]["zep"]
    [nightly] = (step["run"] for step in steps["steps"] if "ZEP_API_KEY" in step.get("env", ()))
    record = block("docs/guides/baselines.md", "sh").splitlines()[0]
    url, quick = start().url, "--operation=getUserV4"
    for command in (record, nightly.removeprefix("exec ")):
        command = command.replace('"$GITHUB_STEP_SUMMARY"', "summary")
        done = run(*command.replace("https://api.getzep.com", url).split(), quick)
        assert done.returncode == 0, done.stdout + done.stderr
    assert (tmp_path / "cwd/summary").read_text().startswith("## memock check: conforms")


def test_the_documented_baseline_is_one(write):
    path = write(block("docs/guides/baselines.md", "json"), "baseline.json")
    assert read_baseline(path, may_be_new=False).records["getSessionMemory"].accepted


def test_every_behaviour_check_is_documented():
    source = "".join(path.read_text() for path in ROOT.glob("contract_tests/**/*.py"))
    text = "".join(
        (ROOT / "docs" / page).read_text()
        for page in ("reference/behaviours.md", "guides/baselines.md")
    )
    names = set(re.findall(r'Rule\(f?"([\w-]+)', source))
    assert len(names) > 20
    assert [name for name in names if f"`{name}" not in text] == []


def anchors(page):
    titles = re.findall(r"(?m)^#+ (.*)", page.read_text())
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def links(page):
    found = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text())
    return [((page.parent / name).resolve() if name else page, anchor) for name, anchor in found]


def test_links_lead_to_files_and_headings():
    every = [link for page in PAGES for link in links(page)]
    assert every
    assert [target for target, _ in every if not target.exists()] == []
    assert [link for link in every if link[1] and link[1] not in anchors(link[0])] == []


def test_the_index_lists_every_page():
    index = ROOT / "docs/index.md"
    assert {index, *(target for target, _ in links(index))} >= set(PAGES[1:])


def test_emergences_page_lists_its_routes():
    text = (ROOT / "docs/reference/emergence.md").read_text()
    assert [o.id for o in load_apis()["emergence"].operations if f"`{o.id}`" not in text] == []
