import json

import pytest
from click.testing import CliRunner

from memock.cli import main


@pytest.fixture
def validate():
    return lambda *args: CliRunner().invoke(
        main, ["validate", *map(str, args)], catch_exceptions=False
    )


@pytest.fixture
def har(write):
    return lambda *entries: write(json.dumps({"log": {"entries": entries}}), "traffic.har")


@pytest.fixture
def entry():
    """As a browser writes it. `content` overrides the parts of the reply's."""

    def entry(route="GET /api/v2/sessions/s/memory", reply=None, status=200, sent=None, **more):
        method, path = route.split()
        text = json.dumps({"messages": []} if reply is None else reply)
        content = {"mimeType": "application/json", "size": len(text), "text": text}
        request = {"method": method, "url": f"https://api.getzep.com{path}", "bodySize": 0}
        if sent is not None:
            text = sent if isinstance(sent, str) else json.dumps(sent)
            request |= {"postData": {"mimeType": "application/json", "text": text}, "bodySize": 1}

        def pairs(name):
            return [{"name": key, "value": value} for key, value in more.get(name, {}).items()]

        response = {"status": status, "content": content | more.get("content", {})}
        return {
            "request": request | {"headers": pairs("headers")},
            "response": response | {"headers": pairs("reply_headers")},
        }

    return entry
