"""The guide's vendor is added to a copy of the package, as the guide says and by nothing else."""

import json
import shutil

import pytest
from guide_vendor import KEY, ROOT, block

RELEASED = ROOT / "tests/released/1e2afac"


def add(mock, text="I cycle"):
    body = {"user_id": "ada", "text": text}
    return mock.request("POST", "/v1/memories", json=body, headers=KEY).json()


def texts(mock):
    listed = mock.get("/v1/memories?user_id=ada", headers=KEY).json()
    return [memory["text"] for memory in listed["results"]]


def test_the_contract_alone_is_served_with_made_up_replies(package, acme_contract, serve):
    reply = serve("--empty").get("/v1/memories/m", headers=KEY)
    assert (reply.json()["text"] != "", reply.headers["X-Memock-Source"]) == (True, "generated")


def test_it_has_state_a_fixture_section_and_ids_that_emergence_has_too(acme, serve, write):
    both = block("yaml") + "emergence: {packs: [{name: demo}]}"
    mock = serve("--quiet", "--fixture", write(both))
    made = add(mock)
    assert mock.get(f"/v1/memories/{made['id']}", headers=KEY).json() == made
    assert mock.get("/v1/memories/m", headers=KEY).status_code == 404
    assert (texts(mock), texts(mock.workspace("w"))) == (
        ["Ada cycles to work", "I cycle"],
        ["Ada cycles to work"],
    )
    refused = mock.call("POST /_memock/fixtures", {"acme": {"memories": [{"user_id": "u"}]}})
    assert "acme.memories[0].text" in refused.json()["error"]

    def statuses():
        return [
            mock.call("GET /utils/context-packs/demo/memories").status_code,
            mock.get("/v1/memories?user_id=ada", headers=KEY).status_code,
        ]

    for name, expected in [
        ("listMemories", [503, 200]),
        ("emergence:listMemories", [503, 200]),
        ("acme:listMemories", [200, 503]),
    ]:
        mock.control("POST /reset")
        mock.control("POST /faults", {"operation": name, "status": 503})
        assert statuses() == expected
        journal = mock.control(f"GET /requests?operation={name}")["requests"]
        assert [entry["status"] for entry in journal] == [503]


@pytest.mark.sampled(0)
def test_it_is_checked_beside_a_baseline_from_before(acme, run, tmp_path):
    baseline, report = tmp_path / "baseline.json", tmp_path / "report.json"
    before = json.loads(shutil.copy(RELEASED / "baseline.json", baseline).read_text())
    names = ["listMemories", "acme:listMemories", "acme:addMemory", "acme:deleteMemory"]
    chosen = (f"--operation={name}" for name in [*names, "getMemory", "searchMemories"])
    recording = (f"--baseline={baseline}", "--update-baseline", f"--json={report}")
    done = run("memock", "check", "--require-all", *chosen, *recording)
    assert done.returncode == 0, done.stdout
    results = json.loads(report.read_text())["operations"]
    assert [r["verdict"] for r in results if r["api"] == "acme"] == ["conforms"] * 5
    after = json.loads(baseline.read_text())["operations"]
    changed = [name for name, entry in before["operations"].items() if after[name] != entry]
    assert changed == ["listMemories"]
    assert after["listMemories"]["judged"]["api"] == "emergence"
    assert after["listMemories"]["held"] == before["operations"]["listMemories"]["held"]
    assert {"acme:listMemories", "acme:addMemory"} <= after.keys()

    old_command = ("--operation=listMemories", f"--baseline={RELEASED / 'baseline.json'}")
    done = run("memock", "check", *old_command, f"--json={report}")
    assert done.returncode == 0, done.stdout
    assert [r["api"] for r in json.loads(report.read_text())["operations"]] == ["emergence"]


def test_older_data_opens_with_it_empty_and_follows_its_migration(acme, serve, stack, tmp_path):
    folder = tmp_path / "data"
    shutil.unpack_archive(RELEASED / "data-folder.zip", folder)
    mock = serve("--data", folder)
    before = json.loads((RELEASED / "snapshot.json").read_text())
    mock.workspace("restored").control("PUT /state", before)
    for opened in (mock, mock.workspace("restored")):
        assert (texts(opened), opened.ok("GET /v2/users/ada")["first_name"]) == ([], "Ada")
    add(mock)
    snapshot = mock.control("GET /state")
    stack.close()

    module = acme / "mock_server/vendors/acme/vendor.py"
    code = module.read_text().replace("text TEXT,", "text TEXT, kind TEXT,")
    code = code.replace("    text: str\n", "    text: str\n    kind: str | None = None\n")
    module.write_text(
        code.replace("TABLES = api.Tables(SQL, records=[Memory])\n", block("python", -1))
    )
    mock = serve("--data", folder)
    mock.workspace("restored").control("PUT /state", snapshot)
    for opened in (mock, mock.workspace("restored")):
        state = opened.control("GET /state")
        [row] = state["tables"]["acme_memory"]
        assert (row["text"], row["kind"], state["versions"]["acme"]) == ("I cycle", "fact", 2)


@pytest.mark.parametrize("command", [["serve", "--port=0"], ["check"]])
def test_a_route_of_another_vendor_is_an_error_at_start(acme_contract, run, command):
    text = acme_contract.read_text().replace("/v1/memories/{", "/api/v2/users/{")
    acme_contract.write_text(text)
    done = run("memock", *command)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "acme:getMemory and zep-v2:getUser both have the route GET /api/v2/users/" in done.stderr


def test_a_handler_with_a_mistyped_id_is_an_error_at_start(acme, run):
    module = acme / "mock_server/vendors/acme/vendor.py"
    module.write_text(module.read_text().replace('"addMemory"', '"addMemroy"'))
    done = run("memock", "serve", "--port=0")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "acme has a handler for addMemroy, but no such operation" in done.stderr


def test_its_data_is_refused_by_a_memock_that_lacks_it(acme, serve, run, stack, tmp_path):
    add(serve("--empty", "--data", tmp_path / "data"))
    stack.close()
    shutil.rmtree(acme / "schemas/acme")
    done = run("memock", "serve", "--port=0", "--data", tmp_path / "data", timeout=30)
    assert done.returncode == 1
    assert "has version 1 of acme's tables, and needs a newer memock" in done.stderr
