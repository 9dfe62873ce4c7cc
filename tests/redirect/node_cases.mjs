// test_node.py runs these in one process, with a mock active. Each call that is to land on the
// mock makes a user, and the mock's reply shows that it got the whole request.
import assert from "node:assert/strict";
import childProcess, { execFileSync, execSync, spawnSync } from "node:child_process";
import { once } from "node:events";
import http from "node:http";
import http2 from "node:http2";
import https, { get, request } from "node:https";
import net from "node:net";
import { Readable } from "node:stream";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import tls from "node:tls";
import { parse } from "node:url";
import { promisify } from "node:util";
import { SHARE_ENV, Worker } from "node:worker_threads";

const { MOCK_PATH, MEMOCK_URL, OTHER_URL, PYTHON, STAND_IN_URL } = process.env;
const HOST = "api.getzep.com";
const USERS = `https://${HOST}/api/v2/users`;
const headers = { Authorization: "Api-Key x" };
const post = { method: "POST", headers };
const STOPPED = /memock stopped a call to api.getzep.com that it cannot redirect/;

const reply = async (sent, body) => json((await once(sent.end(body), "response"))[0]);
const fetched = async (...args) => (await fetch(...args)).json();
const path = "/api/v2/users";

class Unusable extends https.Agent {
  addRequest() {
    assert.fail("the caller's agent was used");
  }
}

const WAYS = {
  "fetch with text": (body) => fetched(USERS, { ...post, body }),
  "fetch with a URL": (body) => fetched(new URL(USERS), { ...post, body }),
  "fetch with a Request": (body) => fetched(new Request(USERS, { ...post, body })),
  "fetch with a stream": (body) =>
    fetched(USERS, { ...post, body: new Blob([body]).stream(), duplex: "half" }),
  "a host in capitals, with a dot and a port": (body) =>
    fetched(`http://API.getzep.com.:8080${path}`, { ...post, body }),
  "a base URL's prefix": (body) => fetched(`https://gateway.test/zep${path}`, { ...post, body }),
  "the mock's own URL": (body) => fetched(MEMOCK_URL + path, { ...post, body }),
  "a named import": (body) => reply(request(USERS, post), body),
  "a URL and options": (body) =>
    reply(https.request(new URL(`https://${HOST}/other`), { ...post, path }), body),
  "options alone": (body) => reply(https.request({ ...post, hostname: HOST, path }), body),
  "a parsed URL": (body) => reply(https.request({ ...parse(USERS), ...post }), body),
  "http with a host and a port": (body) =>
    reply(http.request({ ...post, host: HOST, port: "80", path }), body),
  ClientRequest: (body) => reply(new http.ClientRequest({ ...post, host: HOST, path }), body),
  "a piped body": async (body) =>
    json((await once(Readable.from([...body]).pipe(request(USERS, post)), "response"))[0]),
  "the caller's agent": (body) => reply(request(USERS, { ...post, agent: new Unusable() }), body),
  "the caller's connection": (body) =>
    reply(request(USERS, { ...post, createConnection: assert.fail }), body),
  "a request to a proxy": (body) =>
    reply(http.request(process.env.HTTP_PROXY, { ...post, path: USERS }), body),
};

for (const [name, send] of Object.entries(WAYS)) {
  test(name, async () => assert.equal((await send(`{"user_id": "${name}"}`)).user_id, name));
}

test("get takes a callback, and keeps the query", async () => {
  const url = `${USERS}-ordered?pageSize=1`;
  const response = await new Promise((resolve) => get(url, { headers }, resolve));
  assert.equal((await json(response)).users.length, 1);
});

test("a response has the URL that was asked for", async () => {
  assert.equal((await fetch(`${USERS}/nobody`, { headers })).url, `${USERS}/nobody`);
});

test("a signal aborts a call", async () => {
  const slow = () => [`${USERS}/slow`, { headers, signal: AbortSignal.timeout(50) }];
  await assert.rejects(fetch(...slow()), { name: /TimeoutError|AbortError/ });
  await assert.rejects(reply(request(...slow())), { name: "AbortError" });
});

test("a variable that is set later is redirected, unless it is on loopback", async () => {
  process.env.ZEP_API_URL = "https://later.test/zep/";
  const made = await fetched(`https://later.test/zep${path}`, { ...post, body: '{"user_id":"l"}' });
  assert.equal(made.user_id, "l");
  process.env.ZEP_API_URL = OTHER_URL;
  assert.equal((await fetched(`${OTHER_URL}${path}/demo`, { headers })).user_id, "demo");
  delete process.env.ZEP_API_URL;
});

