import assert from "node:assert/strict";
import { Zep, ZepClient } from "@getzep/zep-cloud";

const zep = new ZepClient({ apiKey: "k", baseUrl: process.argv[2] });

await zep.user.add({ userId: "ada", firstName: "Ada" });
for (const [threadId, content] of [["one", "I live in Lisbon"], ["two", "I moved to Porto"]]) {
  await zep.thread.create({ threadId, userId: "ada" });
  await zep.thread.addMessages(threadId, { messages: [{ role: "user", name: "Ada", content }] });
}
assert.match((await zep.thread.getUserContext("one")).context, /Ada moved to Porto/);

const { edges } = await zep.graph.search({ userId: "ada", query: "Where do I live?" });
assert.deepEqual(
  edges.map((edge) => [edge.fact, Boolean(edge.invalidAt)]),
  [["Ada moved to Porto", false], ["Ada lives in Lisbon", true]],
);

// Cutting a string can leave half of an emoji.
await zep.thread.addMessages("two", { messages: [{ role: "user", content: "Bye 👋".slice(0, 5) }] });
assert.equal((await zep.thread.get("two", { lastn: 1 })).messages[0].content, "Bye \uFFFD");

await zep.user.delete("ada");
await assert.rejects(zep.user.get("ada"), Zep.NotFoundError);
console.log("recalled");
