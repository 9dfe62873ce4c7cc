// The test kit. index.d.ts and docs/guides/javascript.md describe each member.
"use strict";

const { inspect } = require("node:util");
const { Control } = require("./control.js");
const { faultBody, fixtureBody, timeText, workspaceBody } = require("./options.js");
const { findScopes } = require("./redirect.js");

class Memock {
  #server;
  #name;
  #control;
  #scopes;
  #verified = 0;
  #isOpen = true;

  static async start(options = {}) {
    const body = workspaceBody(options);
    const server = Control.find(options);
    const scopes = findScopes();
    const { name } = await server.call("POST /workspaces", body);
    const mock = new Memock(server, name, scopes);
    mock.strict = options.strict ?? true;
    return mock;
  }

  constructor(server, name, scopes) {
    if (!(server instanceof Control)) throw new TypeError("use `await Memock.start()`, not `new`");
    this.#server = server;
    this.#name = name;
    this.#control = server.workspace(name);
    this.#scopes = scopes;
    scopes.open(this.url);
  }

  get url() {
    return this.#control.url;
  }

  get apiKey() {
    return this.#control.key;
  }

  run(action) {
    return this.#scopes.run(this.url, action);
  }

  async stop() {
    if (!this.#isOpen) return;
    try {
      if (this.strict) await this.verify();
    } finally {
      this.#isOpen = false;
      this.#scopes.close(this.url);
      await this.#server.call(`DELETE /workspaces/${this.#name}`);
    }
  }

  [Symbol.asyncDispose ?? Symbol.for("nodejs.asyncDispose")]() {
    return this.stop();
  }

  // Data

  async load(fixture) {
    await this.#call("POST /fixtures", fixtureBody(fixture));
  }

  async state() {
    return this.#call("GET /state");
  }

  async restore(snapshot) {
    await this.#call("PUT /state", fixtureBody(snapshot));
  }

  async reset() {
    await this.#call("POST /reset");
  }

  // The journal

  async requests() {
    return (await this.#call("GET /requests")).requests;
  }

  async requestsFor(operation) {
    if (!operation) throw new TypeError("memock: name an operation, such as thread.addMessages");
    return (await this.#call(`GET /requests?operation=${encodeURIComponent(operation)}`)).requests;
  }

  async verify() {
    const { violations, count } = await this.#call("GET /violations");
    const fresh = count - this.#verified;
    this.#verified = Math.max(count, this.#verified);
    if (fresh > 0) throw new Error(report(violations.slice(-fresh), fresh));
  }

  // Faults

  async fail(fault) {
    await this.#call("POST /faults", faultBody(fault));
  }

  async clearFaults() {
    await this.#call("DELETE /faults");
  }

  // Time

  async now() {
    return new Date((await this.#call("GET /health")).now);
  }

  async advance(seconds) {
    await this.#call("POST /clock", { advance: seconds ?? null });
  }

  async setClock(time) {
    await this.#call("POST /clock", { set: timeText(time) ?? null });
  }

  async hold() {
    await this.#call("POST /ingest", { mode: "held" });
  }

  async release() {
    await this.#call("POST /ingest", { mode: "instant" });
  }

  // Webhooks

  async setWebhook(url, secret) {
    await this.#call("POST /webhooks", { url, secret });
  }

  async clearWebhook() {
    await this.#call("DELETE /webhooks");
  }

  async waitForWebhooks(timeout = 30) {
    if (!(await this.#call("POST /webhooks/wait", { timeout })).done) {
      throw new Error(`memock: after ${timeout} s, the receiver has not taken every webhook`);
    }
  }

  #call(route, body) {
    if (!this.#isOpen) throw new Error("memock: this workspace has ended; is an `await` missing?");
    return this.#control.call(route, body);
  }
}

async function withMemock(...args) {
  const test = args.pop();
  if (typeof test !== "function") {
    throw new TypeError("memock: give the test last, as in withMemock(async (mock) => { ... })");
  }
  const mock = await Memock.start(...args);
  let result;
  try {
    result = await mock.run(() => test(mock));
  } catch (error) {
    throw await mock.stop().then(
      () => error,
      (failure) => withNote(error, failure.message),
    );
  }
  await mock.stop();
  return result;
}

function report(violations, count) {
  const times = new Map();
  for (const { status, method, path, hint } of violations) {
    const line = `${status ?? "---"} ${method} ${path}${hint ? `  (${hint})` : ""}`;
    times.set(line, (times.get(line) ?? 0) + 1);
  }
  return [
    "memock refused these calls:",
    ...(count > violations.length ? [`  ... ${count - violations.length} earlier calls`] : []),
    ...[...times].map(([line, n]) => `  ${line}${n > 1 ? `  [${n} times]` : ""}`),
    "If the test means to make such calls, set strict: false.",
  ].join("\n");
}

/** The test's own error is kept, since runners make their diffs from it. */
function withNote(error, note) {
  if (typeof error?.message !== "string") return new Error(`${inspect(error)}\n\n${note}`);
  const message = `${error.message}\n\n${note}`;
  // Some runners print the message, and some the stack, which starts with a copy of it.
  const stack = error.stack?.replace(error.message, () => message);
  for (const [name, value] of Object.entries({ message, stack })) {
    Reflect.defineProperty(error, name, { value, writable: true, configurable: true });
  }
  return error;
}

module.exports = { Memock, withMemock };
