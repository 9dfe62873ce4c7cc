"""The threads API: batches, templates and the project's settings."""

from dataclasses import replace

from memock.contract_tests.checks.behaviours.lifecycle import OwnObject, change, create, remove
from memock.contract_tests.checks.behaviours.read_back import Written
from memock.contract_tests.checks.plan import story
from memock.contract_tests.client.client import Client
from memock.contract_tests.findings.exchange import Exchange
from memock.contract_tests.vendors.zep import stories
from memock.contract_tests.vendors.zep.stories import EPISODE, resource_before_v4
from memock.contract_tests.vendors.zep.v3_stories import new_graph, new_thread

_BATCH = replace(resource_before_v4("Batch", create="createBatch"), mark_field="metadata.name")
_TEMPLATE = resource_before_v4("Template", create="createTemplate")


def _draft(client: Client) -> OwnObject:
    graph = new_graph(client)
    batch, made = create(client, _BATCH, {}, metadata={"name": client.ledger.new_name()})
    stories.check_listed(client, made, "listBatches", "$.batches")
    item = {"type": "graph_episode", "data": EPISODE, "data_type": "text", **graph.ids}
    wanted = {"$.items[*].graph_id": [graph.id], "$.items[*].kind": ["graph_episode"]}
    stories.set_and_see(client, "addBatchItems", "listBatchItems", batch.ids, wanted, items=[item])
    return batch


@story("createBatch getBatch listBatches addBatchItems listBatchItems deleteBatch")
def _batch(client: Client) -> None:
    remove(client, _draft(client))


@story("processBatch")
def _processing(client: Client) -> None:
    stories.process(client, _draft(client), "processBatch")


@story("createTemplate getTemplate listTemplates updateTemplate deleteTemplate")
def _template(client: Client) -> None:
    thread = new_thread(client)
    said = [{"role": "user", "content": stories.LINES[0]}]
    client.write("addThreadMessages", thread.ids, messages=said)

    def context(template_id: str) -> Exchange:
        return client.call("getThreadContext", thread.ids, template_id=template_id)

    stories.check_template(
        client, _TEMPLATE, "updateTemplate", ("listTemplates", "$.templates"), context
    )


def _add_and_delete(client: Client, kind: str) -> None:
    stories.set_instructions(client, f"add{kind}", f"list{kind}", {})
    before = client.ok(f"list{kind}", {})
    deleted = client.write(f"delete{kind}", {})
    holds, rule = client.ok(f"list{kind}", {}).body != before.body, Written(deleted).rule
    client.expect(rule, holds, deleted, "", "the instructions to go", "no change")


@story("updateProject addInstructions deleteInstructions")
def _settings(client: Client) -> None:
    change(
        client, "updateProject", "getProject", {}, at="$.project", default_time_zone="Europe/Lisbon"
    )
    _add_and_delete(client, "Instructions")


@story("addCustomInstructions deleteCustomInstructions")
def _custom_instructions(client: Client) -> None:
    _add_and_delete(client, "CustomInstructions")


@story("setSteering")
def _steering(client: Client) -> None:
    stories.set_steering(client, "setSteering", "getSteering", {})


STORIES = [_batch, _processing, _template, _settings, _custom_instructions, _steering]
