// To run these: npm install && memock run -- npm test
import { withMemock } from "memock";
import { expect, test } from "vitest";
import { startChat } from "./agent.js";

test("the agent recalls", () =>
  withMemock({ fixture: "ada.yaml" }, async () => {
    const say = await startChat("ada");
    expect(await say("What should I cook?")).toContain("Ada is vegetarian");
  }));

// These use the same client and the same ids at the same time, and do not meet.
test.concurrent.each(["Lisbon", "Porto", "Faro"])("the agent stores a home in %s", (city) =>
  withMemock({ fixture: "ada.yaml" }, async (mock) => {
    const say = await startChat("ada");
    expect(await say(`I live in ${city}`)).toContain(`Ada lives in ${city}`);

    const calls = await mock.requestsFor("thread.addMessages");
    expect(calls.map((call) => call.body.messages[0].content)).toEqual([`I live in ${city}`]);
  }),
);

test("nothing is recalled until it is ingested", () =>
  withMemock({ fixture: "ada.yaml", ingest: 30 }, async (mock) => {
    const say = await startChat("ada");
    expect(await say("I work at Acme")).not.toContain("Ada works at Acme");
    await mock.advance(30);
    expect(await say("Where do I work?")).toContain("Ada works at Acme");
  }));
