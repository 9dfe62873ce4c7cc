"""pydantic-ai's cassettes, which PyYAML writes with each JSON body under `parsed_body`."""

import json

import pytest
import yaml

from memock.schemas.documents import read_data
from memock.schemas.recordings.reading import calls_in

HEADERS = {"content-type": ["application/json"], "content-encoding": ["gzip"]}


@pytest.fixture
def cassette(write):
    def cassette(sent, reply):
        request = {"method": "POST", "uri": "https://api.getzep.com/api/v2/users"}
        interaction = {
            "request": request | {"headers": HEADERS} | sent,
            "response": {"status": {"code": 201}, "headers": HEADERS} | reply,
        }
        return write(yaml.dump({"interactions": [interaction], "version": 1}), "a.yaml")

    return cassette


def only_call(path):
    [(_, call)] = calls_in(read_data(path), path)
    return call


@pytest.mark.parametrize(
    "body",
    [
        {"id": "12e45", "v": "1.5e3", "at": "2025-01-31T10:00:00Z", "no": "no", "7": "007"},
        {"small": 1e-05, "large": 1e17, "whole": 1.0, "<<": "Zürich\n"},
        *([], {}, None, False, 0, "", "text"),
    ],
)
def test_a_parsed_body_is_the_json_that_was_sent(cassette, body):
    call = only_call(cassette({"parsed_body": body}, {"parsed_body": body}))
    assert json.loads(call.request.body) == json.loads(call.reply.body) == body


def test_a_timestamp_with_no_quotes_stays_as_it_is_written(cassette):
    path = cassette({}, {"parsed_body": ["2025-01-31T10:00:00.5Z", "2025-01-31"]})
    path.write_text(path.read_text().replace("'", ""))
    assert json.loads(only_call(path).reply.body) == ["2025-01-31T10:00:00.5Z", "2025-01-31"]


@pytest.mark.parametrize(
    ("reply", "body"),
    [({}, None), ({"body": None}, None), ({"parsed_body": None, "body": {"string": "7"}}, b"7")],
)
def test_with_no_parsed_body_the_plain_one_counts_if_it_was_recorded(cassette, reply, body):
    assert only_call(cassette({}, reply)).reply.body == body


def test_both_bodies_are_judged(audit, cassette):
    path = cassette({"parsed_body": {"user_id": 7}}, {"parsed_body": {"email": 7}})
    paths = {cause.finding.path for cause in audit(path).causes}
    assert paths >= {"request body $.user_id", "$.email"}
