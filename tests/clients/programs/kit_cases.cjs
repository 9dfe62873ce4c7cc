// The kit's behaviour under node:test. It runs under `memock run --api-key`.
const assert = require("node:assert/strict");
const { execFile, execFileSync } = require("node:child_process");
const { once } = require("node:events");
const { writeFileSync } = require("node:fs");
const http = require("node:http");
const { test } = require("node:test");
const { pathToFileURL } = require("node:url");
const { promisify } = require("node:util");
const { SHARE_ENV, Worker } = require("node:worker_threads");
const { Memock, withMemock } = require("memock");

const ADA = { zep: { users: [{ user_id: "ada", first_name: "Ada" }] } };
const headers = { Authorization: `Api-Key ${process.env.ZEP_API_KEY}` };

function zep(path, body, base = "https://api.getzep.com") {
  const method = body ? "POST" : "GET";
  return fetch(`${base}/api/v2${path}`, { method, headers, body: JSON.stringify(body) });
}

const statusOf = async (...args) => (await zep(...args)).status;
const paths = async (mock) => (await mock.requests()).map(({ path }) => path.split("/").pop());

test("a workspace is empty, has a fixed clock, and ends with its test", async () => {
  const ended = await withMemock(async (mock) => {
    assert.equal(await statusOf("/users/demo"), 404);
    assert.deepEqual(await mock.now(), new Date("2025-01-01"));
    return mock;
  });
  assert.equal(await ended.run(() => statusOf("/users/demo")), 410);
  await assert.rejects(ended.requests(), /has ended/);
  assert.equal(await statusOf("/users/demo"), 200);
});

test("tests that overlap keep their own calls, and their children's", async () => {
  const program = (name) =>
    `require("https").get("https://api.getzep.com/api/v2/users/${name}", ${JSON.stringify({ headers })}, (r) => r.resume())`;
  const overlapping = (name) =>
    withMemock(async (mock) => {
      await promisify(execFile)(process.execPath, ["-e", program(`${name}-child`)]);
      await zep(`/users/${name}`);
      await zep(`/users/${name}-variable`, undefined, process.env.ZEP_API_URL);
      await once(new Worker(program(`${name}-thread`), { eval: true }), "exit");
      await once(new Worker(program(`${name}-shared`), { eval: true, env: SHARE_ENV }), "exit");
      assert.deepEqual(
        await paths(mock),
        ["-child", "", "-variable", "-thread", "-shared"].map((ending) => name + ending),
      );
      for (const env of [undefined, Object.create(process.env)]) {
        const seen = execFileSync("printenv", ["MEMOCK_URL", "ZEP_API_URL"], { env });
        assert.equal(String(seen), `${mock.url}\n`.repeat(2));
      }
    });
  await Promise.all(["a", "b"].map(overlapping));
});

test("a call outside any scope goes to the one open workspace, or is stopped", async () => {
  const first = await Memock.start();
  await zep("/users/alone");
  const second = await Memock.start();
  await assert.rejects(zep("/users/lost"), ({ cause }) => /2 workspaces are open/.test(cause));
  await second.run(() => zep("/users/scoped"));
  assert.deepEqual([await paths(first), await paths(second)], [["alone"], ["scoped"]]);
  await Promise.all([first.stop(), second[Symbol.asyncDispose]()]);
});

test("a violation fails the test, though it was swallowed and reset", async () => {
  const swallow = async (mock) => {
    await Promise.all([zep("/userz"), zep("/userz")]);
    await mock.reset();
  };
  await assert.rejects(
    withMemock(swallow),
    /refused these calls:\n {2}404 GET .*userz.*\[2 times]/,
  );
  await withMemock({ strict: false }, swallow);
  await withMemock(async (mock) => {
    await swallow(mock);
    await assert.rejects(mock.verify(), /userz/);
  });
});

test("a test's own error is kept, with the violations added", async () => {
  const own = new RangeError("mine");
  const failing = withMemock(() => zep("/userz").then(() => Promise.reject(own)));
  await assert.rejects(failing, (error) => error === own);
  for (const text of [own.message, own.stack]) assert.match(text, /mine\n\nmemock refused/);
});

