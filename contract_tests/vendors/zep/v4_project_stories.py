"""Zep's v4 API: batches, templates and the project's settings."""

from memock.contract_tests.checks.behaviours.lifecycle import OwnObject, change, create, remove
from memock.contract_tests.checks.plan import story
from memock.contract_tests.client.client import Client
from memock.contract_tests.findings.exchange import Exchange
from memock.contract_tests.vendors.zep import stories
from memock.contract_tests.vendors.zep.stories import EPISODE
from memock.contract_tests.vendors.zep.v4_stories import ITEMS, new_graph, new_message, v4_resource

_BATCH = v4_resource("Batch", mark_field="metadata.name")
_TEMPLATE = v4_resource("Template", mark_field="name")


def _draft(client: Client) -> OwnObject:
    graph = new_graph(client)
    batch, made = create(client, _BATCH, {}, metadata={"name": client.ledger.new_name()})
    stories.check_listed(client, made, "listBatchesV4", ITEMS)
    item = {"type": "graph_episode", "data": EPISODE, "data_type": "text", **graph.ids}
    wanted = {f"{ITEMS}[*].graph_uuid": [graph.id], f"{ITEMS}[*].type": ["graph_episode"]}
    stories.set_and_see(
        client, "addBatchItemsV4", "listBatchItemsV4", batch.ids, wanted, items=[item]
    )
    return batch


@story("createBatchV4 getBatchV4 listBatchesV4 addBatchItemsV4 listBatchItemsV4 deleteBatchV4")
def _batch(client: Client) -> None:
    remove(client, _draft(client))


@story("processBatchV4")
def _processing(client: Client) -> None:
    stories.process(client, _draft(client), "processBatchV4")


@story("createTemplateV4 getTemplateV4 listTemplatesV4 updateTemplateV4 deleteTemplateV4")
def _template(client: Client) -> None:
    ids = new_message(client)

    def context(uuid: str) -> Exchange:
        return client.call("getThreadContextV4", ids, template_uuid=uuid)

    stories.check_template(
        client, _TEMPLATE, "updateTemplateV4", ("listTemplatesV4", ITEMS), context
    )


@story("updateProjectV4 setProjectOntologyV4 setProjectInstructionsV4")
def _settings(client: Client) -> None:
    change(client, "updateProjectV4", "getProjectV4", {}, default_time_zone="Asia/Tokyo")
    stories.set_ontology(client, "setProjectOntologyV4", "getProjectOntologyV4", {})
    client.ok("setProjectOntologyV4", {})
    stories.set_instructions(client, "setProjectInstructionsV4", "getProjectInstructionsV4", {})
    client.ok("setProjectInstructionsV4", {})


@story("setProjectCustomInstructionsV4")
def _custom_instructions(client: Client) -> None:
    write, read = "setProjectCustomInstructionsV4", "getProjectCustomInstructionsV4"
    stories.set_instructions(client, write, read, {})
    client.ok(write, {})


@story("setProjectSteeringV4")
def _steering(client: Client) -> None:
    stories.set_steering(client, "setProjectSteeringV4", "getProjectSteeringV4", {})


STORIES = [_batch, _processing, _template, _settings, _custom_instructions, _steering]
