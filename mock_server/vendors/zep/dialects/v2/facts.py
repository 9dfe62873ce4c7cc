"""Facts, which is what zep-cloud 2's older routes call edges."""

from memock.mock_server.vendor_api import Call, Handlers, JsonObject
from memock.mock_server.vendors.zep import find
from memock.mock_server.vendors.zep.dialects.common import naming
from memock.mock_server.vendors.zep.dialects.common.rendering import OK
from memock.mock_server.vendors.zep.dialects.v2 import sessions
from memock.mock_server.vendors.zep.model.extraction import written_facts
from memock.mock_server.vendors.zep.model.graph import forgetting, walking
from memock.mock_server.vendors.zep.model.graph.filters import Filters
from memock.mock_server.vendors.zep.records import Fact

handlers = Handlers()


@handlers.of("getUserFacts")
@handlers.of("getGroupFacts")
def get_graph_facts(call: Call) -> JsonObject:
    facts = walking.items(call.db, Fact, naming.named_graph(call), Filters())
    return {"facts": [sessions.render_fact(fact) for fact in facts]}


@handlers.of("getSessionFacts")
def get_session_facts(call: Call) -> JsonObject:
    filters = Filters(min_rating=call.parameters["minRating"])
    facts = walking.facts_of(call.db, sessions.named_session(call), filters)
    return {"facts": [sessions.render_fact(fact) for fact in facts]}


@handlers.of("addSessionFacts")
def add_session_facts(call: Call) -> JsonObject:
    texts = [given["fact"] for given in call.body["facts"]]
    written_facts.add_to_thread(call, sessions.named_session(call), texts)
    return OK


@handlers.of("getFact")
def get_fact(call: Call) -> JsonObject:
    return {"fact": sessions.render_fact(_named_fact(call))}


@handlers.of("deleteFact")
def delete_fact(call: Call) -> JsonObject:
    forgetting.delete_edge(call.db, _named_fact(call))
    return OK


def _named_fact(call: Call) -> Fact:
    return find.part(call.db, Fact, call.parameters["fact_uuid"])
