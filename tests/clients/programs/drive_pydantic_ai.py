import asyncio

import zep_pydantic_ai as zp
from pydantic_ai import Agent
from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart
from pydantic_ai.models.function import FunctionModel
from zep_cloud.client import AsyncZep


def test_an_agent_recalls_in_one_thread_what_was_said_in_another(url):
    seen = {}

    def model(messages, info):
        """Searches once, and notes all that it is shown."""
        seen.update(
            {part.part_kind: getattr(part, "content", "") for m in messages for part in m.parts}
        )
        if messages[-1].parts[-1].part_kind == "tool-return":
            return ModelResponse([TextPart("Noted.")])
        return ModelResponse([ToolCallPart(info.function_tools[0].name, {"query": "dinner"})])

    async def main():
        zep = AsyncZep(api_key="k", base_url=f"{url}/api/v4")
        user = await zp.create_user(zep, first_name="Ada", last_name="Byron")
        for text in ("I am vegetarian.", "What should I cook?"):
            seen.clear()
            thread = await zp.create_thread(zep, user_uuid=user.uuid_)
            deps = zp.ZepDeps(
                client=zep,
                user_uuid=user.uuid_,
                thread_uuid=thread.uuid_,
                graph_uuid=user.graph_uuid,
                first_name="Ada",
                last_name="Byron",
            )
            agent = Agent(
                FunctionModel(model),
                deps_type=zp.ZepDeps,
                capabilities=zp.zep_capabilities(deps),
                tools=[zp.create_zep_search_tool()],
            )
            await agent.run(text, deps=deps)
        return (await zep.thread.list_messages(thread.uuid_, order="asc")).items

    stored = asyncio.run(main())
    assert "  - Ada is vegetarian (" in seen["system-prompt"]
    assert "Ada is vegetarian" in seen["tool-return"]
    assert [message.content for message in stored] == ["What should I cook?", "Noted."]
