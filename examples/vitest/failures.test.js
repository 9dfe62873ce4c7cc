import { Memock } from "memock";
import { afterEach, beforeEach, expect, test } from "vitest";
import { startChat } from "./agent.js";

// Hooks suit tests that run one after another.
let mock, say;
beforeEach(async () => {
  mock = await Memock.start({ fixture: "ada.yaml" });
  say = await startChat("ada");
});
afterEach(() => mock.stop());

test("the agent answers while its memory refuses writes", async () => {
  await mock.fail({ operation: "thread.addMessages", status: 403 });
  expect(await say("What should I cook?")).toContain("Ada is vegetarian");
  expect(await mock.requestsFor("thread.addMessages")).toMatchObject([{ status: 403 }]);
});

test("a message that is too long is noticed, though the agent hides the error", async () => {
  await say("x".repeat(5000));
  // Without this line, stop() would fail the test.
  await expect(mock.verify()).rejects.toThrow("content");
});
