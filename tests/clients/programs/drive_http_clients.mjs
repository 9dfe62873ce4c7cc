// HTTPS_PROXY names a closed port, so a call that goes to the proxy fails.
import assert from "node:assert/strict";
import axios from "axios";
import got from "got";
import { HttpsProxyAgent } from "https-proxy-agent";
import { http, HttpResponse } from "msw";
import { setupServer } from "msw/node";
import nock from "nock";
import nodeFetch from "node-fetch";
import undici from "undici";

const url = "https://api.getzep.com/api/v2/users/ada";
const headers = { Authorization: "Api-Key x" };
const agent = new HttpsProxyAgent(process.env.HTTPS_PROXY);
const dispatcher = new undici.ProxyAgent(process.env.HTTPS_PROXY);

const CLIENTS = [
  async () => (await axios.get(url, { headers })).data,
  async () => (await fetch(url, { headers })).json(),
  async () => (await nodeFetch(url, { headers, agent })).json(),
  async () => (await undici.fetch(url, { headers })).json(),
  async () => (await undici.request(url, { headers, dispatcher })).body.json(),
  async () => got(url, { headers }).json(),
];

async function callEach() {
  for (const call of CLIENTS) assert.equal((await call()).user_id, "ada", String(call));
}

const other = async () => (await fetch("https://llm.test/")).text();

nock.restore();
await callEach();
await assert.rejects(
  new undici.Pool("https://api.getzep.com").request({ method: "GET", path: "/" }),
  /memock stopped a call/,
);

nock.activate();
nock("https://llm.test").get("/").reply(200, "nock");
await callEach();
assert.equal(await other(), "nock");
nock.restore();

const server = setupServer(http.get("https://llm.test/", () => HttpResponse.text("msw")));
server.listen({ onUnhandledRequest: "bypass" });
await callEach();
assert.equal(await other(), "msw");
server.close();
console.log("recalled");
