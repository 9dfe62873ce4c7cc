"""Groups, which is what zep-cloud 2 calls standalone graphs."""

from memock.mock_server.vendor_api import Call, Handlers, JsonObject
from memock.mock_server.vendors.zep.dialects.common import naming
from memock.mock_server.vendors.zep.dialects.common.rendering import OK, graph_fields
from memock.mock_server.vendors.zep.dialects.wire import pick
from memock.mock_server.vendors.zep.model.resources import graphs
from memock.mock_server.vendors.zep.records import Graph

handlers = Handlers()


@handlers.of("addGroup")
def add_group(call: Call) -> JsonObject:
    return _group(call, graphs.create(call, call.body["group_id"], call.body, "group"))


@handlers.of("getGroup")
def get_group(call: Call) -> JsonObject:
    return _group(call, naming.named_graph(call))


@handlers.of("updateGroup")
def update_group(call: Call) -> JsonObject:
    return _group(call, graphs.update(call, naming.named_graph(call), call.body))


@handlers.of("deleteGroup")
def delete_group(call: Call) -> JsonObject:
    graphs.delete(call, naming.named_graph(call))
    return OK


@handlers.of("listGroups")
def list_groups(call: Call) -> JsonObject:
    found = graphs.listing(call.db, None).by("created_at", descending=True)
    page = found.page(call.parameters["pageNumber"], call.parameters["pageSize"])
    groups = [_group(call, graph) for graph in page]
    return {"groups": groups, "row_count": len(page), "total_count": found.count()}


def _group(call: Call, graph: Graph) -> JsonObject:
    ids = {"group_id": graph.graph_id, "external_id": graph.graph_id}
    return graph_fields(call, graph) | pick(graph, "fact_rating_instruction", **ids)
