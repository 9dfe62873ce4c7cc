import json

import pytest


class Person:
    """A user with one thread, made through the threads API."""

    def __init__(self, mock, user_id, **details):
        self.mock, self.id = mock, user_id
        self.graph = mock.ok("POST /v2/users", {"user_id": user_id, **details})["graph_uuid"]
        self.thread = mock.ok("POST /v2/threads", {"thread_id": user_id, "user_id": user_id})[
            "uuid"
        ]

    def says(self, *texts, role="user", **fields):
        messages = [{"role": role, "content": text, **fields} for text in texts]
        return self.mock.ok(f"POST /v2/threads/{self.id}/messages", {"messages": messages})

    def adds(self, data, **fields):
        kind = (
            {"data": data, "type": "text"}
            if isinstance(data, str)
            else {"data": json.dumps(data), "type": "json"}
        )
        return self.mock.ok("POST /v2/graph", {"user_id": self.id, **kind, **fields})

    def search(self, query="", scope="edges", **fields):
        body = {"user_id": self.id, "query": query, "scope": scope, **fields}
        return self.mock.ok("POST /v2/graph/search", body)[scope]

    def facts(self, query="", **fields):
        """Best first. With no query: understood, own words, asides, and each newest first."""
        return [edge["fact"] for edge in self.search(query, **fields)]

    def holding(self):
        """In the reverse order of `facts`."""
        return [edge["fact"] for edge in self.search(limit=50) if "invalid_at" not in edge][::-1]

    def context(self, template=""):
        return self.mock.ok(f"GET /v2/threads/{self.id}/context?template_id={template}")["context"]

    def nodes(self, **body):
        """By name."""
        return {n["name"]: n for n in self.mock.ok(f"POST /v2/graph/node/user/{self.id}", body)}

    def edges(self, **body):
        """By fact."""
        return {e["fact"]: e for e in self.mock.ok(f"POST /v2/graph/edge/user/{self.id}", body)}

    def asserts(self, source, relation, target, **fields):
        ends = {"source_node_name": source, "target_node_name": target}
        edge = {"fact": f"{source} {relation.lower()} {target}", "fact_name": relation}
        return self.mock.ok(
            "POST /v2/graph/add-fact-triple", {"user_id": self.id, **ends, **edge, **fields}
        )


@pytest.fixture
def person(mock):
    return lambda user_id, on=mock, **details: Person(on, user_id, **details)


@pytest.fixture
def ada(person):
    return person("ada", first_name="Ada", last_name="Byron")