test("other hosts, ports and paths are left alone", async () => {
  assert.equal((await reply(http.get(`${OTHER_URL}${path}/demo`, { headers }))).user_id, "demo");
  for (const url of [
    "https://gateway.test/zepp",
    "https://gateway.test:444/zep",
    "https://a.test",
  ]) {
    assert.throws(() => request(url, { agent: new Unusable() }), /the caller's agent/);
  }
  assert.throws(() => request("no URL"), { code: "ERR_INVALID_URL" });
});

test("clients that cannot be redirected are stopped", async () => {
  const sockets = [
    net.connect(80, HOST),
    new net.Socket().connect({ host: HOST, port: 443 }).end("early"),
    tls.connect(443, HOST),
    tls.connect({ host: "127.0.0.1", port: 1, servername: HOST }),
    http2.connect(`https://${HOST}`),
  ];
  const errors = await Promise.all(sockets.map((socket) => once(socket, "error")));
  for (const [error] of errors) assert.match(error.message, STOPPED);
});

test("a client that cannot be redirected is stopped at a base URL's prefix", async () => {
  const send = (path) =>
    net.connect(new URL(OTHER_URL).port, "127.0.0.1").end(`GET ${path} HTTP/1.0\r\n\r\n`);
  assert.match((await once(send("/part/x"), "error"))[0].message, /memock stopped a call/);
  assert.match(String(await once(send("/_memock/health"), "data")), /200 OK/);
});

test("a proxy hears nothing of a client that cannot be redirected", async (t) => {
  const heard = [];
  const proxy = net.createServer((socket) => socket.on("data", (data) => heard.push(`${data}`)));
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  t.after(() => proxy.close());
  const address = { host: "127.0.0.1", port: proxy.address().port };
  const tunnel = http
    .request({ ...address, method: "CONNECT", path: `${HOST}:443`, agent: new http.Agent() })
    .end();
  assert.match((await once(tunnel, "error"))[0].message, STOPPED);
  const plain = net.connect(address).end(Buffer.from(`GET http://${HOST}/ HTTP/1.1\r\n\r\n`));
  assert.match((await once(plain, "error"))[0].message, STOPPED);
  await once(net.connect(address).end("CONNECT a.test:443 HTTP/1.1\r\n\r\n").resume(), "close");
  assert.deepEqual(heard, ["CONNECT a.test:443 HTTP/1.1\r\n\r\n"]);
});

// These may lose the loopback guard with their environment, so they call the stand-in.
const CHILD = `
require("node:http").get("${STAND_IN_URL}/_memock/openapi/control.json", async (response) => {
  const { servers } = await require("node:stream/consumers").json(response);
  console.log(new URL(servers[0].url).pathname, process.env.OWN, process.noDeprecation);
})`;
const node = process.execPath;
const env = { OWN: "a=b", NODE_OPTIONS: "--no-deprecation" };
const runScript = async (script, env) =>
  (await promisify(childProcess.exec)(script, { env: { ...env, npm_lifecycle_script: script } }))
    .stdout;
const CHILDREN = {
  execFile: async () =>
    (await promisify(childProcess.execFile)(node, ["-e", CHILD], { env })).stdout,
  "a package's script": () =>
    runScript(`true && OWN=a=b NODE_OPTIONS="--no-deprecation" "${node}" -e "$CHILD"`, { CHILD }),
  spawnSync: () => spawnSync(node, { env, input: CHILD }).stdout,
  execSync: () => execSync(`"${node}"`, { env, input: CHILD }),
  "a prototype": () => spawnSync(node, { env: Object.create(env), input: CHILD }).stdout,
};

for (const [name, run] of Object.entries(CHILDREN)) {
  test(`${name} with its own environment`, async () => {
    assert.equal(String(await run()), `${MOCK_PATH} a=b true\n`);
  });
}

test("each assignment in a package's script keeps the redirect", async () => {
  const show = "printenv NODE_OPTIONS";
  const script = `A="b; c" NODE_OPTIONS='x y' ${show} && (env NODE_OPTIONS= ${show})
    export A=\\' NODE_OPTIONS=z; ${show}`;
  assert.equal((await runScript(script)).replace(/--require ".*"/g, "R"), "R x y\nR \nR z\n");
});

test("text that only mentions NODE_OPTIONS is left as it is", async () => {
  const text = "NODE_OPTIONS=a ; NODE_OPTIONS=b\n";
  for (const script of [`echo NODE_OPTIONS=a "; NODE_OPTIONS=b"`, `cat <<E\n${text}E`]) {
    assert.equal(await runScript(script), text);
  }
});

test("a command that is no package's script is left as it is", async () => {
  const { stdout } = await promisify(childProcess.exec)("NODE_OPTIONS=a printenv NODE_OPTIONS");
  assert.equal(stdout, "a\n");
});

test("a Python child with its own environment", () => {
  const program = `import requests; print(requests.get("${STAND_IN_URL}/_memock/openapi/control.json").json()["servers"][0]["url"])`;
  assert.ok(String(execFileSync(PYTHON, ["-c", program], { env: {} })).endsWith(`${MOCK_PATH}\n`));
});

test("worker threads", async () => {
  for (const options of [{ execArgv: [] }, { env: {} }, { env: SHARE_ENV }]) {
    const worker = new Worker(CHILD, { ...options, eval: true, stdout: true });
    const [printed] = await once(worker.stdout, "data");
    assert.equal(String(printed).split(" ")[0], MOCK_PATH);
  }
});
