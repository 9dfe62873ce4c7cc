import json
import re
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from werkzeug import Response

from memock.contract_tests.findings.files import check_distinct, check_writable
from memock.contract_tests.findings.reports import formats
from memock.contract_tests.findings.results import UsageError

FIXTURE = "zep: {users: [{user_id: u, threads: [{thread_id: t}]}]}"
MARKUP = '<script>alert("&")</script>]]>'


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.attributes, self.text = set(), set(), ""
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attributes)

    def handle_data(self, data):
        self.text += data


def test_every_form_tells_the_same_story(service, editing, command, write, tmp_path):
    change = editing(lambda body: body.update(facts=f"{MARKUP}\x00\x1b\ud800\uffff", new=1))
    operations = [f"--operation={name}" for name in ("getSessionMemory", "getUser", "getTaskV4")]
    reports = ["--junit=out/r.xml", "--json=out/r.json", "--html=out/r.html"]
    done = command(
        service(change, fixtures=(write(FIXTURE),)),
        "--api=zep-v2",
        "--api=zep-v4",
        *operations,
        *reports,
    )
    out = tmp_path / "cwd/out"
    assert done.returncode == 1
    assert re.findall(r"(?m)^\[\d/3\] (.+?) +zep", done.stdout) == [
        "drift",
        "conforms",
        "not exercised",
    ]

    document = json.loads((out / "r.json").read_text())
    drift, note = document["findings"]
    assert (document["result"], document["exit_code"], note["level"]) == ("drift", 1, "note")
    assert document["counts"] == {"conforms": 1, "drift": 1, "not exercised": 1}
    assert drift | {"seen": "", "curl": "", "request": "", "response": "", "id": ""} == {
        "id": "",
        "request": "",
        "response": "",
        "acceptance": None,
        "operation": "getSessionMemory",
        "also_in": [],
        "level": "drift",
        "check": "type",
        "path": "$.facts",
        "expected": "a list or null",
        "seen": "",
        "evidence": "documented",
        "status": 200,
        "curl": "",
    }
    assert drift["seen"].startswith(json.dumps(MARKUP)[:-1])

    [suite] = ElementTree.parse(out / "r.xml").getroot()
    assert [suite.get(name) for name in ("tests", "failures", "errors", "skipped")] == list("3101")
    failure = suite.find("testcase[@name='getSessionMemory']/failure").text

    page = Page((out / "r.html").read_text())
    assert page.tags.isdisjoint({"script", "link", "img"})
    assert page.attributes.isdisjoint({"src", "href"})
    for text in (done.stdout, failure, page.text):
        assert [
            name for name in ("path", "expected", "seen", "curl") if drift[name] not in text
        ] == []
        assert "\x1b" not in text


def test_an_inconclusive_run_is_not_green_in_junit(service, check):
    report = check(service(lambda *_: Response("", 401))).report
    [suite] = ElementTree.fromstring(formats.as_junit(report))
    assert "credential was refused" in suite.find("testcase/error").get("message")


def test_a_report_that_cannot_be_written_is_refused_before_any_request(service, command, write):
    deployment = service()
    done = command(deployment, "--api=zep-v2", f"--html={write('a file')}/r.html")
    assert (done.returncode, done.stderr.count("\n"), deployment.seen) == (2, 1, [])


def test_a_report_cannot_replace_a_folder_or_the_baseline(tmp_path):
    with pytest.raises(UsageError, match="is a folder"):
        check_writable(tmp_path)
    with pytest.raises(UsageError, match="named for two files"):
        check_distinct([tmp_path / "b.json", tmp_path / "x/../b.json"])
