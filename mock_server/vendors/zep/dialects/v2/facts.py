"""Facts, which is what zep-cloud 2's older routes call edges."""

from memock.mock_server.exchange import Call
from memock.mock_server.vendor import Handlers
from memock.mock_server.zep.dialects import common, v2
from memock.mock_server.zep.model import finding, forgetting, walking, written_facts
from memock.mock_server.zep.model.filters import Filters
from memock.mock_server.zep.model.records import Fact
from memock.schemas.bundle import JsonObject

handlers = Handlers()


@handlers.of("getUserFacts")
@handlers.of("getGroupFacts")
def get_graph_facts(call: Call) -> JsonObject:
    facts = walking.items(call.db, Fact, common.named_graph(call), Filters())
    return {"facts": [v2.render_fact(fact) for fact in facts]}


@handlers.of("getSessionFacts")
def get_session_facts(call: Call) -> JsonObject:
    filters = Filters(min_rating=call.parameters["minRating"])
    facts = walking.facts_of(call.db, v2.named_session(call), filters)
    return {"facts": [v2.render_fact(fact) for fact in facts]}


@handlers.of("addSessionFacts")
def add_session_facts(call: Call) -> JsonObject:
    texts = [given["fact"] for given in call.body["facts"]]
    written_facts.add_to_thread(call, v2.named_session(call), texts)
    return common.OK


@handlers.of("getFact")
def get_fact(call: Call) -> JsonObject:
    return {"fact": v2.render_fact(_named_fact(call))}


@handlers.of("deleteFact")
def delete_fact(call: Call) -> JsonObject:
    forgetting.delete_edge(call.db, _named_fact(call))
    return common.OK


def _named_fact(call: Call) -> Fact:
    return finding.part(call.db, Fact, call.parameters["fact_uuid"])
