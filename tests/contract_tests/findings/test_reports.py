import json
import re
from dataclasses import replace
from datetime import UTC, datetime
from html.parser import HTMLParser
from importlib.metadata import version
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt
from werkzeug import Response

from memock.contract_tests.findings.files import check_distinct, check_writable
from memock.contract_tests.findings.reports import formats
from memock.contract_tests.findings.reports.markdown import as_markdown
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


def test_a_finding_quotes_its_request_and_the_object_that_is_wrong(service, editing, check):
    def edit(body):
        secrets = {"access_token": "s3cr3t-of-another-kind", "content": "s3cr3t-of-another-kind"}
        body["messages"][1] |= secrets | {"token_count": "9", "metadata": {"private": 1}}
        body["messages"][1]["role"] = "long " * 1000

    def change(request, response):
        editing(edit, ending="/memory")(request, response)
        response.headers.update({"X-Request-Id": "r1", "Set-Cookie": "id=s3cr3t"})

    before, report = datetime.now(UTC).replace(microsecond=0), check(service(change)).report
    document = json.loads(formats.as_json(report))
    assert before <= datetime.fromisoformat(document["date"]) <= datetime.now(UTC)
    assert document["memock_version"] == version("memock")
    request, response = (document["findings"][0][part] for part in ("request", "response"))
    assert request["url"].endswith("/api/v2/sessions/demo/memory")
    assert request["headers"] == {"Authorization": "Api-Key $ZEP_API_KEY"}
    assert (response["at"], response["headers"]["X-Request-Id"]) == ("$.messages[1]", "r1")
    quoted = json.loads(response["body"])
    assert (quoted["token_count"], quoted["metadata"], len(quoted["role"])) == ("9", "{...}", 83)
    for render in (formats.as_json, formats.as_junit, formats.as_html, as_markdown):
        text = render(report)
        assert ("s3cr3t" in text, "private" in text, "$.messages[1]" in text) == (
            False,
            False,
            True,
        )
        assert (document["date"] in text, version("memock") in text) == (True, True)


def test_in_markdown_a_reply_stays_text(service, editing, check):
    hostile = "``` ` </details> ![x](//host/x) @team | <b>\n# Title"
    change = editing(lambda body: body.update(facts=hostile), ending="/memory")
    text = as_markdown(check(service(change)).report)
    page = Page(MarkdownIt("commonmark").enable("table").render(text))
    assert page.tags.isdisjoint({"img", "a", "b", "h1", "details"})
    assert {"table", "pre"} <= page.tags
    assert json.dumps(hostile) in page.text


def test_the_markdown_of_a_run_that_all_went_wrong_fits_a_comment(service, editing, check):
    report = check(service(editing(lambda body: body.update(facts=1), ending="/memory"))).report
    [result] = report.results
    findings = tuple(replace(result.findings[0], cause=number) for number in range(1000))
    text = as_markdown(replace(report, results=(replace(result, findings=findings),)))
    assert (len(text) < 65_536, text.count("```") % 2, "does not fit" in text) == (True, 0, True)
