from langchain_community.memory.zep_cloud_memory import ZepCloudMemory


def test_the_memory_recalls_searches_and_clears(url, monkeypatch):
    monkeypatch.setenv("ZEP_API_URL", url)  # it takes no base URL
    memory = ZepCloudMemory(session_id="new", api_key="k", lastn=1)
    history = memory.chat_memory
    assert memory.load_memory_variables({}) == {"history": ""}

    memory.save_context({"input": "I live in Lisbon"}, {"output": "Lovely."}, {"topic": "home"})
    memory.save_context({"input": "The kettle is broken"}, {"output": "Oh dear."})
    facts = ["The user lives in Lisbon", "The user said that the kettle is broken"]
    assert history.zep_facts == facts
    assert history.zep_summary == ". ".join(facts) + "."
    recalled = memory.load_memory_variables({})["history"]
    assert ("lives in Lisbon" in recalled, recalled.endswith("ai: Oh dear.")) == (True, True)

    assert history.search("kettle", limit=1)[0].message.content == "The kettle is broken"
    at_home = history.search("kettle", {"where": {"jsonpath": '$[*] ? (@.topic == "home")'}})
    assert [result.message.content for result in at_home] == ["Lovely.", "I live in Lisbon"]
    memory.clear()
    assert history.messages == []
