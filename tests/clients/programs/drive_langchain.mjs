import assert from "node:assert/strict";
import { ZepClient } from "@getzep/zep-cloud";
import { ZepCloudMemory } from "@langchain/community/memory/zep_cloud";
import { ZepCloudRetriever } from "@langchain/community/retrievers/zep_cloud";
import { ZepCloudChatMessageHistory } from "@langchain/community/stores/message/zep_cloud";

const session = { apiKey: process.env.ZEP_API_KEY, sessionId: "one" };
const client = new ZepClient(session);
await client.user.add({ userId: "ada", firstName: "Ada" });
await client.memory.addSession({ sessionId: "one", userId: "ada" });

const memory = new ZepCloudMemory(session);
await memory.saveContext({ input: "I live in Lisbon" }, { output: "A fine city" });
assert.match((await memory.loadMemoryVariables({})).history, /lives in Lisbon/);

const history = new ZepCloudChatMessageHistory({ ...session, client, memoryType: "perpetual" });
await history.addUserMessage("I work at Acme");
assert.match((await history.getMessages())[0].content, /works at Acme/);

const [found] = await new ZepCloudRetriever({ ...session, topK: 1 }).invoke("Lisbon");
assert.equal(found.pageContent, "I live in Lisbon");
console.log("recalled");
