"""Zep's v4 API: batches, templates and the project's settings."""

from memock.contract_tests.checks.behaviours.lifecycle import (
    OwnObject,
    Resource,
    change,
    create,
    remove,
)
from memock.contract_tests.checks.plan import story
from memock.contract_tests.client.client import Client
from memock.contract_tests.findings.exchange import Exchange
from memock.contract_tests.vendors.zep import stories
from memock.contract_tests.vendors.zep.stories import EPISODE
from memock.contract_tests.vendors.zep.v4_stories import GRAPH, ITEMS, new_thread

_BATCH = Resource(
    noun="batch",
    create="createBatchV4",
    delete="deleteBatchV4",
    read="getBatchV4",
    id_name="batch_uuid",
    id_field="uuid",
    mark_field="metadata.name",
)
_TEMPLATE = Resource(
    noun="template",
    create="createTemplateV4",
    delete="deleteTemplateV4",
    read="getTemplateV4",
    id_name="template_uuid",
    id_field="uuid",
    mark_field="name",
)


def _draft(client: Client) -> OwnObject:
    graph, _ = create(client, GRAPH, {}, name=client.ledger.new_name())
    batch, _ = create(client, _BATCH, {}, metadata={"name": client.ledger.new_name()})
    item = {"type": "graph_episode", "data": EPISODE, "data_type": "text", **graph.ids}
    wanted = {f"{ITEMS}[*].graph_uuid": [graph.id], f"{ITEMS}[*].type": ["graph_episode"]}
    stories.set_and_see(
        client, "addBatchItemsV4", "listBatchItemsV4", batch.ids, wanted, items=[item]
    )
    return batch


@story("createBatchV4 getBatchV4 addBatchItemsV4 listBatchItemsV4 deleteBatchV4")
def _batch(client: Client) -> None:
    remove(client, _draft(client))


@story("processBatchV4")
def _processing(client: Client) -> None:
    stories.process(client, _draft(client), "processBatchV4")


@story("createTemplateV4 getTemplateV4 updateTemplateV4 deleteTemplateV4")
def _template(client: Client) -> None:
    thread, _ = new_thread(client)

    def context(uuid: str) -> Exchange:
        return client.call("getThreadContextV4", thread.ids, template_uuid=uuid)

    stories.tell_of_template(client, _TEMPLATE, "updateTemplateV4", context)


@story("updateProjectV4 setProjectOntologyV4 setProjectInstructionsV4")
def _settings(client: Client) -> None:
    change(client, "updateProjectV4", "getProjectV4", {}, default_time_zone="Asia/Tokyo")
    for name, wanted, values in (
        ("Ontology", stories.TYPE_NAMES, stories.ONTOLOGY),
        ("Instructions", stories.INSTRUCTION_NAMES, {"instructions": stories.INSTRUCTIONS}),
    ):
        stories.set_and_see(
            client, f"setProject{name}V4", f"getProject{name}V4", {}, wanted, **values
        )
        client.ok(f"setProject{name}V4", {})


STORIES = [_batch, _processing, _template, _settings]
