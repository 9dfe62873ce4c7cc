"""Another extractor or ranker takes the built-in one's place, and Zep's model does the rest."""

from memock.mock_server.memory.extraction import Statement
from memock.mock_server.memory.rankers.ranker import BuiltInRanker


def tell(mock, *texts):
    mock.ok("POST /v2/users", {"user_id": "ada", "first_name": "Ada"})
    for text in texts:
        mock.ok("POST /v2/graph", {"user_id": "ada", "type": "text", "data": text})
    return mock


def search(mock, query):
    return mock.ok("POST /v2/graph/search", {"user_id": "ada", "query": query})["edges"]


def test_an_extractor_decides_what_is_learnt(start):
    def extract(utterance):
        sentence = f"{utterance.speaker} is in {utterance.text}"
        yield Statement(
            sentence=sentence, subject=None, relation="IS_IN", target=utterance.text, is_sole=True
        )

    edges = search(tell(start(empty=True, extractor=extract), "Lisbon", "Porto"), "Ada")
    assert {(edge["fact"], edge["name"], bool(edge.get("invalid_at"))) for edge in edges} == {
        ("Ada is in Lisbon", "IS_IN", True),
        ("Ada is in Porto", "IS_IN", False),
    }


def test_no_built_in_rule_changes_what_an_extractor_says(start):
    fact = Statement("Ada works for Sam", relation="WORKS_AT", target="Sam", target_label="Person")
    [edge] = search(tell(start(empty=True, extractor=lambda _: [fact]), "x"), "Sam")
    assert edge["name"] == "WORKS_AT"


def test_a_ranker_decides_what_is_found(start):
    class Ranker(BuiltInRanker):
        def rank(self, corpus, query):
            return super().rank(corpus, query.replace("infusion", "tea"))

    for settings, first in [({}, "Ada lives in Lisbon"), ({"ranker": Ranker()}, "Ada likes tea")]:
        mock = tell(start(empty=True, **settings), "I like tea.", "I live in Lisbon.")
        assert search(mock, "infusion")[0]["fact"] == first