test("data is loaded from objects and files, and restored", () => {
  writeFileSync("bob.yaml", "zep:\n  users:\n    - user_id: 007\n");
  writeFileSync("bad.yaml", "zep:\n  userz: []\n");
  return withMemock({ fixture: [ADA] }, async (mock) => {
    const before = await mock.state();
    await mock.load(pathToFileURL("bob.yaml"));
    assert.equal(await statusOf("/users/007"), 200);
    await mock.restore(before);
    assert.deepEqual([await statusOf("/users/007"), await statusOf("/users/ada")], [404, 200]);
    await assert.rejects(mock.load("bad.yaml"), /bad.yaml:2: zep.userz/);
    await assert.rejects(mock.load("none.yaml"), /cannot read none.yaml/);
  });
});

test("faults, the clock and ingestion obey", () =>
  withMemock({ fixture: ADA, clock: new Date("2030-01-01") }, async (mock) => {
    await mock.fail({ operation: "user.get", status: 429, retryAfter: 7 });
    assert.equal((await zep("/users/ada")).headers.get("Retry-After"), "7");
    await mock.clearFaults();

    await mock.advance(60);
    assert.deepEqual(await mock.now(), new Date("2030-01-01T00:01Z"));
    await mock.setClock("2031-01-01");
    assert.deepEqual(await mock.now(), new Date("2031-01-01"));

    await mock.hold();
    const episode = { user_id: "ada", type: "text", data: "I ski" };
    const { uuid } = await (await zep("/graph", episode)).json();
    const isDone = async () => (await (await zep(`/graph/episodes/${uuid}`)).json()).processed;
    assert.equal(await isDone(), false);
    await mock.release();
    assert.equal(await isDone(), true);
    assert.deepEqual((await mock.requestsFor("graph.add"))[0].body, episode);
  }));

test("the options of the pytest fixture apply", async () => {
  const idWith = (seed) =>
    withMemock({ seed, generate: true }, async () => (await (await zep("/users/x")).json()).uuid);
  assert.equal(new Set([await idWith(1), await idWith(1), await idWith(2)]).size, 2);
  await withMemock({ fixture: ADA, rateLimit: 1, episodeQuota: 0 }, async () => {
    const add = () => statusOf("/graph", { user_id: "ada", type: "text", data: "I ski" });
    assert.deepEqual([await add(), await add()], [403, 429]);
  });
});

test("webhooks are waited for", async (t) => {
  const waiting = [];
  const receiver = http.createServer((_, response) => waiting.push(response));
  await once(receiver.listen(0, "127.0.0.1"), "listening");
  t.after(() => receiver.close());
  const webhook = `http://127.0.0.1:${receiver.address().port}`;
  await withMemock({ fixture: ADA, webhook, webhookSecret: "whsec_AAAA" }, async (mock) => {
    const add = () => zep("/graph", { user_id: "ada", type: "text", data: "I ski" });
    await Promise.all([add(), once(receiver, "request")]);
    await assert.rejects(mock.waitForWebhooks(0), /has not taken every webhook/);
    receiver.on("request", (_, response) => response.end());
    waiting[0].end();
    await mock.waitForWebhooks();
    for (const change of [
      () => mock.clearWebhook(),
      () => mock.setWebhook(webhook, "whsec_AAAA"),
    ]) {
      await change();
      await add();
      await mock.waitForWebhooks();
    }
    assert.equal((await mock.requestsFor("episode.processed")).length, 2);
  });
});

test("a mistake is named", async () => {
  const mistakes = [
    [{ rate_limit: 1 }, /no option rate_limit; use .*rateLimit/],
    [{ seed: "x" }, /seed/],
    [{ clock: new Date("never") }, /clock: expected a time/],
    [{ rateLimit: -1 }, /memock: rateLimit: expected at least 1/],
    [{ ingest: "delayed" }, /"held" or a number of seconds/],
    [{ apiKey: "wrong" }, /set the option apiKey/],
    [{ url: "localhost:8765" }, /must look like http/],
    [{ url: "http://127.0.0.1:1" }, /no answer from http:\/\/127.0.0.1:1 .*memock run -- npm test/],
    [{ url: `${process.env.MEMOCK_URL}/api/v2` }, /is no mock/],
  ];
  for (const [options, cause] of mistakes) await assert.rejects(Memock.start(options), cause);
  await assert.rejects(withMemock({}), /give the test last/);
  await withMemock((mock) => assert.rejects(mock.fail({ staus: 500 }), /no fault field staus/));
});
