"""zep-cloud 3's project, its context templates and its instructions for summaries."""

from memock.mock_server.vendor_api import Call, Handlers, JsonObject
from memock.mock_server.vendors.zep import find
from memock.mock_server.vendors.zep.dialects.common import naming
from memock.mock_server.vendors.zep.dialects.common.rendering import OK
from memock.mock_server.vendors.zep.dialects.wire import wire
from memock.mock_server.vendors.zep.model.configuration import instructions, project, templates
from memock.mock_server.vendors.zep.records import Template

handlers = Handlers()


@handlers.of("getProject")
def get_project(call: Call) -> JsonObject:
    details = project.details(call)
    names = ("uuid", "name", "default_time_zone", "created_at")
    return {"project": wire(**{name: details.get(name) for name in names})}


@handlers.of("updateProject")
def update_project(call: Call) -> JsonObject:
    project.update(call, call.body)
    return get_project(call)


@handlers.of("listInstructions")
def list_instructions(call: Call) -> JsonObject:
    graph = naming.graph_in(call, dict(call.parameters))
    return {"instructions": instructions.in_effect(call.db, graph)}


@handlers.of("addInstructions")
def add_instructions(call: Call) -> JsonObject:
    for graph in naming.listed_graphs(call):
        instructions.add(call.db, graph, call.body["instructions"])
    return OK


@handlers.of("deleteInstructions")
def delete_instructions(call: Call) -> JsonObject:
    for graph in naming.listed_graphs(call):
        instructions.remove(call.db, graph, call.body.get("instruction_names") or ())
    return OK


@handlers.of("createTemplate")
def create_template(call: Call) -> JsonObject:
    return _template(templates.create(call, call.body["template_id"], call.body["template"]))


@handlers.of("getTemplate")
def get_template(call: Call) -> JsonObject:
    return _template(_named_template(call))


@handlers.of("updateTemplate")
def update_template(call: Call) -> JsonObject:
    return _template(templates.update(call, _named_template(call), None, call.body["template"]))


@handlers.of("deleteTemplate")
def delete_template(call: Call) -> JsonObject:
    templates.delete(call, _named_template(call))
    return OK


@handlers.of("listTemplates")
def list_templates(call: Call) -> JsonObject:
    return {"templates": [_template(t) for t in templates.listing(call.db, None) if t.name]}


def _named_template(call: Call) -> Template:
    return find.template(call, call.parameters["template_id"])


def _template(template: Template) -> JsonObject:
    return wire(uuid=template.uuid, template_id=template.name, template=template.text)
