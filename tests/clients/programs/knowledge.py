"""500 documents about a company, and what a graph should hold once it has read them."""

import httpx

KEY = {"Authorization": "Api-Key k"}
FIRST = ["Ada", "Ben", "Cleo", "Dev", "Eve", "Finn", "Gus", "Hana", "Ivo", "June"]
LAST = [f"{start}{end}" for start in "BCDFG" for end in ("ale", "ell", "ill", "olt", "unn")]
PEOPLE = [f"{first} {last}" for first in FIRST for last in LAST]
COMPANIES = ["Acme", "Globex", "Initech", "Hooli", "Umbrella"]
CITIES = ["Lisbon", "Oslo"]

FACTS = {
    **{f"{name} works at {COMPANIES[n % 5]}": 2021 for n, name in enumerate(PEOPLE)},
    **{f"{name} studied in {CITIES[n % 2]}.": 2015 for n, name in enumerate(PEOPLE)},
}
DOCUMENTS = [(fact, f"{year}-06-01T00:00:00Z") for fact, year in FACTS.items()]
LABELS = (
    dict.fromkeys(PEOPLE, "Person")
    | dict.fromkeys(COMPANIES, "Company")
    | dict.fromkeys(CITIES, "City")
)


def ingest(url, mode):
    control = f"{url}/_memock/ingest"
    httpx.post(control, json={"mode": mode}, headers=KEY).raise_for_status()


def check_graph(nodes, edges):
    assert len(DOCUMENTS) == 500
    assert sorted(edge.fact for edge in edges) == sorted(FACTS)
    assert sorted((node.name, node.labels) for node in nodes) == [
        (name, ["Entity", label]) for name, label in sorted(LABELS.items())
    ]
    assert {edge.name for edge in edges} == {"WORKS_AT", "STUDIED_IN"}
    ends = {uuid for edge in edges for uuid in (edge.source_node_uuid, edge.target_node_uuid)}
    assert ends == {node.uuid_ for node in nodes}
