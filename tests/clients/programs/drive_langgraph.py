import asyncio

import zep_langgraph as zl
from langchain_core.messages import AIMessage, HumanMessage
from langgraph.graph import START, MessagesState, StateGraph
from zep_cloud.client import AsyncZep, Zep


def test_a_graph_recalls_in_one_thread_what_was_said_in_another(url):
    async def main():
        zep = AsyncZep(api_key="k", base_url=f"{url}/api/v4")
        user = await zl.create_user(zep, first_name="Ada", last_name="Byron")

        async def chat(text):
            thread_uuid = (await zl.create_thread(zep, user_uuid=user.uuid_)).uuid_

            async def respond(state):
                await zl.persist_messages(zep, thread_uuid=thread_uuid, messages=state["messages"])
                prompt = await zl.build_system_message(zep, thread_uuid=thread_uuid)
                return {"messages": [AIMessage(prompt.content)]}

            graph = StateGraph(MessagesState).add_node(respond).add_edge(START, "respond").compile()
            return (await graph.ainvoke({"messages": [HumanMessage(text)]}))["messages"][-1].content

        await chat("I am vegetarian.")
        assert "  - Ada is vegetarian (" in await chat("What should I cook?")
        tool = zl.create_graph_search_tool(zep, graph_uuid=user.graph_uuid)
        for scope in ("edges", "nodes", "episodes", "thread_summaries", "auto"):
            assert "vegetarian" in await tool.ainvoke({"query": "dinner", "scope": scope})

    asyncio.run(main())


def test_the_store_finds_what_was_put(url):
    options = {"api_key": "k", "base_url": f"{url}/api/v4"}
    zep = Zep(**options)
    graph_uuid = zl.create_user_sync(zep, first_name="Ada").graph_uuid
    store = zl.ZepStore(
        AsyncZep(**options), sync_zep_client=zep, graph_uuid=graph_uuid, merge_backing_search=False
    )
    store.put(("notes",), "drink", {"favourite": "green tea"})
    [found] = store.search(("notes",), query="tea")
    assert "green tea" in found.value["fact"]
